"""The lists of the mutation run must describe the code as it is."""

import tomllib
from pathlib import Path

import pytest

from tests.mutation.mutants import iter_mutants

ROOT = Path(__file__).parents[2]
TARGETS = {
    source_path: target
    for list_path in sorted(Path(__file__).parent.glob("*.toml"))
    for source_path, target in tomllib.loads(list_path.read_text("utf-8")).items()
}


@pytest.mark.parametrize("source_path", TARGETS)
def test_listed_tests_and_harmless_mutants_exist(source_path):
    target = TARGETS[source_path]
    test_paths = [ROOT / test_id.partition("::")[0] for test_id in target["tests"]]
    assert [path for path in test_paths if not path.exists()] == []
    changes = {mutant.change for mutant in iter_mutants((ROOT / source_path).read_text("utf-8"))}
    assert set(target.get("harmless", {})) - changes == set()
