import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from certify.cli import main
from certify.report import storage

EXAMPLES = Path(__file__).parent.parent / "examples"


def skip_without(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run_check(command, output_directory, options):
    """Run `certify check` on the program `command`, and return its exit code and status."""
    command_line = shlex.join(map(str, command))
    exit_code = main(
        ["check", "--command", command_line, "--out", str(output_directory), *options.split()]
    )
    return exit_code, storage.load(output_directory / "certificate.json").status


@skip_without("gcc")
def test_c_adapter_is_certified(tmp_path):
    program = tmp_path / "adapter"
    flags = ["-O2", "-std=c99", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["gcc", *flags, "-o", program, EXAMPLES / "adapter.c", "-lm"], check=True)
    assert run_check([program], tmp_path, "--p 1.37 --max-dimension 3000") == (0, "certified")
    closed_forms = "--p 0 --p 1 --p inf --only agreement --max-dimension 3000"
    assert run_check([program], tmp_path, closed_forms) == (0, "certified")
    simplex = "--set simplex --only agreement --max-dimension 100"
    assert run_check([program], tmp_path, simplex) == (0, "certified")


@skip_without("node")
def test_javascript_adapter_is_certified_on_supported_inputs(tmp_path):
    command = ["node", EXAMPLES / "adapter.mjs"]
    supported = "--p 0 --p 1 --p 2 --p inf --only agreement --level extreme --max-dimension 3000"
    assert run_check(command, tmp_path, supported) == (0, "certified")
    for operator_options in ("--set box", "--prox --p 1"):
        options = f"{operator_options} --only agreement --max-dimension 100"
        assert run_check(command, tmp_path, options) == (0, "certified")
    skipped = "--p 3 --only agreement --max-dimension 8"
    assert run_check(command, tmp_path, skipped) == (3, "inconclusive")
