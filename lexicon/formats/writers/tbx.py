"""The lexicon as TBX, in the older and the current edition of the standard. It is TBX-Basic unless imports add more."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, BinaryIO
from urllib.parse import quote

from lxml import etree

from lexicon.formats.glossaries.categories import PICKLISTS, TBX_NAMES
from lexicon.formats.glossaries.concepts import (
    RARE_FLAGS,
    TERM_FLAGS,
    has_terms,
    implied_pairs,
    join_items,
    languages_of,
    own_part,
    split_items,
)
from lexicon.formats.glossaries.tbx import BASIC_ELEMENTS, OWN_FILE, OWN_LABELS, OWN_NOTE
from lexicon.formats.language_codes import normalize_tag
from lexicon.formats.records import ConceptRecord, Extra, PairRecord, PairView, TermRecord
from lexicon.formats.writers.outline import Outline
from lexicon.formats.xml_stream import XML_LANG, Element
from mlcore.errors import InputError

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
XML_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
XML_LANGUAGE = re.compile(r"[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*")
XML_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?", re.ASCII)
OWN_STARTS = tuple(OWN_NOTE + label for label in OWN_LABELS)
SUPERSEDED = "supersededTerm-admn-sts"
PICKLIST_NAMES = {TBX_NAMES[field][1] for field in PICKLISTS}
GROUPS = {"descrip": ("descripGrp", ("admin",)), "transac": ("transacGrp", ("transacNote", "date"))}
"""What TBX-Basic lets an element be grouped with."""
STANDING_ALONE = {"descripNote": "descrip", "adminNote": "admin", "transacNote": "admin", "date": "admin"}
V3_NAMESPACE = "urn:iso:std:iso:30042:ed-2"


@dataclass(frozen=True)
class Version:
    root: str
    attributes: dict[str, str]
    header: str
    entry: str
    language: str
    term: str
    doctype: str = ""


V2 = Version(
    "martif", {"type": "TBX-Basic"}, "martifHeader", "termEntry", "langSet", "tig",
    '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">',
)  # fmt: skip
V3 = Version(
    "tbx",
    {"xmlns": V3_NAMESPACE, "type": "TBX-Basic", "style": "dca"},
    "tbxHeader",
    "conceptEntry",
    "langSec",
    "termSec",
)


def write_tbx(version: Version, concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    entries = _Entries(version, outline)
    # The header names the dialect, and a link needs the entry that it points at, so both wait for the last entry.
    with tempfile.TemporaryFile() as body:
        linking = []
        for entry in map(entries.entry, filter(has_terms, outline.views(concepts))):
            if entry.xpath("boolean(.//*[@target][not(self::xref)])"):
                linking.append((body.tell(), entry))
            else:
                body.write(_serialized(entry))
        if not entries.ids:
            raise InputError(
                "There is no concept to export, and a TBX file must hold at least one. Choose another format or filter."
            )
        body.seek(0)
        opening, closing = entries.frame().split(b"<body/>")
        stream.write(opening + b"<body>\n")
        for offset, entry in linking:
            stream.write(body.read(offset - body.tell()) + _serialized(entries.without_dead_links(entry)))
        shutil.copyfileobj(body, stream)
    stream.write(b"</body>" + closing)
    return [f"{loss}: {count:,}." for loss, count in entries.losses.items()]


def _serialized(element: Element) -> bytes:
    return etree.tostring(element, encoding="UTF-8", xml_declaration=False, pretty_print=True)


def _own_note(label: str, text: str) -> Extra:
    return Extra("note", f"{OWN_NOTE}{label}: {text}", "note")


def _pair_in_words(pair: PairRecord) -> str:
    count = "" if pair.frequency is None else str(pair.frequency)
    return join_items([*pair.languages, pair.source, pair.target, pair.origin, count, *pair.labels])


def _in_plain_words(extra: Extra) -> Extra | None:
    """One of our own notes as an ordinary note, if it tells a translator something."""
    if extra.element != "note" or not extra.value.startswith(OWN_STARTS):
        return extra
    label, _, text = extra.value.removeprefix(OWN_NOTE).partition(": ")
    words = {
        "note": text,
        "field": ": ".join(split_items(text)),
        "flags": ", ".join(split_items(text)).capitalize(),
        "example": text and f"Example: {text}",
    }
    return replace(extra, value=words[label]) if words.get(label) else None


def _tbx_word(field: str, value: str) -> str:
    if field == "status":
        return f"{value}Term-admn-sts"
    return value.replace(" form", "Form") if field == "term_type" else value


def _as_written(extra: Extra) -> Extra:
    """A spreadsheet's column, or a word that TBX's list lacks, can only be a note."""
    if not extra.element or (extra.name in PICKLIST_NAMES and extra.value != SUPERSEDED and not extra.parts):
        return _own_note("field", join_items([extra.name, extra.value]))
    return _own_note("note", extra.value) if extra.element == "note" and extra.value.startswith(OWN_STARTS) else extra


def _fields(extras: Sequence[Extra], **values: str) -> Iterator[Extra]:
    """Our fields and the imported ones. One that was read into ours stands for it, in the form that it came in."""
    given = {extra.gives for extra in extras if extra.gives not in PICKLISTS or _as_written(extra) is extra}
    for field, value in values.items():
        if value and field not in given:
            element, name = TBX_NAMES[field]
            ours = Extra(name, _tbx_word(field, value), element)
            yield ours if field in PICKLISTS else _as_written(ours)
    yield from map(_as_written, extras)


def _language_code(code: str) -> str:
    if XML_LANGUAGE.fullmatch(code := code.replace("_", "-")):
        return code
    try:
        return normalize_tag(code)
    except InputError:
        return "und"


def _is_date(text: str) -> bool:
    try:
        return bool(XML_DATE.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


class _Entries:
    def __init__(self, version: Version, outline: Outline) -> None:
        self.version, self.outline = version, outline
        self.ids: set[str] = set()
        self.losses: Counter[str] = Counter()
        self.is_basic = True

    def frame(self) -> bytes:
        """The file with an empty body. Version 3 has no name for a dialect that admits any category."""
        version, is_wider = self.version, self.version is V2 and not self.is_basic
        attributes: Any = version.attributes | {XML_LANG: _language_code(self.outline.languages[0])}
        root = etree.Element(version.root, attributes | ({"type": "TBX"} if is_wider else {}))
        header = etree.SubElement(root, version.header)
        description = etree.SubElement(header, "fileDesc")
        if title := self.outline.title:
            self.add(etree.SubElement(description, "titleStmt"), "title", title[:200])
        self.add(etree.SubElement(description, "sourceDesc"), "p", "Term base" if self.outline.plain else OWN_FILE)
        if version is V2 and not is_wider:
            self.add(etree.SubElement(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", "XCSURI")
        etree.SubElement(etree.SubElement(root, "text"), "body")
        doctype = version.doctype.replace("Basic", "") if is_wider else version.doctype
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True, doctype=doctype or None, pretty_print=True)

    def entry(self, concept: PairView) -> Element:
        concept = own_part(concept)
        entry = etree.Element(self.version.entry, id=self.xml_id(concept.id))
        fields = list(
            _fields(concept.extras, subject=concept.subject, definition=concept.definition, note=concept.note)
        )
        if concept.id and entry.get("id") != concept.id:
            fields.append(_own_note("id", concept.id))
        if concept.pairs != implied_pairs(concept.source_terms, concept.target_terms):
            fields += [_own_note("pair", pair) for pair in list(map(_pair_in_words, concept.pairs)) or ["none"]]
        fields += [_own_note("other pair", _pair_in_words(pair)) for pair in concept.other_pairs]
        ours = concept.source_terms + concept.target_terms
        example = "" if any(extra.gives == "example" for extra in concept.extras) else concept.example
        has_one = [bool(term.example) for term in ours]
        # On the first term alone, an example is read as the concept's unless a note says what that is.
        is_unclear = (example and (not ours or ours[0].extras or any(has_one))) or (sum(has_one) == 1 and has_one[0])
        if is_unclear:
            fields, example = [*fields, _own_note("example", example)], ""
        self.add_fields(entry, fields)
        for language in languages_of(concept, *self.outline.pair):
            part_of_speech = concept.part_of_speech if language.code in self.outline.languages else ""
            if language.terms:
                section = etree.SubElement(entry, self.version.language, {XML_LANG: _language_code(language.code)})
                self.add_fields(section, _fields(language.extras, definition=language.definition))
                for term in language.terms:
                    self.add_term(section, term, part_of_speech, example)
                    example = ""
        return entry

    def add_term(self, section: Element, term: TermRecord, part_of_speech: str, example: str) -> None:
        holder = etree.SubElement(section, self.version.term)
        self.add(holder, "term", term.text)
        values = {"part_of_speech": term.part_of_speech or part_of_speech, "status": term.status}
        values |= {name: getattr(term, name) for name in ("term_type", "gender", "reference", "usage_note")}
        fields = list(_fields(term.extras, **values, example=term.example or example))
        if flags := [name.replace("_", " ") for name in (*TERM_FLAGS, *RARE_FLAGS) if getattr(term, name)]:
            fields.append(_own_note("flags", join_items(flags)))
        if term.inflections:
            fields.append(_own_note("inflections", join_items(term.inflections)))
        self.add_fields(holder, fields)

    def add_fields(self, holder: Element, fields: Iterable[Extra]) -> None:
        """In an order and grouping that every dialect allows. What cannot be in a field's group follows it."""
        placed = []
        for extra in filter(None, map(_in_plain_words, fields)) if self.outline.plain else fields:
            grouped = GROUPS.get(extra.element, ("", ()))[1]
            placed.append(replace(extra, parts=tuple(p for p in extra.parts if p.element in grouped)))
            placed += [part for part in extra.parts if part.element not in grouped]
        for extra in sorted(placed, key=lambda extra: extra.element != "termNote"):
            element = STANDING_ALONE.get(extra.element, extra.element)
            if element == "termNote" and holder.tag != self.version.term:
                element = "descrip"
            is_group = extra.parts or element == "transac"
            parent = etree.SubElement(holder, GROUPS[element][0]) if is_group else holder
            self.add_field(parent, element, extra)
            for part in extra.parts:
                is_bad_date = part.element == "date" and not _is_date(part.value)
                self.add_field(parent, "transacNote" if is_bad_date else part.element, part)

    def add_field(self, parent: Element, element: str, extra: Extra) -> None:
        self.is_basic &= BASIC_ELEMENTS.get(extra.name) == element
        added = self.add(parent, element, extra.value, "" if element in ("note", "date") else extra.name)
        if element == "xref":
            added.set("target", quote(extra.target, safe="%/:?#&=@+,;~!$'()*", errors="replace"))
        elif extra.target and element not in ("note", "date"):
            added.set("target", NOT_XML.sub(" ", extra.target))

    def add(self, parent: Element, name: str, text: str, category: str = "") -> Element:
        text, replaced = NOT_XML.subn(" ", text)
        if replaced:
            self.losses["Control characters, which XML cannot hold, written as spaces"] += replaced
        added = etree.SubElement(parent, name, {"type": NOT_XML.sub(" ", category)} if category else {})
        added.text = text
        return added

    def without_dead_links(self, entry: Element) -> Element:
        for element in entry.iter():
            if element.tag != "xref" and element.get("target", entry.get("id")) not in self.ids:
                del element.attrib["target"]
                self.losses["Links to something that is not an entry of this file, written as their text"] += 1
        return entry

    def xml_id(self, concept_id: str) -> str:
        """An id in XML is unique and cannot start with a digit."""
        found = concept_id if XML_ID.fullmatch(concept_id) else "c" + re.sub(r"[^A-Za-z0-9_.-]", "_", concept_id)
        while found in self.ids:
            found += f"_{len(self.ids)}"
        self.ids.add(found)
        return found
