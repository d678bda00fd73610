"""Every name that the released API page shows keeps its import path and its parameters.

A line of released_api.txt is `module.name` or `module.Class:member`, and then its parameters.
"""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("released_api.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_released_name_keeps_its_path_and_parameters(line):
    qualified_name, *expected_parameters = line.split()
    path, _, member_name = qualified_name.partition(":")
    module_name, _, name = path.rpartition(".")
    value = getattr(import_module(module_name), name)
    if member_name:
        value = getattr(value, member_name)
    assert value is not None
    if expected_parameters:
        assert set(expected_parameters) <= set(inspect.signature(value).parameters)
