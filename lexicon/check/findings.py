"""A finding as people and programs are told it. Reports, `check`, `lint` and the API all come through here."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from lexicon.check.term_list import ConceptNames, TermList
from lexicon.formats.records import Message
from mlcore.consistency.batches import tokenized_batches
from mlcore.consistency.checking import ADMITTED, DEPRECATED, MISALIGNED, MISSING, USE, Observation
from mlcore.consistency.prose import without_access_key
from mlcore.consistency.replacements import Edit, edited, suggested
from mlcore.languages import get_language
from mlcore.records import Segment, Span

TITLES = {
    MISSING: "Glossary term not used",
    DEPRECATED: "Deprecated term used",
    ADMITTED: "Preferred term not used",
    MISALIGNED: "Translation may be incomplete",
}
COUNTED = (DEPRECATED, MISSING, ADMITTED)
OPEN, REPLACED, ACCEPTED, DISMISSED = "open", "replaced", "accepted", "dismissed"
"""A finding's states. An accepted one has words that were admitted to the term base since the check."""
ANSWERED = {REPLACED: "Replaced", ACCEPTED: "Admitted", DISMISSED: "Dismissed"}
COLUMNS = ("kind", "file", "unit", "term", "expected", "source", "target", "concept", "id", "rule", "used", "language")


class Fingerprints(NamedTuple):
    """They name terms and text, so what is said of a finding holds in any file, and outlives merges and rebuilds."""

    id: str
    """That term in that pair of sentences."""
    rule: str
    """Every finding of that kind about that term."""
    group: str
    """Those of the rule in which the same words were used, in any inflection."""


class Finding(NamedTuple):
    """Its first fields are the COLUMNS."""

    kind: str
    file: str
    unit: str
    term: str
    """A deprecated term itself, and otherwise the source term."""
    expected: str
    source: str
    target: str
    concept: str
    id: str
    rule: str
    used: str
    """The words at fault as they are written, if they can be told."""
    language: str
    """That of the text at fault."""
    group: str
    line: int
    source_spans: list[Span]
    target_spans: list[Span]
    in_source: bool
    untranslatable: bool
    state: str = OPEN
    replacements: Mapping[str, list[Edit]] = MappingProxyType({})
    """What people have replaced in its sentence, by the id of each finding."""

    @property
    def title(self) -> str:
        return TITLES[self.kind]

    @property
    def message(self) -> str:
        if self.kind == DEPRECATED:
            return f"“{self.used}” is deprecated." + (f" Use “{self.expected}”." if self.expected else "")
        if self.kind == MISALIGNED:
            return f"The translation seems to lack the part with “{self.term}” (“{self.expected}”)."
        if self.untranslatable:
            return f"“{self.term}” is not to be translated" + (f", but became “{self.used}”." if self.used else ".")
        if self.used:
            return f"“{self.term}” is translated as “{self.used}”. Use “{self.expected}”."
        return f"“{self.term}” is not translated as “{self.expected}”."

    @property
    def replacement(self) -> str:
        """For the words used. It is a guess, which a person may have to inflect."""
        return self.replacing(self.used) if self.used and self.expected else ""

    def replacing(self, words: str) -> str:
        return suggested(get_language(self.language), words, self.expected)

    @property
    def edits(self) -> list[Edit]:
        return sorted({edit for edits in self.replacements.values() for edit in edits})

    @property
    def mended(self) -> str:
        return edited(self.target, self.edits)

    @property
    def suggestion(self) -> str:
        """The mended translation, with a guess for these words unless they are replaced already."""
        spans, edits = self.target_spans if self.expected and not self.in_source else [], self.edits
        guesses = [Edit(start, end, self.replacing(self.target[start:end])) for start, end in spans]
        return edited(self.target, [*edits, *(each for each in guesses if not each.touches(e[:2] for e in edits))])

    @property
    def row(self) -> tuple[Any, ...]:
        return self[: len(COLUMNS)]

    def as_json(self) -> dict[str, Any]:
        more = ("line", "message", "replacement", "source_spans", "target_spans")
        return {name: getattr(self, name) for name in (*COLUMNS, *more)}


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _is_in_source(observed: Observation) -> bool:
    return observed.kind == DEPRECATED and bool(observed.source_term)


def words_used(observed: Observation, text: Message) -> list[str]:
    written, spans = (
        (text.source, observed.source_spans) if _is_in_source(observed) else (text.target, observed.target_spans)
    )
    return [written[start:end] for start, end in spans]


def group_of(rule: str, language: str, words: str) -> str:
    return _digest(rule, get_language(language).entry_key(without_access_key(words)))


def fingerprints(observed: Observation, text: Message) -> Fingerprints:
    kind = MISSING if observed.kind == MISALIGNED else observed.kind  # the same finding, whatever text surrounds it
    source, target = get_language(text.source_language), get_language(text.language or text.source_language)
    rule = _digest(kind, source.key(observed.source_term), target.key(observed.target_term))
    words = "" if kind == DEPRECATED else "".join(words_used(observed, text)[:1])
    one = _digest(rule, " ".join(text.source.split()), " ".join(text.target.split()))
    return Fingerprints(one, rule, group_of(rule, target.code, words) if kind == observed.kind else _digest(rule))


def finding_of(observed: Observation, text: Message, names: ConceptNames, prints: Fingerprints) -> Finding:
    in_source, term = _is_in_source(observed), observed.source_term or observed.target_term
    untranslatable = observed.kind != DEPRECATED and term in names.untranslatable
    expected = term if untranslatable else names.source if in_source else names.target
    return Finding(
        observed.kind, text.file, text.unit, term, "" if observed.kind == DEPRECATED and expected == term else expected,
        text.source, text.target, names.identifier, prints.id, prints.rule, "".join(words_used(observed, text)[:1]),
        text.source_language if in_source else text.language, prints.group, text.line, observed.source_spans,
        observed.target_spans, in_source, untranslatable,
    )  # fmt: skip


def segments_of(texts: Iterable[Message]) -> Iterator[Segment]:
    return (Segment(text.source, text.target) for text in texts)


def check_texts(
    terms: TermList, texts: list[Message], *, demands_preferred: bool = False
) -> Iterator[tuple[int, Finding]]:
    """The findings, each with its text's place. All the texts are in the same two languages, or the same one."""
    source, target = texts[0].source_language, texts[0].language
    checker, done = terms.checker(source, target, demands_preferred=demands_preferred), 0
    for batch in tokenized_batches(segments_of(texts), checker.source.language, checker.target.language):
        for each in checker.check(*batch, done):
            if each.kind != USE:
                text, names = texts[each.segment], terms.names(each.concept, source, target)
                yield each.segment, finding_of(each, text, names, fingerprints(each, text))
        done += len(batch.segments)
