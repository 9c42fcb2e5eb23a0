from pathlib import Path
from typing import Annotated

import typer

from curation.texts.text import read_new_text
from lexicon.data.candidates import open_candidates
from lexicon.formats.records import Report
from lexicon.projects.configuration import find_project
from termloom.cli.terminal import Slug, Target, print_csv, progress_bar, say

app = typer.Typer()

COLUMNS = ("rank", "source", "frequency", "language", "state", "target", "example")


@app.command()
def prepare(
    slug: Slug,
    files: Annotated[list[Path], typer.Argument(help="Documents, or untranslated files of strings.")],
    limit: Annotated[int | None, typer.Option(min=0, help="The most terms to print.", show_default="all")] = None,
    target: Target = "",
) -> None:
    """Print the terms of a text that is still to be translated, best first. Nothing is stored."""
    project, report, rows = find_project(slug), Report(), []
    with progress_bar() as progress:
        text = read_new_text(files, project.source, report, progress)
    for note in report.notes:
        say(note)
    memories = {
        pair.target: open_candidates(pair) for pair in ([project.pair(target)] if target else project.active_pairs)
    }
    for rank, term in enumerate(text.terms[:limit], 1):
        for code, memory in memories.items():
            found = memory.entry(n).target if memory and (n := memory.find(term.term)) is not None else ""
            rows.append(
                [rank, term.source, term.frequency, code, "memory" if found else "new", found, text.at(term.example)]
            )
    print_csv(COLUMNS, rows)
