"""MultiTerm XML, as Trados and memoQ export it. It is TBX under other names, and is read by giving it TBX's."""

from collections.abc import Iterator, Mapping

from lxml import etree

from lexicon.formats.files import InputFile
from lexicon.formats.glossaries.categories import (
    CONCEPT_NAMES,
    LANGUAGE_NAMES,
    PICKLISTS,
    TBX_NAMES,
    TERM_NAMES,
    field_of,
)
from lexicon.formats.language_codes import file_tag, tag_named
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.headings import heading_words
from lexicon.formats.xml_stream import XML_LANG, Element, child, inner_text, read_units


def multiterm_entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Element]:
    """Each entry as a `termEntry` of TBX."""
    for entry in read_units(file, ("conceptGrp",), options, report):
        entry.set("id", inner_text(child(entry, "concept")).strip())
        for field in entry.iterfind("{*}descripGrp/{*}descrip[@type='conceptId']"):
            entry.set("id", inner_text(field).strip())
            field.getparent().clear()
        _rename_fields(entry, CONCEPT_NAMES)
        for section in entry.iterchildren("{*}languageGrp"):
            section.tag = "langSet"
            section.set(XML_LANG, _language(child(section, "language")))
            _rename_fields(section, LANGUAGE_NAMES)
            for holder in section.iterchildren("{*}termGrp"):
                holder.tag = "tig"
                _rename_fields(holder, LANGUAGE_NAMES | TERM_NAMES)
        for change in list(entry.iter("{*}transac")):
            author = etree.Element("transacNote", type="responsibility")
            author.text, change.text = change.text, change.get("type")
            change.set("type", "transactionType")
            change.addnext(author)
        etree.strip_elements(entry, "{*}concept", "{*}language", "{*}system")
        yield entry


def _language(index: Element | None) -> str:
    """An index has a code, and a name that its owner chose."""
    code, name = ("", "") if index is None else (index.get("lang", "").strip(), index.get("type", ""))
    return file_tag(code) or tag_named(heading_words(name)) or code or name


def _rename_fields(holder: Element, names: Mapping[str, str]) -> None:
    for field in holder.iterfind("{*}descripGrp/{*}descrip"):
        ours = field_of(field.get("type", ""), inner_text(field), names)
        if ours and (ours not in PICKLISTS or PICKLISTS[ours](inner_text(field)) not in ("", "other")):
            field.tag, category = TBX_NAMES[ours]
            field.set("type", category)
