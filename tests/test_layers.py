import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    "errors",
    "record",
    "arguments",
    "expressions",
    "simd",
    "tensors",
    "projection",
    "sets",
    "report",
    "execution",
    "conformance",
    "estimators",
    "risk",
    "claims",
    "tables",
    "cli",
]
CHECKER_STAGES = [
    # Plain data.
    "capabilities",
    "marshalling",
    "case",
    "expected_failures",
    "result",
    "settings",
    "statements",
    "operator_config",
    # The parts of a spec.
    "fast_solution",
    "tolerance",
    "properties",
    "oracles",
    "specs",
    "schedule",
    # Generate, execute, compare, shrink, diagnose, report.
    "generation",
    "subjects",
    "comparison",
    "runner",
    "shrinking",
    "diagnosis",
    "standalone",
    "reporting",
    # What runs the stages.
    "selection",
    "check_run",
    "check",
    "grade",
    "pytest_helper",
]


def build_import_graph(package):
    """Map each module of the directory `package` to the modules that it imports anywhere."""
    paths = {}
    for path in package.rglob("*.py"):
        parts = path.relative_to(package.parent).with_suffix("").parts
        paths[".".join(parts).removesuffix(".__init__")] = path

    def iter_imports(path):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                # These run as standalone packages, where certify is not installed.
                if node.level == 1 and path.parent.name in ("worker", "device"):
                    continue
                assert not node.level, f"{path} has a relative import"
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in paths else node.module for name in names)

    return {module: set(iter_imports(path)) for module, path in paths.items()}


CERTIFY = build_import_graph(ROOT / "certify")
LPREF = build_import_graph(ROOT / "reference/lpref")


def get_layer_index(module):
    return LAYERS.index(module.split(".")[1])


def test_packages_import_only_lower_layers():
    upward = [
        (module, other)
        for module, imports in CERTIFY.items()
        if module not in ("certify", "certify.__main__")
        for other in imports
        if other.startswith("certify.") and get_layer_index(other) > get_layer_index(module)
    ]
    assert upward == []


@pytest.mark.parametrize("graph", [CERTIFY, LPREF], ids=["certify", "lpref"])
def test_import_graph_has_no_cycle(graph):
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)


@pytest.mark.parametrize(
    ("library", "packages"),
    [("flint", {"estimators", "risk", "claims"}), ("llvmlite", {"simd"}), ("numba", {"simd"})],
)
def test_library_is_imported_only_by_allowed_packages(library, packages):
    users = {
        module.split(".")[1]
        for module, imports in CERTIFY.items()
        if any(other.split(".")[0] == library for other in imports)
    }
    assert users
    assert users <= packages


def test_no_package_has_too_many_modules():
    directories = [path.parent for path in (ROOT / "certify").rglob("__init__.py")]
    assert [directory for directory in directories if len(list(directory.glob("*.py"))) > 17] == []


def test_reference_imports_no_numerical_library_but_mpmath():
    libraries = {module.split(".")[0] for imports in LPREF.values() for module in imports}
    assert "mpmath" in libraries
    assert not libraries & {"certify", "numpy", "scipy", "numba", "flint"}


def test_checker_stages_import_only_earlier_stages():
    prefix = "certify.conformance."

    def get_stage_index(module):
        stage, _, _ = module.removeprefix(prefix).partition(".")
        return CHECKER_STAGES.index(stage)

    backward = [
        (module, other)
        for module, imports in CERTIFY.items()
        if module.startswith(prefix)
        for other in imports
        if other.startswith(prefix) and get_stage_index(other) > get_stage_index(module)
    ]
    assert backward == []
