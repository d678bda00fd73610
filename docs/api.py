"""Print the API page from docstrings and the commands' help: python docs/api.py > docs/api.md"""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from types import ModuleType

import click

from certify.cli import cli
from certify.sets import Set

MODULES = [
    "certify",
    "certify.errors",
    "certify.record",
    "certify.projection",
    "certify.sets",
    "certify.estimators.base",
    "certify.estimators.mle",
    "certify.estimators.rules",
    "certify.estimators.packing",
    "certify.risk.model",
    "certify.risk.exact.closed_form",
    "certify.risk.exact.witness.bounds",
    "certify.risk.measure",
    "certify.risk.montecarlo",
    "certify.risk.entropy",
    "certify.risk.set_measure",
    "certify.risk.set_minimax",
    "certify.risk.set_rates",
    "certify.claims.claim",
    "certify.claims.constant",
    "certify.claims.control",
    "lpref",
    "lpref.sets",
    "lpref.vectors",
]
INTRODUCTION = """# API

Look up a function, class or command here; the [other pages](../README.md#manual) explain how they
work together. `python docs/api.py` generates this page from the docstrings.

```python
import certify

solution = certify.solve([3.0, -4.0], p=2)
assert abs(solution.x - [0.6, -0.8]).max() < 1e-15
```

Bad input raises a `ValueError` that names the argument; a command prints that one line and exits
with 2. Results go to stdout, and progress and messages to stderr."""

_SECTION_HEADING = re.compile(r"^([A-Z][a-z]+(?: [A-Z][a-z]+)?):\n(?= {4})", re.MULTILINE)
_SECTION_END = re.compile(r"^(?=\S)", re.MULTILINE)
_LIST_SECTIONS = ("Args", "Attributes", "Raises")
_EXAMPLE_SECTIONS = ("Example", "Examples")

type Documented = Callable[..., object]
"""A function or a class."""


def iter_public_objects() -> Iterator[tuple[str, str, Documented]]:
    """Yield (module name, name, object) once for each function and class on the page."""
    seen = []
    for module_name in MODULES:
        module = import_module(module_name)
        for name in _list_public_names(module):
            value = inspect.unwrap(getattr(module, name))
            if (inspect.isfunction(value) or inspect.isclass(value)) and value not in seen:
                seen.append(value)
                yield module_name, name, value


def render_page() -> str:
    """Return the text of docs/api.md."""
    contents = " · ".join(f"[{name}](#{name.replace('.', '')})" for name in [*MODULES, "commands"])
    blocks = [INTRODUCTION, contents]
    public_objects = list(iter_public_objects())
    for module_name in MODULES:
        blocks += [f"## {module_name}", render_docstring(import_module(module_name).__doc__)]
        for owner_name, name, value in public_objects:
            if owner_name == module_name:
                blocks += _render_entry(f"{module_name}.{name}", value)
    blocks += ["## Commands", *_render_commands(click.Context(cli, info_name="certify"))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _list_public_names(module: ModuleType) -> list[str]:
    """Return the `__all__` of `module`, or else the public names that it defines itself."""
    defined_names = [
        name
        for name, value in vars(module).items()
        if getattr(value, "__module__", "") == module.__name__ and not name.startswith("_")
    ]
    return getattr(module, "__all__", defined_names)


def _render_entry(qualified_name: str, value: Documented) -> Iterator[str]:
    """Yield the Markdown blocks of a function or class; raise ValueError if it has no docstring."""
    if not value.__doc__ or value.__doc__.startswith(f"{value.__name__}("):
        raise ValueError(f"{qualified_name} is public, and needs a docstring")
    yield f"### {qualified_name}"
    yield f"`{value.__name__}{_format_signature(value)}`"
    yield render_docstring(value.__doc__)
    if inspect.isclass(value):
        yield from _render_members(value)


def _collect_attributes(cls: type) -> dict[str, object]:
    """Return the attributes of `cls`, and for `Set` those of its undocumented bases too."""
    attributes: dict[str, object] = {}
    for base in reversed(cls.__mro__):
        if base is cls or (cls is Set and base is not object):
            attributes.update(vars(base))
    return attributes


def _render_members(cls: type) -> Iterator[str]:
    """Yield the documented members of `cls`: short ones as a list, and others as sections."""
    items = []
    sections = []
    for name, attribute in _collect_attributes(cls).items():
        is_property = isinstance(attribute, property | cached_property)
        member = attribute if is_property else getattr(cls, name, None)
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        if name.startswith("_") or not (is_property or is_method) or not member.__doc__:
            continue
        usage = f".{name}" if is_property else f".{name}{_format_signature(getattr(cls, name))}"
        text = render_docstring(member.__doc__)
        if "\n\n" in text:
            sections += [f"#### {cls.__name__}.{name}", f"`{usage}`", text]
        else:
            items.append(f"- `{usage}`: {' '.join(text.split())}")
    if items:
        yield "**Members:**"
        yield "\n".join(items)
    yield from sections


def _format_signature(value: Documented) -> str:
    """Format the parameters of `value` without annotations, which would double their length."""
    if inspect.isclass(value) and issubclass(value, BaseException):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self" and not parameter.name.startswith("_")
    ]
    return re.sub(r"<[^<>]*(<\w+>[^<>]*)*>", "…", str(inspect.Signature(parameters)))


def render_docstring(docstring: str | None) -> str:
    """Convert a Google-style `docstring` to Markdown."""
    introduction, *sections = _SECTION_HEADING.split(inspect.cleandoc(docstring or ""))
    blocks = [_render_paragraphs(introduction)]
    for heading, text in zip(sections[::2], sections[1::2], strict=True):
        body, *unindented_text = _SECTION_END.split(text, maxsplit=1)
        blocks.append(_render_section(heading, textwrap.dedent(body)))
        blocks += map(_render_paragraphs, unindented_text, strict=True)
    return "\n\n".join(filter(None, blocks))


def _render_section(heading: str, body: str) -> str:
    """Render one section of a docstring, such as Args or Returns, from its dedented `body`."""
    if heading in _EXAMPLE_SECTIONS:
        return _render_paragraphs(body)
    if heading not in _LIST_SECTIONS:
        separator = "\n\n" if body.startswith(">>>") else " "
        return f"**{heading}:**{separator}{_render_paragraphs(body)}"
    items = []
    for entry in re.split(r"\n(?=\S)", body.strip()):
        name, colon, description = " ".join(entry.split()).partition(": ")
        items.append(f"- `{name}`: {_escape_markdown(description)}" if colon else f"- {name}")
    return f"**{heading}:**\n\n" + "\n".join(items)


def _render_paragraphs(text: str) -> str:
    """Render free `text`, with doctests and indented formulas in code fences."""
    blocks = []
    for paragraph in text.strip("\n").split("\n\n"):
        prose, prompt, example = paragraph.partition(">>>")
        if prose.strip() and prose.startswith("    "):
            blocks.append(f"```text\n{textwrap.dedent(prose).rstrip()}\n```")
        elif prose.strip():
            blocks.append(_escape_markdown(prose.rstrip()))
        if prompt:
            indentation = prose.rpartition("\n")[-1]
            blocks.append(f"```pycon\n{textwrap.dedent(indentation + prompt + example)}\n```")
    return "\n\n".join(blocks)


def _escape_markdown(text: str) -> str:
    """Escape *, _ and < in `text`, except inside code spans."""
    pattern = r"(?P<code>`[^`]*`)|(?P<symbol>[*_<])"
    return re.sub(pattern, lambda match: match["code"] or f"\\{match['symbol']}", text)


def _render_commands(context: click.Context) -> Iterator[str]:
    """Yield the help of the command in `context`, or of each command under a group."""
    command = context.command
    if not isinstance(command, click.Group):
        yield f"### {context.command_path}\n\n```text\n{context.get_help()}\n```"
        return
    for name in command.list_commands(context):
        if child := command.get_command(context, name):
            yield from _render_commands(click.Context(child, context, name, terminal_width=100))


if __name__ == "__main__":
    print(render_page(), end="")
