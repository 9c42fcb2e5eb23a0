"""Putting a glossary's entry into a concept. It adds and updates, never removes, and yields to people's work."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from lexicon.formats.glossaries.concepts import TEXT_FIELDS, edited
from lexicon.formats.glossaries.json_lexicon import plain
from lexicon.formats.records import ConceptRecord, Extra, LanguageRecord, TermRecord
from lexicon.models import Origin
from lexicon.termbase.differences import OTHER_FIELDS, Difference, field_name
from lexicon.termbase.entries import Entry
from lexicon.termbase.glossary_entries import texts_of
from lexicon.termbase.operations import add_proposed_definition
from lexicon.termbase.pairs import pair_up
from lexicon.termbase.records import record_of
from lexicon.termbase.rows import ADMITTED, DETAILS, PREFERRED, PairRow, TermRow
from lexicon.termbase.spellings import Spelling

EDIT, APPROVAL, MERGE = "A person chose otherwise.", "An approver chose otherwise.", "It comes from a merged concept."
Spellings = Mapping[str, Spelling]


def change_key(identifier: str, what: str = "", language: str = "", text: str = "") -> str:
    """Names a change in the preview. With the id alone it is a whole new concept."""
    what = {"proposed status": "term", "proposed definition": "definition"}.get(what, what)
    what = "definition" if what.endswith(" definition") else what
    return hashlib.sha256(repr((identifier, what, language, text)).encode()).hexdigest()[:12]


def _renewed(old: list[dict[str, Any]], given: Iterable[Extra], *, only_adds: bool) -> list[dict[str, Any]]:
    """A given field takes the place of those of its name."""
    taken = {extra["name"] for extra in old} if only_adds else ()
    new = [plain(extra) for extra in given if extra.name not in taken]
    names = {extra["name"] for extra in new}
    combined = [*new, *(extra for extra in old if extra["name"] not in names)]
    return old if len(combined) == len(old) and all(extra in old for extra in new) else combined


def _sides(ends: Sequence[Spelling]) -> list[tuple[Spelling, str]]:
    """Each term of a pair, with the language that it is paired into."""
    return [(ends[0], ends[1].language), (ends[1], ends[0].language)]


def _in_words(value: object) -> str:
    return "yes" if value is True else str(value or "")


class Intake:
    """The rules for one file. `toggled` has the keys of the changes whose ticks a person reversed."""

    def __init__(self, publisher: str, stated: Collection[str], toggled: Collection[str], user_id: int | None) -> None:
        self.publisher, self.stated, self.toggled, self.user_id = publisher, stated, toggled, user_id
        self.held: dict[Entry, dict[Difference, str]] = {}
        """What the file would change, and why it may not."""

    def allows(self, what: str, term: Spelling | str, before: object, after: object, objection: str = "") -> bool:
        """`term` may be a language, or empty. A change with an objection is not ticked; an approver's cannot be."""
        code, text = term if isinstance(term, Spelling) else (term, "")
        is_toggled = change_key(self.entry.concept.identifier, what, code, text) in self.toggled
        if objection and (objection == APPROVAL or not is_toggled):
            sides = (text, "") if code == self.entry.project.source else ("", text)
            self.held.setdefault(self.entry, {})[
                Difference(what, *sides, _in_words(before), _in_words(after), code)
            ] = objection
            return False
        return bool(objection) or not is_toggled

    def objection(self, is_edited: bool, is_set: bool = True, is_vouched: bool = False) -> str:
        return APPROVAL if is_vouched else EDIT if is_edited else MERGE if self.is_merged and is_set else ""

    def take(self, entry: Entry, record: ConceptRecord, *, is_merged: bool) -> None:
        self.entry, self.is_merged, languages = entry, is_merged, set(entry.languages())
        self.was_approved = any(row.approved for row in entry.rows())
        if entry.concept.deleted:
            if not self.allows("concept", "", "deleted", "restored", EDIT):
                return
            entry.concept.deleted = False
        self.part_of_speech = record.part_of_speech or entry.concept.part_of_speech
        if record.clashes:
            record = edited(record, record_of(entry, proposed=True))
        spellings = {language.code: self.take_language(language, record) for language in record.languages}
        for name in TEXT_FIELDS:
            self.take_field(name, "", getattr(record, name))
        self.take_extras("", record.extras)
        self.take_pairs(record, spellings)
        if languages and languages != {language.code for language in record.languages if language.terms}:
            known = set(entry.pairs)
            pair_up(entry, [row for row in entry.heads() if row.origin])
            for pair in set(entry.pairs) - known:
                pair.origin, pair.publisher, pair.edited = Origin.IMPORTED, self.publisher, False

    def take_field(self, field: str, code: str, text: str) -> None:
        entry, name = self.entry, f"{field}:{code}" if code else field
        if not text or text == (old := entry.field(name)):
            return
        objection = self.objection(name in entry.concept.edited_fields, bool(old))
        if not self.allows(field_name(field, code, entry.project.source), code, old, text, objection):
            return
        if field != "definition" or not (entry.waits and self.was_approved):
            entry.set_field(name, text)
        elif not any((p["language"], p["text"]) == (code, text) for p in entry.concept.proposed_definitions.values()):
            add_proposed_definition(entry, code, text, by=self.user_id)

    def take_extras(self, code: str, given: Collection[Extra]) -> None:
        if given and self.allows(OTHER_FIELDS, code, "", ""):
            name = f"extras:{code}" if code else "extras"
            self.entry.set_field(name, _renewed(self.entry.field(name), given, only_adds=self.is_merged))

    def spellings(self, code: str, texts: list[str]) -> Spellings:
        """A term that the concept has in another case or width, or has corrected, is that term."""
        entry, given = self.entry, [Spelling(code, text) for text in texts]
        others = {term.key: term for term in entry.terms if term.language == code and term not in given}
        found = {term.text: term if term in entry.terms else others.pop(term.key, term) for term in given}
        return {text: entry.written(term) if term in entry.terms else term for text, term in found.items()}

    def take_language(self, language: LanguageRecord, record: ConceptRecord) -> Spellings:
        code, own = language.code, self.spellings(language.code, texts_of(language.terms))
        ends = ((end, p.origin) for p in record.pairs for end in zip(p.languages, (p.source, p.target), strict=True))
        foreign = {text for (each, text), origin in ends if each == code and origin == Origin.IMPORTED}
        preferred = {own[term.text] for term in language.terms if term.status == PREFERRED}
        # The preferred terms come first, since the others' statuses depend on whether they were taken.
        had_preferred = any(row.status == PREFERRED for row in self.entry.heads(code))
        for term in sorted(language.terms, key=lambda term: had_preferred and term.status != PREFERRED):
            self.take_term(term, own, preferred, is_foreign=term.text in foreign)
        self.take_field("definition", code, language.definition)
        self.take_extras(code, language.extras)
        return own

    def status_for(self, given: TermRecord, head: Spelling, preferred: Collection[Spelling], is_foreign: bool) -> str:
        entry, row = self.entry, self.entry.terms.get(head)
        leaders = [each for each in entry.heads(head.language) if each.status == PREFERRED and each is not row]
        if head.language not in self.stated:  # then its first term is the preferred one, unless another is already
            if row and (row.is_fixed or not is_foreign or row.status == PREFERRED):
                return row.status
            return ADMITTED if any(each.is_fixed or each.is_chosen(entry.pairs) for each in leaders) else PREFERRED
        if row and row.status == PREFERRED and given.status == ADMITTED and not leaders:
            return PREFERRED if preferred or row.is_fixed or not is_foreign or row.is_chosen(entry.pairs) else ADMITTED
        return given.status

    def make_way(self, head: Spelling, preferred: Collection[Spelling], is_proposed: bool) -> bool:
        """For a newly preferred term. False if the one that is preferred now has to stay so."""
        entry = self.entry
        rivals = [row for row in entry.heads(head.language) if row.status == PREFERRED and row.term not in preferred]
        rivals = [row for row in rivals if row.term != head and row.approved != is_proposed]
        for row in rivals:
            objection = self.objection(row.edited or row.is_chosen(entry.pairs), is_vouched=row.vouched)
            if not self.allows("term", row.term, PREFERRED, ADMITTED, objection):
                return False
        for row in rivals:
            row.status = ADMITTED
        return True

    def take_term(self, given: TermRecord, own: Spellings, preferred: Collection[Spelling], is_foreign: bool) -> None:
        """A term of our own export that nobody changed in the file stays free to follow the judgments."""
        entry, head = self.entry, own[given.text]
        row, status = entry.terms.get(head), self.status_for(given, head, preferred, is_foreign)
        before = "" if not row else "removed" if row.removed else row.proposed_status or row.status
        if row and not row.removed and row.base and not given.inflections and before == status:
            self.take_details(row, given)
            return
        objection = self.objection(row.edited, is_vouched=row.vouched) if row else ""
        is_proposed = given.proposed or entry.waits
        if before == status or self.allows("term", head, before, status, objection):
            if status == PREFERRED != before and not self.make_way(head, preferred, is_proposed):
                status = ADMITTED if before in ("", "removed") else before
            if row and row.approved and not row.removed and is_proposed and before != status:
                row.proposed_status, row.origin = "" if status == row.status else status, row.origin or Origin.IMPORTED
            elif before != status or (is_foreign and row and not row.is_fixed):
                row = row or entry.add_term(head, approved=not is_proposed)
                row.approved &= not (row.removed and is_proposed)
                row.status, row.base, row.origin, row.removed, row.moved_to = status, None, Origin.IMPORTED, False, None
        if row and not row.removed:
            self.take_inflections(row, [own[text] for text in given.inflections if own[text] != head])
            self.take_details(row, given)

    def take_inflections(self, head: TermRow, forms: Iterable[Spelling]) -> None:
        for form in forms:
            row = self.entry.terms.get(form)
            if row and (row.edited or row.vouched or (row.base == head.term and not head.is_fixed)):
                continue
            if not head.base and (row is None or row.approved == head.approved) and self.allows("term", form, "", ""):
                row = row or self.entry.add_term(form, approved=head.approved)
                row.status, row.base, row.origin = head.status, head.term, Origin.IMPORTED
                head.origin = head.origin if head.is_fixed else Origin.IMPORTED

    def take_details(self, row: TermRow, given: TermRecord) -> None:
        for name in DETAILS:
            value, old = getattr(given, name), getattr(row, name)
            # TBX and MultiTerm repeat the concept's part of speech on every term.
            if value and value != (old or (name == "part_of_speech" and self.part_of_speech)):
                is_guarded = name == "do_not_translate" and (row.vouched or (self.entry.waits and row.approved))
                objection = self.objection(name in row.edited_fields, bool(old), is_guarded)
                if self.allows(name.replace("_", " "), row.term, old, value, objection):
                    setattr(row, name, value)
        if given.extras and self.allows(OTHER_FIELDS, row.term, "", ""):
            row.extras = _renewed(row.extras, given.extras, only_adds=self.is_merged)

    def take_pairs(self, record: ConceptRecord, spellings: Mapping[str, Spellings]) -> None:
        entry = self.entry
        attested = {pair.ends for pair in entry.pairs if not pair.mistranslation}
        imported = {pair.ends for pair in entry.pairs if pair.origin == Origin.IMPORTED}
        paired = {end for pair in entry.pairs if pair.is_sound for end in _sides(pair.ends)}
        for pair in record.pairs:
            ends = spellings[pair.languages[0]][pair.source], spellings[pair.languages[1]][pair.target]
            known = imported if pair.origin == Origin.IMPORTED else attested
            # Most formats pair every term with every other, which says nothing new of two that have their pairs.
            if pair.origin == Origin.IMPORTED and ends not in attested and paired.issuperset(_sides(ends)):
                continue
            if ends not in known and all(term in entry.terms and not entry.terms[term].removed for term in ends):
                known.add(ends)
                values: dict[str, Any] = {"frequency": pair.frequency, "labels": list(pair.labels)}
                entry.pairs.append(PairRow(*ends, pair.origin, publisher=self.publisher, **values))
