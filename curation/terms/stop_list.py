"""The terms that a project never wants offered."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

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
from mlcore.terms import TermCandidates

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


@lru_cache(maxsize=4)
def _matching(candidates: TermCandidates, patterns: tuple[str, ...]) -> np.ndarray:
    spellings = pa.array([candidates.spelling(number) for number in range(len(candidates))], pa.string())
    escaped = (re.sub(r"([\\.+?()|\[\]{}^$])", r"\\\1", pattern).replace("*", ".*") for pattern in patterns)
    matches = pc.match_substring_regex(spellings, f"^(?:{'|'.join(escaped)})$", ignore_case=True)
    return np.flatnonzero(matches.to_numpy(zero_copy_only=False))


def stopped_entries(project: Project, candidates: TermCandidates) -> np.ndarray:
    """An entry of the list stops that term in any inflection, but no longer term unless a star says so."""
    texts = list(project.stop_terms.order_by("pk").values_list("text", flat=True))
    found = candidates.find_all(text for text in texts if "*" not in text)
    patterns = tuple(text for text in texts if "*" in text)
    return np.concatenate([found[found >= 0], *([_matching(candidates, patterns)] if patterns else [])])
