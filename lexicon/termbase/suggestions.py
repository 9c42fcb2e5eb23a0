"""What the corpus knows that concepts lack. Nothing is stored until a reviewer accepts it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lexicon.data.candidates import open_candidates
from lexicon.data.concordances import lines_for
from lexicon.database.batches import batches
from lexicon.formats.writers.likeness import is_short
from lexicon.models import ConceptTerm, Project, User
from lexicon.termbase.bulk import change_each
from lexicon.termbase.deriving import KEPT
from lexicon.termbase.editing import MAX_FIELD_LENGTH, listed_term, prefer, put_term, set_fields
from lexicon.termbase.entries import SIDES, Entry, load_entries
from lexicon.termbase.pairing import heads
from mlcore import terms
from mlcore.errors import InputError

Status = ConceptTerm.Status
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


def _found(corpus: terms.TermCandidates | None, text: str, side: str = "source") -> terms.Entry | None:
    number = corpus.find(text, "source" if side == "source" else "target") if corpus is not None and text else None
    return None if corpus is None or number is None else corpus.entry(number)


def _translation(corpus: terms.TermCandidates, source: str, target: str) -> tuple[tuple[str, str], str] | None:
    """For the one of the two that is empty. A term that is no candidate may still be in the term graph."""
    side, text = SIDES[not source], source or target
    if found := _found(corpus, text, side):
        best = found.translations[0]
        return ("", found.target) if source else (found.source, ""), f"in {best.count:,} of {found.frequency:,} uses"
    for pair in corpus.build.graph.translations(text, side, 1):
        return ("", pair.target) if source else (pair.source, ""), f"in {pair.frequency:,} uses"
    return None


def _to_prefer(entry: Entry, corpus: terms.TermCandidates) -> tuple[str, str] | None:
    """The listed translation that the corpus uses most, unless a person has chosen."""
    rows = [row for row in heads(entry) if row.term.side == "target" and row.status != Status.DEPRECATED]
    leader, language = entry.leading("target"), entry.project.language("target")
    is_kept = any(pair.publisher.startswith(KEPT) for pair in entry.pairs)
    if len(rows) < 2 or not leader or is_kept or (leader.edited and leader.status == Status.PREFERRED):
        return None
    uses: Counter[str] = Counter()
    entries = (_found(corpus, row.term.text) for row in heads(entry) if row.term.side == "source")
    for found in {each.number: each for each in entries if each}.values():
        for translation in found.translations:
            uses[language.entry_key(translation.text)] += translation.count
    counts = {row.term.text: uses[language.entry_key(row.term.text)] for row in [leader, *rows]}
    best, now = max(counts, key=lambda text: counts[text]), leader.term.text
    to_beat = counts[now] * LEAD_TO_PREFER if leader.status == Status.PREFERRED else 0
    if counts[best] < max(FEWEST_USES_TO_PREFER, to_beat):
        return None
    return best, f"{counts[best]:,} uses" + (f", against {counts[now]:,} of “{now}”" if best != now else "")


def _full_forms(entry: Entry, corpus: terms.TermCandidates, source: str) -> tuple[str, str] | None:
    found = _found(corpus, source)
    is_spelt_out = any(not is_short(row.term.text, row.term_type) for row in entry.rows("source"))
    was_removed = any(row.removed for row in entry.terms.values() if row.term.side == "source")
    if not found or not found.full_form or is_spelt_out or was_removed:
        return None
    full = _found(corpus, found.full_form)
    return found.full_form, full.target if full and not listed_term(entry, "target", full.target) else ""


def suggestions_for(entry: Entry) -> Iterator[Suggestion]:
    project, concept, record = entry.project, entry.concept, entry.record()
    corpus, leaders = open_candidates(project.pair()), [entry.leading(side) for side in SIDES]
    source, target = (row.term.text if row else "" for row in leaders)
    about, emptied = (source, target), {*concept.edited_fields, *(n for r in leaders if r for n in r.edited_fields)}
    is_awaiting = bool(source) != bool(target) and not any(row and row.do_not_translate for row in leaders)
    if corpus is not None and is_awaiting and (translation := _translation(corpus, source, target)):
        removed = {row.term.text for row in entry.terms.values() if row.removed}
        if removed.isdisjoint(translation[0]):
            yield Suggestion(concept.pk, "translation", about, *translation)
            source, target = source or translation[0][0], target or translation[0][1]
    if corpus is not None and (preferred := _to_prefer(entry, corpus)):
        yield Suggestion(concept.pk, "preferred", about, ("", preferred[0]), preferred[1])
        target = preferred[0]
    if corpus is not None and (full := _full_forms(entry, corpus, source)):
        yield Suggestion(concept.pk, "full_form", (source, target), full)
    lacks_one = not record.part_of_speech and "part_of_speech" not in emptied
    if lacks_one and (name := _part_of_speech(project, source, target)):
        yield Suggestion(concept.pk, "part_of_speech", about, (name, ""))
    if source and target and not record.example and "example" not in emptied:
        for line in lines_for(project.pair(), source, target, 1):
            if max(len(line.source), len(line.target)) <= MAX_FIELD_LENGTH:
                yield Suggestion(concept.pk, "example", (source, target), (line.source, line.target), line.file)


def _part_of_speech(project: Project, source: str, target: str) -> str:
    """Only where the two languages do not disagree."""
    given = [(project.language(side), text) for side, text in zip(SIDES, (source, target), strict=True) if text]
    found = {language.sure_part_of_speech(text) for language, text in given} - {""}
    return found.pop() if len(found) == 1 else ""


def suggest(project: Project, concept_ids: Sequence[int]) -> list[Suggestion]:
    """In the order of the concepts."""
    if len(concept_ids) > MOST_CONCEPTS:
        raise InputError(
            f"The corpus is searched for at most {MOST_CONCEPTS:,} concepts at once. Narrow the selection."
        )
    found: list[Suggestion] = []
    for batch in batches(concept_ids):
        entries = load_entries(project, batch, lock=False)
        found += [
            s for pk in batch if pk in entries and entries[pk].concept.listed for s in suggestions_for(entries[pk])
        ]
    return found


def _apply(entry: Entry, suggestion: Suggestion) -> None:
    """It fills only what is still empty, since a colleague may have been quicker."""
    if suggestion.kind == "part_of_speech":
        set_fields(entry.concept, {"part_of_speech": entry.concept.part_of_speech or suggestion.texts[0]})
        return
    for side, about, text in zip(SIDES, suggestion.about, suggestion.texts, strict=True):
        row = listed_term(entry, side, about)
        if text and suggestion.kind == "translation" and not entry.rows(side):
            put_term(entry, side, text)
        elif text and suggestion.kind == "preferred" and listed_term(entry, side, text):
            prefer(entry, side, text)
        elif row and suggestion.kind == "example":
            set_fields(row, {"example": row.example or text.replace("\0", "")})
        elif row and suggestion.kind == "full_form" and is_short(row.term.text, row.term_type):
            set_fields(row, {"term_type": row.term_type or "abbreviation"})
    if suggestion.kind == "full_form":
        _add_full_forms(entry, suggestion.texts)


def _add_full_forms(entry: Entry, texts: tuple[str, str]) -> None:
    wanted = [
        (side, text) for side, text in zip(SIDES, texts, strict=True) if text and not listed_term(entry, side, text)
    ]
    count = len(entry.pairs)
    rows = [put_term(entry, side, text) for side, text in wanted]
    for row in rows:
        set_fields(row, {"term_type": "full form"})
    # The first was paired before its like was there.
    if len(rows) == 2 and len(entry.pairs) == count + 2:
        del entry.pairs[count]


def accept(project: Project, user: User, concept_ids: Sequence[int], keys: Collection[str]) -> int:
    """Store those of the concepts' suggestions that have these keys. Returns how many concepts changed."""
    chosen = defaultdict(list)
    for suggestion in suggest(project, concept_ids):
        if suggestion.key in keys:
            chosen[suggestion.concept].append(suggestion)

    def change(entry: Entry) -> None:
        for suggestion in chosen[entry.concept.pk]:
            _apply(entry, suggestion)

    return change_each(project, user, list(chosen), change)
