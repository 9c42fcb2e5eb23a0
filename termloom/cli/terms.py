from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from curation.terms.listing import Filters, Listing
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.term_decisions import read_term_decisions
from mlcore.terms import Decision, Entry, TermCandidates
from termloom.cli.jobs import find_built_pair
from termloom.cli.terminal import Slug, print_csv, say

app = typer.Typer()

COLUMNS = (
    "rank", "source", "target", "frequency", "score", "share", "marks", "forms", "full_form", "abbreviation",
    "source_example", "target_example",
)  # fmt: skip


def _rows(candidates: TermCandidates, rank: int, entry: Entry, score: float) -> Iterator[list[Any]]:
    marks = " ".join(str(mark.name).lower() for mark in entry.marks)
    forms = "; ".join(form.text for form in entry.forms)
    for place, translation in enumerate(entry.translations):
        example = candidates.example(entry.number, place)
        yield [
            *(rank, entry.source, translation.text, entry.frequency, f"{score:.4f}", f"{translation.share:.2f}"),
            *(marks, forms, entry.full_form, entry.abbreviation),
            *((example.source, example.target) if example else ("", "")),
        ]


@app.command()
def terms(
    slug: Slug,
    limit: Annotated[int | None, typer.Option(min=0, help="The most entries to print.", show_default="all")] = None,
    decided: Annotated[
        Path | None, typer.Option(help="A CSV of source, target, keep (1 or 0) to learn from. Nothing is stored.")
    ] = None,
) -> None:
    """Print the undecided terms as the Terms screen lists them. The rows of one rank are a term's translations."""
    project = find_built_pair(slug, "").project
    rows = read_term_decisions(decided, ReadOptions(project.source, project.target)) if decided else []
    listing = Listing(project, [Decision(row.candidate or row.source, row.keep, row.target) for row in rows])
    candidates, ranking = listing.candidates, listing.ranking
    if unknown := [row for row in rows if candidates.find(row.candidate or row.source) is None]:
        say(f"{len(unknown):,} of the decided terms are not among the candidates, such as “{unknown[0].source}”.")
    entries = enumerate(map(candidates.entry, listing.select(Filters()).numbers[:limit].tolist()), 1)
    print_csv(
        COLUMNS,
        (row for rank, entry in entries for row in _rows(candidates, rank, entry, ranking.chances[entry.number])),
    )
    if ranking.outlook.running_out:
        say("Good terms are running out: few of the latest were kept.")
