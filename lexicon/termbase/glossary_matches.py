"""Telling which concept each entry of a glossary is, so that no import makes a duplicate."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q

from lexicon.formats.records import ConceptRecord, Report
from lexicon.models import ConceptChange
from lexicon.models.concepts import MAX_IDENTIFIER_LENGTH
from lexicon.termbase.drafts import Draft, holding
from lexicon.termbase.entries import Entry
from lexicon.termbase.glossary_entries import texts_of
from lexicon.termbase.rows import DEPRECATED, PairRow
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.undo import MERGES

DIGEST_LENGTH = 16
Identity = tuple[str, str]


class Match(NamedTuple):
    entry: Entry
    is_merged: bool
    """The concept is that of another entry too, as after a merge, so this entry only adds to it."""


def _terms(record: ConceptRecord) -> list[Spelling]:
    return [Spelling(language.code, text) for language in record.languages for text in texts_of(language.terms)]


def _leading_terms(record: ConceptRecord, source: str) -> list[Spelling]:
    """Those that it is looked up by."""
    return [Spelling(source, text) for text in texts_of(record.terms(source))] or _terms(record)


def _identities(record: ConceptRecord) -> set[Identity]:
    return {term.identity for term in _terms(record)}


def _codes(terms: set[Identity]) -> set[str]:
    return {code for code, _ in terms}


class Matcher:
    """For one file, whose batches may each have their own draft."""

    def __init__(self, records: Sequence[ConceptRecord], report: Report) -> None:
        self.report = report
        self.claims = {record.id: record for record in reversed(records) if record.id}
        """By a concept's id, the first entry that went into it, or that names it."""

    def load(self, draft: Draft, records: Sequence[ConceptRecord]) -> None:
        self.draft, self.digests = draft, {id(record): self.digest(record) for record in records}
        names = {name for record in records for name in (record.id, self.made_identifier(record))}
        terms = {term for record in records for term in _leading_terms(record, draft.project.source)}
        draft.load(Q(identifier__in=names))
        draft.load(holding(draft.project, terms))
        self.named = {entry.concept.identifier: entry for entry in draft.entries}
        gone = [entry.concept.pk for name in names if (entry := self.named.get(name)) and entry.concept.merged_into_id]
        merges = ConceptChange.objects.filter(concept__in=gone, change_set__action__in=MERGES)
        self.merged = set(merges.values_list("concept", flat=True))

    @staticmethod
    def digest(record: ConceptRecord) -> str:
        content = json.dumps([sorted(_identities(record)), record.definition, record.subject])
        return hashlib.sha256(content.encode()).hexdigest()[:DIGEST_LENGTH]

    def made_identifier(self, record: ConceptRecord) -> str:
        """From the entry's content, so that it is the same in every import."""
        start = f"{record.id[: MAX_IDENTIFIER_LENGTH - DIGEST_LENGTH - 1]}-" if record.id else "c"
        return start + self.digests[id(record)]

    def home(self, entry: Entry) -> Entry:
        return self.draft.survivor(onward) if (onward := entry.concept.merged_into_id) else entry

    def identifier(self, record: ConceptRecord) -> str:
        """Two glossaries may both number their entries from 1, so an id alone does not make two concepts one."""
        if not record.id:
            return self.made_identifier(record)
        if not (named := self.named.get(record.id)):
            return record.id
        known = {term.identity for entry in (named, self.home(named)) for term in entry.terms}
        own = _identities(record)
        # Some tools export a file for each language, and only the ids join them.
        if known & own or _codes(known).isdisjoint(_codes(own)):
            return record.id
        name = self.made_identifier(record)
        self.report.note(f"The id “{record.id}” belongs to a concept with other terms, so its entry is {name}.")
        return name

    def is_free(self, entry: Entry, record: ConceptRecord) -> bool:
        """A file tells two meanings of a pair apart by their ids, or by their definitions and subjects."""
        concept = entry.concept
        first = self.claims.get(concept.identifier, record)
        if first is not record and _identities(first) & _identities(record):
            return not record.id and (first.definition, first.subject) == (record.definition, record.subject)
        is_from_a_file = "definition" not in concept.edited_fields and not any(p.is_judged for p in entry.pairs)
        return not (
            record.id and is_from_a_file and record.definition and concept.definition not in ("", record.definition)
        )

    def alike(self, record: ConceptRecord) -> Iterator[tuple[tuple[bool, ...], Entry]]:
        """Concepts that have one of its pairs, or its term and no rival translation, each with its rank.

        Removed terms count, or an entry would bring back as new what a reviewer deleted or corrected.
        """
        own = _identities(record)
        banned = {
            Spelling(e.code, t.text).identity for e in record.languages for t in e.terms if t.status == DEPRECATED
        }
        leading = _leading_terms(record, self.draft.project.source)
        for entry in dict.fromkeys(each for term in leading for each in self.draft.holders(term)):
            rows = [row for row in entry.terms.values() if row.term.identity in own]
            is_attested = any(p.target and not p.mistranslation and own.issuperset(p.identity) for p in entry.pairs)
            shared = {r.language for r in rows if r.status != DEPRECATED or r.term.identity in banned}
            is_awaiting = len(shared) == 1 and _codes(own).intersection(entry.languages()) <= shared
            if is_attested or len(shared) > 1 or (is_awaiting and (entry.is_listed or len(_codes(own)) == 1)):
                is_other_meaning = entry.concept.definition not in ("", record.definition)
                is_gone = not entry.is_listed or any(row.removed for row in rows)
                yield (is_awaiting and not is_attested, is_gone, not is_attested, is_other_meaning), entry

    def match(self, record: ConceptRecord) -> Match:
        name = self.identifier(record)
        named = self.named.get(name)
        entry = named and self.home(named)
        if not (entry and entry.terms):
            found = (each for each in self.alike(record) if self.is_free(each[1], record))
            entry = min(found, key=lambda each: each[0], default=(None, entry))[1]
            if entry and not named and record.id:  # its id finds the concept from now on
                self.named[name] = self.draft.create(identifier=name, merged_into_id=entry.concept.pk)
        if not entry:
            entry = self.named[name] = self.draft.create(identifier=name)
        first = self.claims.setdefault(entry.concept.identifier, record)
        is_merged = bool(named and named.concept.pk in self.merged and named is not entry)
        return Match(entry, is_merged or (first.id != record.id and not _identities(first) & _identities(record)))

    def owns(self, entry: Entry, pair: PairRow) -> bool:
        """Whether the concept has the pair, which no other may then get unless the file gives it to both."""
        first = self.claims.get(entry.concept.identifier)
        has_it = entry.is_listed and any(each.identity == pair.identity and each.is_sound for each in entry.pairs)
        return has_it and not (first and _identities(first).issuperset(pair.identity))
