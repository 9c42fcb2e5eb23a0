from collections.abc import Iterator
from typing import Any

import typer

from lexicon.data.candidates import require_candidates
from lexicon.models import LanguagePair
from lexicon.projects.configuration import find_project
from lexicon.termbase.records import concepts_with_records
from mlcore.terms import suggest as suggestions_for
from termloom.cli.jobs import find_built_pair
from termloom.cli.terminal import Slug, Target, print_csv

app = typer.Typer()

COLUMNS = ("concept", "source", "language", "target", "uses", "share", "sure")
TRANSLATIONS_PRINTED = 3


def _rows(pair: LanguagePair) -> Iterator[list[Any]]:
    for _, record in concepts_with_records(pair.project):
        filled = {each.code for each in record.other_languages} | {pair.project.targets[0] for _ in record.target_terms}
        if record.source_terms and pair.target not in filled:
            source = record.source_terms[0].text
            (found,) = suggestions_for(require_candidates(pair), [source])
            for place, each in enumerate(found.translations[:TRANSLATIONS_PRINTED]):
                figures = each.count, f"{each.share:.2f}", int(found.sure and not place)
                yield [record.id, source, pair.target, each.text, *figures]


@app.command()
def suggest(slug: Slug, target: Target = "") -> None:
    """Print the memory's translations for each concept and each language that it lacks. Nothing is stored."""
    pairs = [find_built_pair(slug, code) for code in ([target] if target else find_project(slug).targets)]
    print_csv(COLUMNS, (row for pair in pairs for row in _rows(pair)))
