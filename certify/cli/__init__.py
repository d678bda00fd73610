"""The `certify` command. Its modules import heavy libraries lazily, so `--help` is fast."""

import os
import sys
from importlib import import_module

import click

from certify.cli.streams import guard_standard_streams
from certify.errors import IncompleteError, InputError, WriteError
lazy from certify.report.atomic import DISK_FULL_ERRNOS
lazy from certify.report.formatting import escape_control_characters

# Each module holds a click command called `command`.
_COMMANDS = ("run", "claims", "check", "vectors", "diff", "risk", "project")
_EXIT_BAD_INPUT = 2
_EXIT_INCOMPLETE = 3


class _LazyGroup(click.Group):
    """A command group that imports each command's module on first use."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"certify.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lp-certify")
def cli() -> None:
    """Project onto l_p balls, and certify projectors and theorems about them.

    \b
    Exit codes: 0 certified, 1 refuted, 2 bad usage or input, 3 inconclusive or incomplete.
    """


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit code. A command's callback may return that code."""
    # Cells already run in parallel, so BLAS threads would only contend for the same cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with guard_standard_streams():
        return _run_command(arguments)


def _run_command(arguments: list[str] | None) -> int:
    """Run the command that `arguments` name, and map every exception to an exit code."""
    try:
        exit_code: int = cli.main(arguments, "certify", standalone_mode=False) or 0
        click.echo(nl=False)  # Flushes, so that a failed write is still an error.
        return exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _EXIT_BAD_INPUT
    except click.ClickException as error:
        return _report_error(error.format_message(), _EXIT_BAD_INPUT)
    except InputError as error:
        return _report_error(str(error), _EXIT_BAD_INPUT)
    except (IncompleteError, WriteError) as error:
        return _report_error(
            "; ".join([str(error), *getattr(error, "__notes__", [])]), _EXIT_INCOMPLETE
        )
    except OSError as error:
        return _report_error(
            str(error), _EXIT_INCOMPLETE if error.errno in DISK_FULL_ERRNOS else _EXIT_BAD_INPUT
        )
    except click.Abort:
        return _report_error("interrupted before it finished", _EXIT_INCOMPLETE)
    except MemoryError:
        return _report_error("out of memory", _EXIT_INCOMPLETE)
    except SystemExit as system_exit:
        if "_CERTIFY_COMPLETE" in os.environ:  # click's shell completion
            raise
        return _report_error(f"your code called sys.exit({system_exit.code!r})", _EXIT_INCOMPLETE)
    except BaseException:
        # Python's own exit code for a crash is 1, which here would read as "refuted".
        sys.excepthook(*sys.exc_info())
        return _EXIT_INCOMPLETE


def _report_error(message: str, exit_code: int) -> int:
    """Print `message` on stderr as one line, and return `exit_code`."""
    print("certify:", escape_control_characters(" ".join(message.split())), file=sys.stderr)
    return exit_code
