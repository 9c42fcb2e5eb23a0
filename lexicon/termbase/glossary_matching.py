"""Telling which concept each entry of a glossary is, so that importing again makes no duplicates."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lexicon.database.batches import batches
from lexicon.formats.records import PairView, Report
from lexicon.models import ConceptPair, ConceptTerm, Project
from lexicon.models.concepts import MAX_IDENTIFIER_LENGTH
from lexicon.termbase.entries import SIDES
from lexicon.termbase.glossary_entries import texts_of
from mlcore.progress import Progress

DIGEST_LENGTH = 16
TermKey = tuple[str, str]


@dataclass(slots=True)
class Match:
    """A concept, stored or to be made, and the entries that go into it."""

    identifier: str
    concept_id: int | None
    records: list[PairView] = field(default_factory=list)


def _other_keys(record: PairView) -> set[TermKey]:
    """What tells an entry that has neither of the project's languages."""
    return {(language.code, term.text) for language in record.other_languages for term in language.terms}


class _Matcher:
    def __init__(self, project: Project, report: Report) -> None:
        self.project, self.report = project, report
        rows = project.concepts.values_list("pk", "identifier", "merged_into")
        self.merged_into = {pk: onward for pk, _, onward in rows if onward}
        self.stored = {identifier: pk for pk, identifier, _ in rows}
        self.keys: dict[int, set[TermKey]] = defaultdict(set)
        self.holding: dict[TermKey, list[int]] = defaultdict(list)
        terms = ConceptTerm.objects.filter(concept__project=project).order_by("removed", "concept")
        for concept_id, side, key in terms.values_list("concept", "term__side", "term__key").iterator():
            self.keys[concept_id].add((side, key))
            self.holding[side, key].append(concept_id)
        for concept_id, languages in project.concepts.filter(sort_key="").values_list("pk", "carried__other_languages"):
            self.keys[concept_id] |= {
                (each["code"], term["text"]) for each in languages or () for term in each["terms"]
            }
        self.attesting: dict[tuple[str, str], list[int]] = defaultdict(list)
        # Removed pairs too, or an entry would bring back as new what a reviewer deleted or corrected.
        pairs = ConceptPair.objects.filter(concept__project=project, mistranslation=False)
        for concept_id, source, target in pairs.order_by("removed", "concept").values_list(
            "concept", "source__key", "target__key"
        ):
            self.attesting[source, target].append(concept_id)
        self.matches: dict[int | str, Match] = {}

    def term_keys(self, record: PairView) -> set[TermKey]:
        return {
            (side, self.project.language(side).key(text))
            for side in SIDES
            for text in texts_of(getattr(record, f"{side}_terms"))
        } or _other_keys(record)

    def survivor(self, concept_id: int) -> int:
        while concept_id in self.merged_into:
            concept_id = self.merged_into[concept_id]
        return concept_id

    def row_of(self, identifier: str) -> int | None:
        return self.survivor(self.stored[identifier]) if identifier in self.stored else None

    def belongs_to_another(self, record: PairView) -> bool:
        """Two glossaries may both number their entries from 1, so an id alone does not make two concepts one."""
        if concept_id := self.row_of(record.id):
            known = self.keys[concept_id] | self.keys[self.stored[record.id]]
        elif record.id in self.matches:
            known = self.term_keys(self.matches[record.id].records[0])
        else:
            return False
        own = self.term_keys(record) | _other_keys(record)
        # Some tools export a file for each language, and only the ids join them.
        is_comparable = not known or not {language for language, _ in known}.isdisjoint(language for language, _ in own)
        return is_comparable and known.isdisjoint(own)

    def digest(self, record: PairView) -> str:
        content = json.dumps([sorted(self.term_keys(record)), record.definition, record.subject])
        return hashlib.sha256(content.encode()).hexdigest()[:DIGEST_LENGTH]

    def candidates(self, record: PairView) -> Iterator[int]:
        """Concepts with one of its pairs, then those with one of its terms where either awaits a translation."""
        for pair in record.pairs:
            yield from self.attesting.get(self.project.pair_key(pair.source, pair.target), ())
        keys = self.term_keys(record)
        is_awaiting = len({side for side, _ in keys}) == 1
        for concept_id in (self.survivor(pk) for key in sorted(keys) for pk in self.holding.get(key, ())):
            if is_awaiting or len({side for side, _ in self.keys[concept_id]}) == 1:
                yield concept_id

    def by_pair(self, record: PairView) -> int | None:
        """A stored concept that is this one, and that no entry with another meaning has taken."""
        for concept_id in self.candidates(record):
            first = self.matches[concept_id].records[0] if concept_id in self.matches else record
            if (first.definition, first.subject) == (record.definition, record.subject):
                return concept_id
        return None

    def identifier_for(self, record: PairView) -> str:
        """Made from the entry's content where need be, so that it is the same in every import."""
        if not record.id:
            return f"c{self.digest(record)}"
        if not self.belongs_to_another(record):
            return record.id
        identifier = f"{record.id[: MAX_IDENTIFIER_LENGTH - DIGEST_LENGTH - 1]}-{self.digest(record)}"
        self.report.note(f"The id “{record.id}” belongs to a concept with other terms, so its entry is {identifier}.")
        return identifier

    def place(self, record: PairView, identifier: str, concept_id: int | None) -> None:
        self.matches.setdefault(concept_id or identifier, Match(identifier, concept_id)).records.append(record)


def match_entries(project: Project, records: Sequence[PairView], report: Report, progress: Progress) -> list[Match]:
    matcher, unknown = _Matcher(project, report), []
    for number, batch in enumerate(batches(records)):
        progress("Comparing with the term base", number * len(batch) / len(records))
        for record in batch:
            identifier = matcher.identifier_for(record)
            if (concept_id := matcher.row_of(identifier)) or identifier == record.id:
                matcher.place(record, identifier, concept_id)
            else:
                unknown.append((record, identifier))
    # Last, so that these do not take a concept that another entry names.
    for record, identifier in unknown:
        matcher.place(record, identifier, matcher.by_pair(record))
    return list(matcher.matches.values())
