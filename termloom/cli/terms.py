from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from curation.terms.evidence import example_for
from curation.terms.listing import Filters, Listed, Listing
from curation.terms.presenting import marks_of
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.term_decisions import read_term_decisions
from lexicon.models import LanguagePair
from mlcore.terms import Decision, Translation
from termloom.cli.jobs import find_renewed_project
from termloom.cli.terminal import Slug, Target, print_csv, say

app = typer.Typer()

COLUMNS = (
    "rank", "source", "target", "frequency", "score", "share", "marks", "forms", "full_form", "abbreviation",
    "source_example", "target_example", "as_written",
)  # fmt: skip


def _rows(pair: LanguagePair, rank: int, listed: Listed, score: float) -> Iterator[list[Any]]:
    """A term that only the other languages' memories have gets one row, with no translation."""
    entry, translations = listed.entry, listed.suggestions[pair.target].translations
    assert entry
    about = " ".join(marks_of(entry)), "; ".join(form.text for form in entry.forms), entry.full_form, entry.abbreviation
    for each in translations or [Translation("", 0, 0, [])]:
        figures = entry.frequency, f"{score:.4f}", f"{each.share:.2f}"
        as_written = " ".join(["source"] * entry.source_as_written + ["target"] * each.as_written)
        yield [rank, entry.source, each.text, *figures, *about, *example_for(pair, entry.term, each.text), as_written]


@app.command()
def terms(
    slug: Slug,
    limit: Annotated[int | None, typer.Option(min=0, help="The most entries to print.", show_default="all")] = None,
    decided: Annotated[
        Path | None, typer.Option(help="A CSV of source, target, keep (1 or 0) to learn from. Nothing is stored.")
    ] = None,
    learning: Annotated[bool, typer.Option(help="Let the decisions made so far change the order.")] = True,
    target: Target = "",
) -> None:
    """Print the undecided terms as the Terms screen lists them. The rows of one rank are a term's translations."""
    pair = find_renewed_project(slug).pair(target)
    rows = read_term_decisions(decided, ReadOptions(pair.source, pair.target)) if decided else []
    listing = Listing(pair.project, None, [pair.target], [Decision(r.candidate or r.source, r.keep) for r in rows])
    if unknown := [row for row in rows if listing.terms.find(row.candidate or row.source) is None]:
        say(f"{len(unknown):,} of the decided terms are not among the candidates, such as “{unknown[0].source}”.")
    ranking, selection = listing.ranking(fixed=not learning), listing.select(Filters(fixed_order=not learning))
    ranked = enumerate(zip(selection[:limit], ranking.chances[selection.numbers[:limit]], strict=True), 1)
    print_csv(COLUMNS, (row for rank, (listed, score) in ranked for row in _rows(pair, rank, listed, score)))
    if ranking.outlook.running_out:
        say("Good terms are running out: few of the latest were kept.")
