from typing import Annotated

import typer

from curation.word_pairs.induction import check_cut_off, is_out_of_date
from curation.word_pairs.ranked import FILTERS, check_filter_names, open_selection, require_selection
from lexicon.jobs.queue import create_job
from lexicon.projects.lookup import find_project
from mlcore.bitext import WordPair
from mlcore.errors import InputError
from termloom.cli.jobs import Queue, run
from termloom.cli.terminal import Slug, Target, print_csv, say

app = typer.Typer()


@app.command()
def induce(
    slug: Slug,
    plateau: Annotated[int | None, typer.Option(help="Print only pairs on this plateau or above.")] = None,
    recall: Annotated[float | None, typer.Option(help="Cut off at this share of the words, from 0 to 1.")] = None,
    filters: Annotated[
        list[str] | None, typer.Option("--filter", help=f"Leave out: {', '.join(FILTERS)}. May be repeated.")
    ] = None,
    by_specificity: Annotated[bool, typer.Option("--by-specificity", help="Put the domain's terms first.")] = False,
    reuse: Annotated[bool, typer.Option("--reuse", help="Do not induce again if the data is unchanged.")] = False,
    queue: Queue = False,
    target: Target = "",
) -> None:
    """Induce word pairs from the documents and corpora, and print them as CSV, likeliest first."""
    if plateau is not None and recall is not None:
        raise InputError("Give --plateau or --recall, not both.")
    check_cut_off(plateau or 0, recall)
    check_filter_names(filters or [])
    pair = find_project(slug).pair(target)
    stored = open_selection(pair) if reuse else None
    if stored is None or is_out_of_date(stored.settings):
        run(create_job(pair, "induce"), queue=queue)
    ranked = require_selection(pair).ranked
    lexicon, cut_off = ranked.lexicon, ranked.cut_off(plateau or 0, recall)
    numbers = ranked.select(cut_off, filters or []).tolist()
    specificity = ranked.specificity.round(3).tolist()
    rows = ((lexicon.entries[n], specificity[n]) for n in (numbers if by_specificity else sorted(numbers)))
    print_csv(
        [*WordPair._fields, "specificity"],
        ((*entry[:2], round(entry.score, 7), *entry[3:], specific) for entry, specific in rows),
    )
    reached = lexicon.count_at(cut_off)
    say(f"{len(numbers):,} of {len(lexicon.entries):,} word pairs; recall {lexicon.recall_at(cut_off):.1%} unfiltered.")
    for name in filters or []:
        say(f"  {ranked.hidden_by[name][:reached].sum():,} left out: {FILTERS[name].title.lower()}")
