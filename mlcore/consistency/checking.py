"""Checking translated segments against a term base."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mlcore.consistency.capitals import is_acronym
from mlcore.consistency.expressions import Compounds, is_copied
from mlcore.consistency.glossary import Entries, Found, Glossary, Sense
from mlcore.consistency.loose import stands_loosely
from mlcore.consistency.matching import Hit, Tokens
from mlcore.consistency.misalignment import SegmentPairs
from mlcore.consistency.pieces import Pieces
from mlcore.consistency.prose import masked
from mlcore.consistency.used import Sought, UsedWords
from mlcore.languages import Language
from mlcore.records import Segment, Span

USE, DEPRECATED, MISSING = "use", "deprecated", "missing"
ADMITTED = "admitted"
"""An admitted term stands where the concept has a preferred one."""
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
    """Where a translation is missing, the words that stand in its place, if they can be told."""


def _spans(entries: Iterable[tuple[Sense, Hit]]) -> list[Span]:
    return [(hit.start, hit.end) for _, hit in entries]


def _same_words(language: Language, text: str, spans: Iterable[Span | None]) -> list[Span]:
    """Of those found for each place of a term, the first, and those that are forms of the same words."""
    keys = {span: language.entry_key(text[slice(*span)]) for span in spans if span}
    kept: list[Span] = []
    for span in sorted(span for span, key in keys.items() if key == next(iter(keys.values()))):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept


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


def with_untranslated(target: Language, sources: Iterable[Sense], targets: Sequence[Sense]) -> list[Sense]:
    """The target's senses, and the source terms that are to stand there as they are."""
    kept = [sense for sense in sources if sense.untranslatable]
    listed = {(sense.concept, target.key(sense.spelling)) for sense in targets} if kept else set()
    added = (sense._replace(preferred=False) for sense in kept)
    return [*targets, *(sense for sense in added if (sense.concept, target.key(sense.spelling)) not in listed)]


class Checker:
    """A segment with no target is checked for deprecated source terms alone."""

    def __init__(self, source: Glossary, target: Glossary, *, demands_preferred: bool = False) -> None:
        """The target's senses come from `with_untranslated`."""
        self.source, self.target, self.demands_preferred = source, target, demands_preferred

    def check(
        self, segments: Sequence[Segment], source: Tokens, target: Tokens, first: int = 0
    ) -> Iterator[Observation]:
        """In the order of the segments, which are numbered from `first`."""
        segments = [Segment(masked(segment.source), masked(segment.target)) for segment in segments]
        texts = [segment.source for segment in segments], [segment.target for segment in segments]
        observed = list(self._observations(segments, texts, source, target))
        sought = [
            Sought(each.segment, span, self._expected(each))
            for each in observed
            if each.kind == MISSING
            for span in each.source_spans
        ]
        found: Iterator[Span | None] = iter(())
        if sought:
            words = UsedWords(
                Pieces(self.source.language, source, texts[0]), Pieces(self.target.language, target, texts[1])
            )
            for each in observed:
                if each.kind == USE:
                    words.listed[each.segment].append((each.source_spans, each.target_spans))
            found = words.find(sought)
        for each in observed:
            if each.kind == MISSING:
                spans = islice(found, len(each.source_spans))
                each = each._replace(target_spans=_same_words(self.target.language, texts[1][each.segment], spans))
            yield each._replace(segment=first + each.segment) if first else each

    def _expected(self, missing: Observation) -> str:
        usable = self.target.usable.get(missing.concept, ())
        return max(usable, key=lambda sense: sense.preferred).term if usable else missing.source_term

    def _observations(
        self, segments: Sequence[Segment], texts: tuple[list[str], list[str]], source: Tokens, target: Tokens
    ) -> Iterator[Observation]:
        source_hits, target_hits = self.source.hits(source, texts[0]), self.target.hits(target, texts[1])
        pairs = SegmentPairs(segments, source, target, self.source.language, self.target.language)
        compounds = Compounds(self.source.language, source)

        def is_in_expression(concept: int, place: int, span: Span) -> bool:
            """A compound counts only if it never has the term's translation."""
            return is_copied(segments[place], span) or any(
                not any(self._has_loosely(self.target.usable[concept], segments[at].target) for at in places)
                for places in compounds.around(place, span)
            )

        for place, (segment, here, there) in enumerate(zip(segments, source_hits, target_hits, strict=True)):
            for each in self._observe(place, segment, here, there) if here or there else ():
                if each.kind != MISSING:
                    yield each
                elif segment.target and not all(is_in_expression(each.concept, place, at) for at in each.source_spans):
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

    def _is_second_best(self, meant: Sense, used: Entries, segment: Segment, sources: Found, targets: Found) -> bool:
        """An abbreviation may translate an abbreviation, and any term may stand beside the preferred one."""
        sense, hit = used[0]
        if sense.status != ADMITTED or meant.untranslatable or (is_acronym(meant.term) and is_acronym(sense.term)):
            return False
        if any(each.preferred and each.concept in sources for each in self.target.senses_of(hit, segment.target)):
            return False
        preferred = [each for each in self.target.usable[sense.concept] if each.preferred]
        is_there = any(each.preferred for each, _ in targets[sense.concept])
        return bool(preferred) and not is_there and not all(hit.nested for _, hit in used)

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
                    if self.demands_preferred and self._is_second_best(sense, used, segment, sources, targets):
                        yield Observation(ADMITTED, number, concept, term, target_term, _spans(meant), _spans(used))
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
