"""Finding and storing the spellings that people's work refers to."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lexicon.database.batches import batches
from lexicon.models import Project, Term
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.errors import InputError
from mlcore.languages import get_language


class Spelling(NamedTuple):
    """A term that need not be stored yet."""

    language: str
    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def key(self) -> str:
        return _key(self)

    @property
    def identity(self) -> tuple[str, str]:
        """Equal for a term in any case and width."""
        return self.language, _key(self)


@lru_cache(maxsize=2**16)
def _key(term: Spelling) -> str:
    return get_language(term.language).key(term.text)


def checked_term(text: str) -> str:
    """A term as a person typed it, with its spaces tidied."""
    text = " ".join(text.replace("\0", "").split())
    if not text:
        raise InputError("A term cannot be empty.")
    if len(text) > MAX_TERM_LENGTH:
        raise InputError(f"“{text[:30]}…” is too long for a term: the limit is {MAX_TERM_LENGTH} characters.")
    return text


def spelling(language: str, text: str) -> Spelling:
    return Spelling(language, checked_term(text))


def spelling_ids(project: Project, terms: Iterable[Spelling]) -> dict[Spelling, int]:
    """The row of each spelling, created if it is new."""

    def stored(batch: list[Spelling]) -> dict[Spelling, int]:
        rows = project.terms.filter(language__in={term.language for term in batch}, text__in={t.text for t in batch})
        return {Spelling(language, text): pk for language, text, pk in rows.values_list("language", "text", "pk")}

    found: dict[Spelling, int] = {}
    # Sorted, so that two writers take their locks in the same order.
    for batch in batches(sorted(set(terms))):
        found |= stored(batch)
        if new := [term for term in batch if term not in found]:
            rows = [Term(project_id=project.pk, language=term.language, text=term.text, key=term.key) for term in new]
            Term.objects.bulk_create(rows, ignore_conflicts=True)
            found |= stored(new)
    return found


def term_ids(project: Project, code: str, texts: Iterable[str]) -> dict[str, int]:
    return {term.text: pk for term, pk in spelling_ids(project, (Spelling(code, text) for text in texts)).items()}


def recompute_keys(project: Project) -> None:
    """Bring stored keys up to date with the language modules."""
    rows = project.terms.values_list("pk", "language", "text", "key").iterator()
    stale = [Term(pk=pk, key=key) for pk, code, text, old in rows if (key := get_language(code).key(text)) != old]
    Term.objects.bulk_update(stale, ["key"], batch_size=500)
