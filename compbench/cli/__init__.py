"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import sys
import warnings
from typing import Any

import typer

from compbench.cli.analysis import errors, plot
from compbench.cli.authoring import check, new_plugin
from compbench.cli.build import build, shrink
from compbench.cli.compare import compare
from compbench.cli.evaluate import evaluate, sweep
from compbench.cli.inspection import explain, export
from compbench.cli.leaderboard import leaderboard
from compbench.cli.listing import list_plugins
from compbench.errors import CompbenchError, CompbenchFailure, CompbenchWarning
from compbench.support.failures import raising_errors

_INTERRUPTED = 130
_DEBUG_HELP = "Add --debug to any command to stop at the first error, and see its traceback."

app = typer.Typer(
    help="Benchmark models of how word meanings combine.",
    epilog=_DEBUG_HELP,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("eval", epilog=_DEBUG_HELP)(evaluate)
app.command("list", epilog=_DEBUG_HELP)(list_plugins)
for command in (build, shrink, leaderboard, compare, errors, plot, sweep, explain, export, check, new_plugin):
    app.command(epilog=_DEBUG_HELP)(command)


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    shown: dict[str, type] = {}

    def show_warning(message: Any, category: type, *where: Any) -> None:
        if str(message) not in shown:
            shown[str(message)] = category
            print(f"{'error' if category is CompbenchFailure else 'warning'}: {message}", file=sys.stderr)

    warnings.showwarning = show_warning  # type: ignore[assignment]
    warnings.simplefilter("default", CompbenchWarning)
    # Words of any language must not stop a terminal that cannot show them.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    debug = "--debug" in sys.argv
    # Searching the libraries for cycles, as they load and again on the way out, takes a fifth of a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with raising_errors("raise" if debug else "warn"):
            app([word for word in sys.argv[1:] if word != "--debug"], prog_name="compbench")
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            print("interrupted; the same command goes on from the finished work", file=sys.stderr)
        sys.exit(stop.code or (1 if CompbenchFailure in shown.values() else 0))
    except (CompbenchError, OSError) as error:
        if debug:
            raise
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
