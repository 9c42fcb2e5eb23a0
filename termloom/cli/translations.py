from collections.abc import Iterator
from typing import Any

import typer

from curation.translations.grid import Grid, GridRow
from mlcore.errors import InputError
from termloom.cli.jobs import find_renewed_project
from termloom.cli.terminal import Slug, Target, print_csv, progress_bar, say

app = typer.Typer()

COLUMNS = ("concept", "source", "language", "target", "uses", "share", "sure")
TRANSLATIONS_PRINTED = 3


def _rows(row: GridRow) -> Iterator[list[Any]]:
    for code, cell in row.cells.items():
        for place, each in enumerate(cell.suggestion.translations[:TRANSLATIONS_PRINTED] if cell.is_open else ()):
            figures = each.count, f"{each.share:.2f}", int(cell.state == "sure" and not place)
            yield [row.concept.identifier, row.source, code, each.text, *figures]


@app.command()
def suggest(slug: Slug, target: Target = "") -> None:
    """Print the memory's translations for each concept and each language that it lacks. Nothing is stored."""
    project = find_renewed_project(slug, target)
    pairs = [project.pair(target)] if target else project.active_pairs
    if unbuilt := [pair.target for pair in pairs if not pair.current_build_id]:
        problem = f"There is no build for {', '.join(unbuilt)}. Import a memory, and run `termloom build {slug}`."
        if len(unbuilt) == len(pairs):
            raise InputError(problem)
        say(problem)
    grid = Grid(project, None, [pair.target for pair in pairs])
    with progress_bar() as progress:
        grid.search(progress)
    selection = grid.select()
    print_csv(COLUMNS, (printed for row in selection[:] for printed in _rows(row)))
    if not selection.counts["all"]:
        say("The term base has no source terms to look up. Keep some terms, or import a glossary.")
    elif missing := selection.counts["missing"]:
        say(f"Gaps for which the memory has no translation: {missing:,}.")
