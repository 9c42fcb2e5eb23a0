"""Results go to standard output; progress and messages go to standard error."""

import csv
import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Annotated, Any

import typer
from rich import progress as bars
from rich.console import Console

from lexicon.formats.writers.spreadsheet import guarded_row
from mlcore.progress import Progress

Slug = Annotated[str, typer.Argument(help="The project's short name.", show_default=False)]
SourceLanguage = Annotated[str, typer.Option("--source", help="The source language, such as ja.", show_default=False)]
TargetLanguage = Annotated[str, typer.Option("--target", help="The target language, such as en.", show_default=False)]
Target = Annotated[str, typer.Option("--target", help="The target language, in a project that has several.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _write(text: str) -> None:
    # Results are UTF-8 whatever the terminal's encoding, since they are mostly sent to a file.
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def print_lines(lines: Iterable[str]) -> None:
    _write("".join(f"{line}\n" for line in lines))


def print_json(value: Any) -> None:
    _write(json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def print_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Plain CSV for programs: no byte-order mark, and an apostrophe before any text that would be a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(guarded_row, chain([header], rows)))
    _write(text.getvalue())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    columns = [bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()]
    with bars.Progress(
        *columns, bars.TimeElapsedColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=done)
