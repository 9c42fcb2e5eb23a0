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

# Which module holds each command. Only the one in use is imported, so that quick commands start quickly.
COMMANDS = {
    "demo": "servers",
    "serve": "servers",
    "worker": "servers",
    "create": "projects",
    "configure": "projects",
    "languages": "projects",
    "delete": "projects",
    "projects": "projects",
    "resources": "projects",
    "remove": "projects",
    "import": "imports",
    "preview": "preview",
    "build": "synonyms",
    "terms": "terms",
    "candidates": "synonyms",
    "train": "synonyms",
    "evaluate": "synonyms",
    "score": "synonyms",
    "simulate": "synonyms",
    "map": "mapping",
    "induce": "word_pairs",
    "agreement": "teams",
    "record": "teams",
    "password-link": "teams",
    "export": "termbase",
    "snapshot": "termbase",
    "check": "consistency",
    "token": "tokens",
    "backup": "backups",
    "restore": "backups",
}
# These read and write nothing but the files that they are given, so they never wait for Django to load.
STANDALONE = {"preview", "map"}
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
    """Mine bilingual terms and their synonyms from translations, and curate them into a term base."""
    # A restore brings its own database, and the one that it replaces may be damaged.
    if context.invoked_subcommand not in {*STANDALONE, "restore"}:
        import_module("termloom.database").migrate_if_needed()
        # A command may write for minutes beside a running server.
        context.with_resource(import_module("lexicon.jobs.turns").taking_turns())


def application(command: str = "") -> typer.Typer:
    """The command line, holding every command or, if it is known, just the module of `command`."""
    if command not in STANDALONE:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")
        import_module("django").setup()
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, callback=_root)
    for module in [COMMANDS[command]] if command in COMMANDS else dict.fromkeys(COMMANDS.values()):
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
        command = arguments[0] if arguments else ""
        with nullcontext() if command in STANDALONE else import_module("termloom.database").errors_in_words():
            application(command)(arguments, prog_name="termloom")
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
