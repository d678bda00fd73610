import annotationlib
import inspect
import re
from pathlib import Path

import pytest

from certify.cli import main
from docs import api

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "reference/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def extract_examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def format_page_name(page):
    return page.relative_to(ROOT).as_posix()


def find_tensor_libraries(page):
    return re.findall(r"^import (torch|jax)\b", "\n".join(extract_examples(page)), re.M)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.tensors] if find_tensor_libraries(page) else [])
        for page in PAGES
        if extract_examples(page)
    ],
    ids=format_page_name,
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for library in find_tensor_libraries(page):
        pytest.importorskip(library)
    for example in extract_examples(page):
        exec(compile(example, format_page_name(page), "exec"), namespace)
    assert len(namespace) > 2


@pytest.mark.parametrize("page", PAGES, ids=format_page_name)
def test_relative_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:|#)([\w./-]+[./][\w/]*)[^)]*\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_claims_page_is_current(capsys):
    assert main(["claims", "--markdown"]) == 0
    page = (ROOT / "docs/claims.md").read_text("utf-8")
    assert page.splitlines() == capsys.readouterr().out.splitlines()


def test_api_page_is_current_and_lists_manual_imports():
    def strip_commands(text):
        """Return the lines before the commands' help, whose layout depends on click's version."""
        return text.partition("## Commands")[0].splitlines()

    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert strip_commands(page) == strip_commands(api.render_page())
    code = "\n".join(example for manual_page in PAGES for example in extract_examples(manual_page))
    imports = re.findall(r"^from (certify[\w.]*|lpref\.[\w.]+) import ([\w, ]+)", code, re.M)
    names = [f"{module}.{name}" for module, names in imports for name in names.split(", ")]
    assert len(names) > 10
    assert [name for name in names if f"### {name}\n" not in page] == []


def find_missing_sections(function):
    """List the parts that the docstring of a public `function` should have and does not."""
    signature = inspect.signature(function, annotation_format=annotationlib.Format.STRING)
    patterns = {"example": r"^ *>>> "}
    if any(not name.startswith("_") for name in signature.parameters):
        patterns["Args"] = r"^Args:$"
    if signature.return_annotation not in ("None", "NoReturn", "Never"):
        patterns["Returns"] = r"^(Returns|Yields):$"
    docstring = inspect.getdoc(function) or ""
    return [part for part, pattern in patterns.items() if not re.search(pattern, docstring, re.M)]


def test_documented_functions_have_args_returns_and_example():
    missing_sections = {
        f"{module_name}.{name}": missing
        for module_name, name, value in api.iter_public_objects()
        if inspect.isfunction(value) and (missing := find_missing_sections(value))
    }
    assert missing_sections == {}


def test_find_missing_sections_reports_each_section():
    def double_value(value: int) -> int:
        """Double a value."""

    assert find_missing_sections(double_value) == ["example", "Args", "Returns"]


def test_render_docstring_formats_sections():
    docstring = """Minimise ‖x‖_p.

    Args:
        y: The point, of
            any length.
        **options: As for `solve_all`.

    Returns:
        The x_i.

    Raises:
        ValueError: If p < 0.

    Examples:
        >>> [1]
        [1]

    A closing remark.
    """
    assert api.render_docstring(docstring).split("\n\n") == [
        r"Minimise ‖x‖\_p.",
        "**Args:**",
        "- `y`: The point, of any length.\n- `**options`: As for `solve_all`.",
        r"**Returns:** The x\_i.",
        "**Raises:**",
        r"- `ValueError`: If p \< 0.",
        "```pycon\n>>> [1]\n[1]\n```",
        "A closing remark.",
    ]
