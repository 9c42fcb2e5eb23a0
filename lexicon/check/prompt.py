"""Just the entries that a text needs, in few words, for a language model or a translator."""

from collections.abc import Collection, Sequence
from textwrap import shorten
from typing import NamedTuple

from lexicon.check.project_terms import current_terms, project_terms
from lexicon.check.term_list import TermList
from lexicon.database.batches import batches
from lexicon.formats.language_codes import language_name
from lexicon.models import ConceptTerm, LanguagePair
from lexicon.termbase.rows import DEPRECATED
from mlcore.errors import InputError

LONGEST_TEXT = 100_000
LONGEST_EXPLANATION = 200
"""Of a definition or a note in a prompt."""


class Brief(NamedTuple):
    """What to do with one source term, in one of its meanings."""

    concept: str
    term: str
    use: str
    """Empty where the term base has no translation to use."""
    also: list[str]
    avoid: list[str]
    untranslatable: bool
    definition: str
    note: str
    """On how the terms are used."""


def _briefs(pair: LanguagePair, terms: TermList, named: Sequence[tuple[int, str]]) -> list[Brief]:
    """`named` are concepts, each with one of its source terms."""
    definitions, notes = {}, {}
    for batch in batches({concept for concept, _ in named}):
        for pk, text, own in pair.project.concepts.filter(pk__in=batch).values_list("pk", "definition", "languages"):
            by_language = (own.get(code, {}).get("definition") for code in (pair.source, pair.target))
            definitions[pk] = text or next(filter(None, by_language), "")
        noted = ConceptTerm.objects.filter(concept__in=batch, term__language__in=[pair.source, pair.target])
        for *key, note in noted.exclude(usage_note="").values_list(
            "concept", "term__language", "term__text", "usage_note"
        ):
            notes[tuple(key)] = note
    briefs = []
    for concept, term in named:
        names, statuses = terms.names(concept, pair.source, pair.target), terms.statuses(concept, pair.target)
        is_kept = term in names.untranslatable
        use = term if is_kept else names.target
        also = [each for each, status in statuses.items() if status != DEPRECATED and each != use and not is_kept]
        avoid = [each for each, status in statuses.items() if status == DEPRECATED]
        said = (notes.get((concept, *each), "") for each in ((pair.source, term), (pair.target, use)))
        note = " ".join(dict.fromkeys(filter(None, said)))
        briefs.append(Brief(names.identifier, term, use, also, avoid, is_kept, definitions.get(concept, ""), note))
    return briefs


def briefs_of(pair: LanguagePair, concepts: Collection[int]) -> list[Brief]:
    briefs = []
    for batch in batches(concepts):
        terms = project_terms(pair.project, only=batch)
        leading = [(concept, next(iter(terms.statuses(concept, pair.source)), "")) for concept in batch]
        briefs += _briefs(pair, terms, [each for each in leading if each[1]])
    return briefs


def briefs_for(pair: LanguagePair, text: str, *, proposed: bool = False) -> list[Brief]:
    """In the order of the text. A term inside a longer one is left out, as the check leaves it."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text is longer than the limit of {LONGEST_TEXT:,} characters. Give it in parts.")
    with current_terms(pair.project, proposed=proposed) as terms:
        found = terms.glossary(pair.source).find(text)
        named = {(sense.concept, sense.term): None for sense, hit in found if not (hit.nested or sense.mistranslation)}
        return [brief for brief in _briefs(pair, terms, list(named)) if brief.use or brief.avoid]


def _line(brief: Brief) -> str:
    def quoted(terms: list[str]) -> str:
        return ", ".join(f'"{term}"' for term in terms)

    def on_one_line(text: str) -> str:
        whole = " ".join(text.split())
        short = shorten(whole, LONGEST_EXPLANATION, placeholder="…")
        return short if short != "…" else whole[:LONGEST_EXPLANATION] + "…"

    use = "do not translate" if brief.untranslatable else f'use "{brief.use}"' if brief.use else ""
    orders = [use, brief.also and f"also allowed: {quoted(brief.also)}", brief.avoid and f"never {quoted(brief.avoid)}"]
    more = (
        f" {label}: {on_one_line(text)}"
        for label, text in (("Meaning", brief.definition), ("Note", brief.note))
        if text
    )
    return f'- "{brief.term}": ' + "; ".join(each for each in orders if each) + "." + "".join(more)


def as_prompt(pair: LanguagePair, briefs: Sequence[Brief]) -> str:
    """Empty where the text has no terms, so that a program can always put it before its own words."""
    if not briefs:
        return ""
    direction = f"from {language_name(pair.source)} into {language_name(pair.target)}"
    lines = [f"When you translate {direction}, follow this glossary. Inflect each term as its sentence needs."]
    if len({brief.term for brief in briefs}) < len(briefs):
        lines.append("Where a term is listed more than once, choose the meaning that fits.")
    return "\n".join([*lines, *map(_line, briefs)])
