from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from curation.terms.listing import Filters
from curation.texts.listing import WANTED, TextListing
from curation.texts.text import read_new_text
from lexicon.formats.records import Report
from termloom.cli.jobs import find_renewed_project
from termloom.cli.terminal import Slug, Target, print_csv, progress_bar, say

app = typer.Typer()

COLUMNS = (
    "rank",
    "source",
    "frequency",
    "language",
    "state",
    "target",
    "example",
    "definition",
    "uses",
    "share",
    "sure",
)


def _rows(rank: int, row: dict[str, Any]) -> Iterator[list[Any]]:
    for code, cell in row["cells"].items():
        target = cell["listed"] or cell["target"]
        found = next((each for each in cell["translations"] if each["text"] == target), None)
        evidence = (found["count"], f"{found['share']:.2f}") if found else ("", "")
        yield [
            *(rank, row["name"], row["frequency"], code, cell["group"], target, row["example"], row["definition"]),
            *(*evidence, int(cell["sure"]) if cell["group"] == "memory" else ""),
        ]


@app.command()
def prepare(
    slug: Slug,
    files: Annotated[list[Path], typer.Argument(help="Documents, or untranslated files of strings.")],
    limit: Annotated[int | None, typer.Option(min=0, help="The most terms to print.", show_default="all")] = None,
    target: Target = "",
) -> None:
    """Print the terms of a text that is still to be translated, best first. Nothing is stored."""
    project, report = find_renewed_project(slug, target), Report()
    languages = [project.pair(target).target] if target else project.targets
    with progress_bar() as progress:
        text = read_new_text(files, project.source, report, progress)
    for note in report.notes:
        say(note)
    listing = TextListing(project, None, languages, text)
    terms = map(listing.describe, listing.select(Filters(WANTED), languages[0])[:limit])
    print_csv(COLUMNS, (printed for rank, row in enumerate(terms, 1) for printed in _rows(rank, row)))
