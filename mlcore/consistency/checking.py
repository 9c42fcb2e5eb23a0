"""Checking translated segments against a lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mlcore.consistency.expressions import Compounds, is_in_copied_name
from mlcore.consistency.glossary import Entries, Found, Glossary
from mlcore.consistency.glossary import Sense as Sense
from mlcore.consistency.loose import stands_loosely
from mlcore.consistency.matching import Hit, Tokens
from mlcore.consistency.misalignment import SegmentPairs
from mlcore.languages import Language
from mlcore.records import Segment, Span

USE, DEPRECATED, MISSING = "use", "deprecated", "missing"
MISALIGNED = "misaligned"
"""A translation is missing only because the target is another sentence, or stops short."""


class Observation(NamedTuple):
    kind: str
    """A use of a concept in both languages, a deprecated term, or a missing translation."""
    segment: int
    concept: int
    source_term: str
    target_term: str
    """A finding has the term at fault alone."""
    source_spans: list[Span]
    target_spans: list[Span]


def _spans(entries: Iterable[tuple[Sense, Hit]]) -> list[Span]:
    return [(hit.start, hit.end) for _, hit in entries]


def _by_term(entries: Iterable[tuple[Sense, Hit]]) -> dict[str, Entries]:
    grouped: dict[str, Entries] = {}
    for entry in entries:
        grouped.setdefault(entry[0].term, []).append(entry)
    return grouped


def _deprecated(side: Glossary, text: str, own: Found, other: Found) -> Iterator[tuple[int, str, list[Span]]]:
    """A term that is good in another concept, or merely a mistranslation, counts only opposite its own concept."""
    reported = set()
    for concept in sorted(side.with_deprecated.intersection(own), key=lambda concept: (concept not in other, concept)):
        faults = []
        for sense, hit in own[concept]:
            if not sense.deprecated or hit.nested or hit in reported or not side.is_surely(sense, hit, text):
                continue
            good_in = [
                each.concept for each in side.senses_of(hit, text) if not each.deprecated and each.concept != concept
            ]
            is_opposite = any(not each.mistranslation for each, _ in other.get(concept, ()))
            if (good_in or sense.mistranslation) and (not is_opposite or any(each in other for each in good_in)):
                continue
            if not (sense.mistranslation and any(not each.deprecated for each, _ in own[concept])):
                reported.add(hit)
                faults.append((sense, hit))
        for term, entries in _by_term(faults).items():
            yield concept, term, _spans(entries)


def _accepted(sense: Sense, given: Entries, language: Language) -> Entries:
    """Those of the concept's terms in the target that may stand for a source term."""
    if not sense.untranslatable:
        return given
    return [entry for entry in given if language.key(entry[0].term) == language.key(sense.term)]


class Checker:
    def __init__(self, source: Language, target: Language, sources: Iterable[Sense], targets: Iterable[Sense]) -> None:
        sources, targets = list(sources), list(targets)
        listed = {(sense.concept, target.key(sense.spelling)) for sense in targets}
        kept = [
            sense
            for sense in sources
            if sense.untranslatable and (sense.concept, target.key(sense.spelling)) not in listed
        ]
        self.source, self.target = Glossary(source, sources), Glossary(target, targets + kept)

    def check(
        self, segments: Sequence[Segment], source: Tokens, target: Tokens, first: int = 0
    ) -> Iterator[Observation]:
        """In the order of the segments, which are numbered from `first`."""
        source_hits = self.source.hits(source, [segment.source for segment in segments])
        target_hits = self.target.hits(target, [segment.target for segment in segments])
        pairs = SegmentPairs(segments, source, target, self.source.language, self.target.language)
        compounds = Compounds(self.source.language, source)

        def is_in_expression(concept: int, place: int, span: Span) -> bool:
            """A compound counts only if it never has the term's translation."""
            return is_in_copied_name(segments[place], span) or any(
                not any(self._has_loosely(self.target.usable[concept], segments[at].target) for at in places)
                for places in compounds.around(place, span)
            )

        for place, (segment, here, there) in enumerate(zip(segments, source_hits, target_hits, strict=True)):
            for each in self._observe(first + place, segment, here, there) if here or there else ():
                if each.kind != MISSING:
                    yield each
                elif not all(is_in_expression(each.concept, place, span) for span in each.source_spans):
                    yield each._replace(kind=MISALIGNED) if pairs.lacks_counterpart(place, each.source_spans) else each

    def _has_loosely(self, translations: Iterable[Sense], target: str) -> bool:
        return any(stands_loosely(self.target.language, sense, target) for sense in translations)

    def _observe(
        self, number: int, segment: Segment, source_hits: list[Hit], target_hits: list[Hit]
    ) -> Iterator[Observation]:
        sources = self.source.by_concept([hit for hit in source_hits if not hit.nested], segment.source)
        targets = self.target.by_concept(target_hits, segment.target)
        for concept, term, spans in _deprecated(self.source, segment.source, sources, targets):
            yield Observation(DEPRECATED, number, concept, term, "", spans, _spans(targets.get(concept, ())))
        for concept, term, spans in _deprecated(self.target, segment.target, targets, sources):
            yield Observation(DEPRECATED, number, concept, "", term, _spans(sources.get(concept, ())), spans)
        yield from self._translations(number, segment, sources, targets)

    def _translations(self, number: int, segment: Segment, sources: Found, targets: Found) -> Iterator[Observation]:
        untranslated, accounted_for, language = [], set(), self.target.language
        for concept, entries in sources.items():
            given = targets.get(concept, [])
            if any(not sense.deprecated for sense, _ in given):
                given = [entry for entry in given if not entry[0].mistranslation]
            for term, meant in _by_term(entry for entry in entries if not entry[0].mistranslation).items():
                sense = meant[0][0]
                accepted = _accepted(sense, given, language)
                for target_term, used in _by_term(accepted).items():
                    yield Observation(USE, number, concept, term, target_term, _spans(meant), _spans(used))
                # A deprecated term inside a longer one is neither a translation nor a finding of its own.
                if any(not (each.deprecated and hit.nested) for each, hit in accepted):
                    accounted_for.update(_spans(meant))
                elif expected := [sense] if sense.untranslatable else self.target.usable.get(concept):
                    if self._has_loosely(expected, segment.target):
                        accounted_for.update(_spans(meant))
                    else:
                        untranslated.append((concept, term, meant))
        # A homonym is translated if any of its concepts is, and is otherwise reported once.
        for concept, term, meant in untranslated:
            spans = [
                (hit.start, hit.end)
                for sense, hit in meant
                if (hit.start, hit.end) not in accounted_for and self.source.is_surely(sense, hit, segment.source)
            ]
            if spans:
                yield Observation(MISSING, number, concept, term, "", spans, [])
                accounted_for.update(spans)
