"""The `termloom` command."""

import atexit
import gc
import io
import os
import sys
from contextlib import nullcontext
from importlib import import_module, metadata
from typing import Annotated

import typer

from mlcore.errors import InputError
from termloom.cli.commands import COMMANDS, SECTIONS

USAGE_ERROR = 2
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _print_version(wanted: bool) -> None:
    if wanted:
        print(metadata.version("termloom"))
        raise typer.Exit


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Mine terms and their synonyms from translations, keep them in a term base, and check translations against it."""
    name = context.invoked_subcommand or ""
    # A restore brings its own database, and the one that it replaces may be damaged.
    if _needs_data_folder(name) and name != "restore":
        import_module("termloom.database").migrate_if_needed()
        # A command may write for minutes beside a running server.
        context.with_resource(import_module("lexicon.jobs.turns").taking_turns())


def _needs_data_folder(name: str) -> bool:
    return name in COMMANDS and COMMANDS[name].needs_data_folder


def _empty_application() -> typer.Typer:
    return typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, callback=_root)


def _overview() -> typer.Typer:
    """The commands' names alone: enough for the help, the version and a mistyped name."""
    app = _empty_application()
    for section, commands in SECTIONS.items():
        for name, command in commands.items():
            app.command(name, help=command.summary, rich_help_panel=section)(lambda: None)
    return app


def application(name: str = "") -> typer.Typer:
    """The command line, holding every command or just the module of the one named."""
    if not name or _needs_data_folder(name):
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")
        import_module("django").setup()
    app = _empty_application()
    for module in dict.fromkeys(command.module for each, command in COMMANDS.items() if name in ("", each)):
        app.add_typer(import_module(f"termloom.cli.{module}").app)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Work is spread over processes; threads in the maths libraries would only compete with them.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Looking for reference cycles among the libraries' objects, as they load and at exit, cost a second a command.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Into a file or a pipe, Windows would write a code page that lacks most of the world's letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        name = next((argument for argument in arguments[:2] if argument != "--"), "")
        with import_module("termloom.database").errors_in_words() if _needs_data_folder(name) else nullcontext():
            (application(name) if name in COMMANDS else _overview())(arguments, prog_name="termloom")
    except SystemExit as stop:
        if stop.code == USAGE_ERROR:
            sys.exit(1)  # a wrong option is bad input like any other
        raise
    except KeyboardInterrupt:
        sys.exit(130)
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
