"""Finding and storing the spellings that people's work refers to."""

from collections.abc import Iterable

from lexicon.database.batches import batches
from lexicon.models import Project, Term
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.errors import InputError
from mlcore.languages import get_language


def checked_term(text: str) -> str:
    """A term as a person typed it, with its spaces tidied."""
    text = " ".join(text.replace("\0", "").split())
    if not text:
        raise InputError("A term cannot be empty.")
    if len(text) > MAX_TERM_LENGTH:
        raise InputError(f"“{text[:30]}…” is too long for a term: the limit is {MAX_TERM_LENGTH} characters.")
    return text


def term_ids(project: Project, code: str, texts: Iterable[str]) -> dict[str, int]:
    """The row of each spelling, created if it is new."""
    language, found = get_language(code), dict[str, int]()
    side = "source" if code == project.source else "target"
    rows = project.terms.filter(language=code).values_list("text", "pk")
    # Sorted, so that two writers take their locks in the same order.
    for batch in batches(sorted(set(texts))):
        found.update(rows.filter(text__in=batch))
        if new := [text for text in batch if text not in found]:
            Term.objects.bulk_create(
                [Term(project=project, side=side, language=code, text=text, key=language.key(text)) for text in new],
                ignore_conflicts=True,
            )
            found.update(rows.filter(text__in=new))
    return found


def recompute_keys(project: Project) -> None:
    """Bring stored keys up to date with the language modules."""
    rows = project.terms.values_list("pk", "language", "text", "key").iterator()
    stale = [Term(pk=pk, key=key) for pk, code, text, old in rows if (key := get_language(code).key(text)) != old]
    Term.objects.bulk_update(stale, ["key"], batch_size=500)
