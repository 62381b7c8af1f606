"""The `tacostat` command. Every module of this package that has `commands` is mounted here."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

import tacostat.cli
from tacostat import __version__
from tacostat.cli.asking import listed
from tacostat.cli.flags import HELP_FLAGS
from tacostat.cli.output import printable
from tacostat.cli.progress import progress_bar
from tacostat.errors import InputError, UnavailableError
from tacostat.work_budget import showing_progress


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tacostat {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Show whether one algorithm beats the others: tables, plots and prose from a file of results.

    Start with `tacostat report nonparametric FILE`, or `tacostat serve` for the pages.
    """


def build_command() -> typer.Typer:
    # Plain help and tracebacks: Rich's cost more to import than a small report takes, and show local values.
    command = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        context_settings={"help_option_names": HELP_FLAGS},
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(tacostat.cli.__path__):
        if commands := getattr(import_module(f"tacostat.cli.{module.name}"), "commands", None):
            command.add_typer(commands)
    return command


def main() -> None:
    if sys.argv[1:2] != ["serve"]:
        # Most objects of a short command are made by its imports, and searching those for cycles takes a sixth of it.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    # Redirected on Windows, they would be cp1252, which has no α. Downloads are UTF-8 too.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with showing_progress(progress_bar):
            build_command()(prog_name="tacostat")
    except (InputError, UnavailableError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        for question in error.questions if isinstance(error, InputError) else ():
            print(f"\n{listed(question)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
