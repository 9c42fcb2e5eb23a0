"""The term base as MultiTerm XML, which Trados and memoQ import."""

from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from lxml import etree

from lexicon.formats.glossaries.concepts import RARE_FLAGS, TERM_FLAGS
from lexicon.formats.language_codes import language_name
from lexicon.formats.records import ConceptRecord, Extra
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.tbx import NOT_XML
from lexicon.formats.xml_stream import Element

CONCEPT_NAMES = {"subject": "Subject", "definition": "Definition", "note": "Note", "example": "Context"}
TERM_NAMES = {
    "status": "Status",
    "term_type": "Term type",
    "gender": "Gender",
    "usage_note": "Note",
    "reference": "Source",
    "example": "Context",
    **{name: name.replace("_", " ").capitalize() for name in (*TERM_FLAGS, *RARE_FLAGS)},
}
LARGEST_NUMBER = 10**9


def _add(parent: Element, name: str, text: str, **attributes: str) -> None:
    etree.SubElement(parent, name, {key: NOT_XML.sub(" ", v) for key, v in attributes.items()}).text = (
        NOT_XML.sub(" ", text) or None
    )


def _describe(group: Element, fields: Mapping[str, str | bool], extras: Sequence[Extra]) -> None:
    """An imported field that was read into one of ours is written as ours."""
    others = [(each.name, each.value or each.target) for e in extras for each in (e, *e.parts) if not each.gives]
    for name, value in [*fields.items(), *others]:
        if value:
            _add(etree.SubElement(group, "descripGrp"), "descrip", "yes" if value is True else value, type=name)


def _entry(concept: ConceptRecord, number: int, outline: Outline) -> bytes:
    entry = etree.Element("conceptGrp")
    _add(entry, "concept", str(number))
    fields = {label: getattr(concept, name) for name, label in CONCEPT_NAMES.items()}
    if concept.id != str(number) and not outline.plain:
        fields["conceptId"] = concept.id
    _describe(entry, fields, concept.extras)
    for code in outline.in_order(each.code for each in concept.languages if each.terms):
        language, section = concept.language(code), etree.SubElement(entry, "languageGrp")
        _add(section, "language", "", type=language_name(code), lang=code.upper())
        _describe(section, {"Definition": language.definition}, language.extras)
        for term in language.terms:
            _add(holder := etree.SubElement(section, "termGrp"), "term", term.text)
            fields = {label: getattr(term, name) for name, label in TERM_NAMES.items()}
            _describe(holder, fields | {"Part of speech": term.part_of_speech or concept.part_of_speech}, term.extras)
    return f"{etree.tostring(entry, encoding='unicode')}\n".encode("utf-16-le")


def write_multiterm(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    """In UTF-16, as MultiTerm writes it. Entries are numbered: an id that is a number stays, and the others follow."""
    stream.write('\ufeff<?xml version="1.0" encoding="UTF-16"?>\n<mtf>\n'.encode("utf-16-le"))
    unnumbered, last = [], 0
    for concept in concepts:
        number = int(concept.id) if concept.id.isdecimal() else 0
        if 0 < number < LARGEST_NUMBER and str(number) == concept.id:
            stream.write(_entry(concept, number, outline))
            last = max(last, number)
        else:
            unnumbered.append(concept)
    for number, concept in enumerate(unnumbered, last + 1):
        stream.write(_entry(concept, number, outline))
    stream.write("</mtf>\n".encode("utf-16-le"))
    return ["MultiTerm XML has no pairs, frequencies or inflections."]
