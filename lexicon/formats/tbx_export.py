"""TBX-Basic, versions 2 and 3."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

from lxml import etree

from lexicon.formats.concepts import implied_pairs, join_items
from lexicon.formats.records import ConceptRecord, TermRecord
from lexicon.formats.tbx import OWN_FILE, OWN_NOTE
from lexicon.formats.xml_stream import XML_LANG, Element
from mlcore.errors import InputError

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
XML_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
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


def write_tbx(
    version: Version, concepts: Iterable[ConceptRecord], stream: BinaryIO, source: str, target: str, title: str
) -> list[str]:
    remaining = (concept for concept in concepts if concept.source_terms or concept.target_terms)
    first = next(remaining, None)
    if first is None:
        raise InputError(
            "There is no concept to export, and a TBX file must hold at least one. Choose another format or filter."
        )
    entries = _Entries(version, source.replace("_", "-"), target.replace("_", "-"))
    with etree.xmlfile(stream, encoding="UTF-8") as xml:
        xml.write_declaration()
        if version.doctype:
            xml.write_doctype(version.doctype)
        with xml.element(version.root, {**version.attributes, "xml:lang": entries.source}):
            xml.write("\n", entries.header(title), pretty_print=True)
            with xml.element("text"), xml.element("body"):
                xml.write("\n")
                for concept in chain([first], remaining):
                    xml.write(entries.entry(concept), pretty_print=True)
    stream.write(b"\n")
    return [f"{loss}: {count:,}." for loss, count in entries.losses.items()]


class _Entries:
    def __init__(self, version: Version, source: str, target: str) -> None:
        self.version, self.source, self.target = version, source, target
        self.ids: set[str] = set()
        self.losses: Counter[str] = Counter()

    def header(self, title: str) -> Element:
        header = etree.Element(self.version.header)
        description = etree.SubElement(header, "fileDesc")
        if title:
            self.add(etree.SubElement(description, "titleStmt"), "title", title[:200])
        self.add(etree.SubElement(description, "sourceDesc"), "p", OWN_FILE)
        if self.version is V2:
            self.add(etree.SubElement(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", "XCSURI")
        return header

    def entry(self, concept: ConceptRecord) -> Element:
        entry = etree.Element(self.version.entry, id=self.xml_id(concept.id))
        self.add(entry, "descrip", concept.subject, "subjectField")
        self.add(entry, "descrip", concept.definition, "definition")
        self.add(
            entry, "note", f"{OWN_NOTE}note: {concept.note}" if concept.note.startswith(OWN_NOTE) else concept.note
        )
        if concept.id and entry.get("id") != concept.id:
            self.add(entry, "note", f"{OWN_NOTE}id: {concept.id}")
        if concept.pairs != implied_pairs(concept.source_terms, concept.target_terms):
            pairs = [
                join_items(
                    [
                        pair.source,
                        pair.target,
                        pair.origin,
                        "" if pair.frequency is None else str(pair.frequency),
                        *pair.labels,
                    ]
                )
                for pair in concept.pairs
            ]
            for pair in pairs or ["none"]:
                self.add(entry, "note", f"{OWN_NOTE}pair: {pair}")
        example = concept.example
        for language, terms in ((self.source, concept.source_terms), (self.target, concept.target_terms)):
            if terms:
                section = etree.SubElement(entry, self.version.language, {XML_LANG: language})
                for term in terms:
                    self.add_term(section, term, concept.part_of_speech, example)
                    example = ""
        return entry

    def add_term(self, section: Element, term: TermRecord, part_of_speech: str, example: str) -> None:
        holder = etree.SubElement(section, self.version.term)
        self.add(holder, "term", term.text)
        self.add(holder, "termNote", part_of_speech, "partOfSpeech")
        self.add(holder, "termNote", f"{term.status}Term-admn-sts", "administrativeStatus")
        self.add(holder, "descrip", example, "context")
        if term.inflections:
            self.add(holder, "note", f"{OWN_NOTE}inflections: {join_items(term.inflections)}")

    def add(self, parent: Element, name: str, text: str, category: str = "") -> None:
        if text:
            text, replaced = NOT_XML.subn(" ", text)
            if replaced:
                self.losses["Control characters, which XML cannot hold, written as spaces"] += replaced
            etree.SubElement(parent, name, {"type": category} if category else {}).text = text

    def xml_id(self, concept_id: str) -> str:
        """An id in XML is unique and cannot start with a digit."""
        found = concept_id if XML_ID.fullmatch(concept_id) else "c" + re.sub(r"[^A-Za-z0-9_.-]", "_", concept_id)
        while found in self.ids:
            found += f"_{len(self.ids)}"
        self.ids.add(found)
        return found
