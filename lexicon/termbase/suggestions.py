"""What the corpus knows that concepts lack. Nothing is stored until a reviewer accepts it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lexicon.data.candidates import open_candidates
from lexicon.data.concordances import lines_for
from lexicon.formats.writers.likeness import is_short
from lexicon.models import ChangeSet, LanguagePair, User
from lexicon.termbase.bulk import change_each
from lexicon.termbase.changes import act
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.operations import MAX_FIELD_LENGTH, describe, describe_term, prefer, put_term
from lexicon.termbase.rows import DEPRECATED, PREFERRED
from lexicon.termbase.spellings import Spelling
from mlcore import terms
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.records import Side

MOST_CONCEPTS = 1_000
FEWEST_USES_TO_PREFER = 3
LEAD_TO_PREFER = 1.25
KINDS = {
    "translation": "Translation",
    "preferred": "Translation to prefer",
    "full_form": "Full form",
    "part_of_speech": "Part of speech",
    "example": "Example",
}
REPLACING = ("preferred",)
"""The kinds that replace a choice, and so never come ticked."""


class Suggestion(NamedTuple):
    concept: int
    kind: str
    about: tuple[str, str]
    """The source and the target term that it is for."""
    texts: tuple[str, str]
    """For each side. A part of speech is the first."""
    evidence: str = ""

    @property
    def label(self) -> str:
        return KINDS[self.kind]

    @property
    def key(self) -> str:
        """Equal only for the same suggestion, so that nobody accepts what they did not see."""
        return hashlib.sha256(repr(self[:4]).encode()).hexdigest()[:12]


def _found(corpus: terms.TermCandidates, text: str, side: Side = "source") -> terms.Entry | None:
    number = corpus.find(text, side) if text else None
    return None if number is None else corpus.entry(number)


def _translation(corpus: terms.TermCandidates, source: str, target: str) -> tuple[tuple[str, str], str] | None:
    """For the one of the two that is empty."""
    if source:
        (said,) = terms.suggest(corpus, [source])
        return next(((("", t.text), f"in {t.count:,} of {said.uses:,} uses") for t in said.translations), None)
    if (found := _found(corpus, target, "target")) and found.translations:
        return (found.source, ""), f"in {found.translations[0].count:,} of {found.frequency:,} uses"
    pairs = corpus.build.graph.translations(target, "target", 1)
    return next((((pair.source, ""), f"in {pair.frequency:,} uses") for pair in pairs), None)


def _to_prefer(entry: Entry, pair: LanguagePair, corpus: terms.TermCandidates) -> tuple[str, str] | None:
    """The listed translation that the corpus uses most, unless a person has chosen."""
    rows = [row for row in entry.heads(pair.target) if row.status != DEPRECATED and row.approved]
    leader, language = entry.leading(pair.target), pair.language("target")
    if len(rows) < 2 or not leader or any(row.vouched or row.is_waiting for row in rows):
        return None
    if leader.status == PREFERRED and (leader.edited or leader.is_chosen(entry.pairs)):
        return None
    uses: Counter[str] = Counter()
    entries = (_found(corpus, row.term.text) for row in entry.heads(pair.source))
    for found in {each.number: each for each in entries if each}.values():
        for translation in found.translations:
            uses[language.entry_key(translation.text)] += translation.count
    counts = {row.term.text: uses[language.entry_key(row.term.text)] for row in [leader, *rows]}
    best, now = max(counts, key=lambda text: counts[text]), leader.term.text
    to_beat = counts[now] * LEAD_TO_PREFER if leader.status == PREFERRED else 0
    if counts[best] < max(FEWEST_USES_TO_PREFER, to_beat):
        return None
    return best, f"{counts[best]:,} uses" + (f", against {counts[now]:,} of “{now}”" if best != now else "")


def _full_forms(entry: Entry, pair: LanguagePair, corpus: terms.TermCandidates, source: str) -> tuple[str, str] | None:
    found, own = _found(corpus, source), [row for row in entry.terms.values() if row.language == pair.source]
    if (
        not found
        or not found.full_form
        or any(row.removed or not is_short(row.term.text, row.term_type) for row in own)
    ):
        return None
    full = _found(corpus, found.full_form)
    is_new = full and full.target and entry.written(Spelling(pair.target, full.target)) not in entry.terms
    return found.full_form, full.target if full and is_new else ""


def suggestions_for(entry: Entry, pair: LanguagePair) -> Iterator[Suggestion]:
    concept, codes = entry.concept, (pair.source, pair.target)
    corpus, leaders = open_candidates(pair), [entry.leading(code) for code in codes]
    source, target = (row.term.text if row else "" for row in leaders)
    about, emptied = (source, target), {*concept.edited_fields, *(n for r in leaders if r for n in r.edited_fields)}
    is_awaiting = bool(source) != bool(target) and not any(row and row.do_not_translate for row in leaders)
    if corpus is not None and is_awaiting and (translation := _translation(corpus, source, target)):
        offered = (entry.written(Spelling(*each)) for each in zip(codes, translation[0], strict=True) if each[1])
        if entry.terms.keys().isdisjoint(offered):  # or else somebody removed it
            yield Suggestion(concept.pk, "translation", about, *translation)
            source, target = source or translation[0][0], target or translation[0][1]
    if corpus is not None and (preferred := _to_prefer(entry, pair, corpus)):
        yield Suggestion(concept.pk, "preferred", about, ("", preferred[0]), preferred[1])
    if corpus is not None and (full := _full_forms(entry, pair, corpus, source)):
        yield Suggestion(concept.pk, "full_form", (source, target), full)
    has_one = concept.part_of_speech or any(row.part_of_speech for row in entry.rows()) or "part_of_speech" in emptied
    if not has_one and (name := _part_of_speech(codes, (source, target))):
        yield Suggestion(concept.pk, "part_of_speech", about, (name, ""))
    has_example = concept.example or any(row.example for row in entry.rows(pair.target)) or "example" in emptied
    for line in lines_for(pair, source, target, 1) if source and target and not has_example else ():
        if max(len(line.source), len(line.target)) <= MAX_FIELD_LENGTH:
            yield Suggestion(concept.pk, "example", (source, target), (line.source, line.target), line.file)


def _part_of_speech(codes: Sequence[str], texts: Sequence[str]) -> str:
    """Only where the two languages do not disagree."""
    found = {get_language(code).sure_part_of_speech(text) for code, text in zip(codes, texts, strict=True) if text}
    return found.pop() if len(found := found - {""}) == 1 else ""


def suggest(pair: LanguagePair, concept_ids: Sequence[int]) -> list[Suggestion]:
    """In the order of the concepts."""
    if len(concept_ids) > MOST_CONCEPTS:
        raise InputError(
            f"The corpus is searched for at most {MOST_CONCEPTS:,} concepts at once. Narrow the selection."
        )
    entries = entries_by_id(pair.project, concept_ids)
    listed = (entries[pk] for pk in concept_ids if pk in entries and entries[pk].concept.listed)
    return [suggestion for entry in listed for suggestion in suggestions_for(entry, pair)]


def _apply(entry: Entry, codes: Sequence[str], suggestion: Suggestion) -> None:
    """It fills only what is still empty, since a colleague may have been quicker."""
    if suggestion.kind == "part_of_speech":
        describe(entry, {"part_of_speech": entry.concept.part_of_speech or suggestion.texts[0]})
        return
    for code, about, text in zip(codes, suggestion.about, suggestion.texts, strict=True):
        row = entry.listed_term(Spelling(code, about))
        if text and suggestion.kind == "translation" and not entry.rows(code):
            put_term(entry, code, text)
        elif text and suggestion.kind == "preferred" and entry.listed_term(Spelling(code, text)):
            prefer(entry, code, text)
        elif row and suggestion.kind == "example":
            describe_term(row, {"example": row.example or text.replace("\0", "")})
        elif row and suggestion.kind == "full_form" and is_short(row.term.text, row.term_type):
            describe_term(row, {"term_type": row.term_type or "abbreviation"})
    if suggestion.kind == "full_form":
        _add_full_forms(entry, [Spelling(*each) for each in zip(codes, suggestion.texts, strict=True) if each[1]])


def _add_full_forms(entry: Entry, forms: Sequence[Spelling]) -> None:
    rows = [put_term(entry, *term) for term in forms if not entry.listed_term(term)]
    for row in rows:
        describe_term(row, {"term_type": "full form"})
    if len(rows) == 2:  # the first was paired before its like was there
        first, second = (row.term for row in rows)
        entry.pairs = [
            p for p in entry.pairs if p.source != first or p.target == second or p.ends[-1].language != second.language
        ]


def accept(pair: LanguagePair, user: User, concept_ids: Sequence[int], keys: Collection[str]) -> ChangeSet | None:
    """Store those of the concepts' suggestions that have these keys."""
    chosen = defaultdict(list)
    for suggestion in suggest(pair, concept_ids):
        if suggestion.key in keys:
            chosen[suggestion.concept].append(suggestion)

    def change(entry: Entry) -> None:
        for suggestion in chosen[entry.concept.pk]:
            _apply(entry, (pair.source, pair.target), suggestion)

    return change_each(act(pair.project, user), list(chosen), change)
