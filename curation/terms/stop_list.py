"""The terms that a project never wants offered."""

from collections.abc import Collection, Iterable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction

from curation.judgments.locks import lock_project
from curation.models import StopTerm
from lexicon.database.batches import batches
from lexicon.models import Project, User
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError
from mlcore.terms import SourceTerms

MOST_STOP_TERMS = 20_000
MOST_PATTERNS = 200
MOST_STARS = 4


def add_stop_terms(project: Project, user: User | None, texts: Iterable[str]) -> int:
    """Returns how many were new."""
    given = {text.casefold(): text for text in map(checked_term, filter(str.strip, texts))}
    for text in given.values():
        if not text.strip("* ") or text.count("*") > MOST_STARS:
            raise InputError(f"“{text}” cannot go on the stop list. Give a word, with {MOST_STARS} stars at most.")
    with transaction.atomic():
        lock_project(project)
        listed = {text.casefold() for text in project.stop_terms.values_list("text", flat=True)}
        together = listed | given.keys()
        if len(together) > MOST_STOP_TERMS or sum("*" in text for text in together) > MOST_PATTERNS:
            raise InputError(
                f"A stop list holds {MOST_STOP_TERMS:,} entries at most, {MOST_PATTERNS} of them with a star. "
                "Nothing was added."
            )
        new = [StopTerm(project=project, text=given[key], added_by=user) for key in given if key not in listed]
        return len(StopTerm.objects.bulk_create(new, batch_size=500))


def remove_stop_terms(project: Project, ids: Collection[int]) -> int:
    return sum(project.stop_terms.filter(pk__in=batch).delete()[0] for batch in batches(ids))


_stopped: WeakKeyDictionary[Any, dict[str, np.ndarray]] = WeakKeyDictionary()


def _fits(pieces: list[str], text: str) -> bool:
    """`pieces` are what stands around the stars. Taking each at its first place never has to be taken back."""
    first, *middle, last = pieces
    place, end = len(first), len(text) - len(last)
    for piece in middle:
        if (place := text.find(piece, place, end)) < 0:
            return False
        place += len(piece)
    return place <= end and text.startswith(first) and text.endswith(last)


def _matching(terms: SourceTerms, patterns: Collection[str]) -> list[np.ndarray]:
    """For each pattern, the terms that fit it as they are shown. A pattern is worked out once for a list."""
    known = _stopped.get(terms, {})
    if new := [pattern for pattern in patterns if pattern not in known]:
        shown = pc.utf8_lower(terms.sources)
        for pattern in new:
            pieces = pc.utf8_lower(pa.scalar(pattern)).as_py().split("*")
            likely = np.flatnonzero(pc.match_substring(shown, max(pieces, key=len)).to_numpy(zero_copy_only=False))
            fitting = [_fits(pieces, text) for text in shown.take(likely).to_pylist()]
            known = known | {pattern: likely[np.array(fitting, bool)]}
    _stopped[terms] = {pattern: known[pattern] for pattern in patterns}
    return [known[pattern] for pattern in patterns]


def stopped_entries(project: Project, terms: SourceTerms) -> np.ndarray:
    """An entry of the list stops that term in any inflection, but no longer term unless a star says so."""
    texts = list(project.stop_terms.values_list("text", flat=True))
    found = terms.find_all(text for text in texts if "*" not in text)
    return np.concatenate([found[found >= 0], *_matching(terms, [text for text in texts if "*" in text])])
