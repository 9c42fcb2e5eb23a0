"""TBX v2 and v3 glossaries, in both the DCA and the DCT style."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lxml import etree

from lexicon.formats.files import InputFile
from lexicon.formats.glossaries.categories import (
    CONCEPT_NAMES,
    LANGUAGE_NAMES,
    TERM_NAMES,
    interpret,
    name_key,
    without_stem_marks,
)
from lexicon.formats.glossaries.concepts import (
    RARE_FLAGS,
    TERM_FLAGS,
    check_term_count,
    concept_of,
    forms,
    implied_pairs,
    split_items,
    whole_number,
    with_shared_part_of_speech,
)
from lexicon.formats.language_codes import OTHER_SCRIPT, choose_sides, closeness, file_tag, project_codes
from lexicon.formats.markup import without_break_hints
from lexicon.formats.records import (
    LANGUAGES_KEPT,
    ORIGINS,
    Extra,
    LanguageRecord,
    PairRecord,
    PairView,
    ReadOptions,
    Report,
    TermRecord,
)
from lexicon.formats.xml_stream import Element, inner_text, language_of, local_name

OWN_FILE = "Termloom lexicon, format 1"
OWN_NOTE = "Termloom "
"""TBX-Basic has no category for pairs, frequencies or inflections, so they go in notes such as `Termloom pair: ...`."""
OWN_LABELS = ("id", "pair", "other pair", "inflections", "flags", "example", "field", "note")
LANGUAGE_SECTIONS = ("{*}langSet", "{*}langSec")
TERM_SECTIONS = ("{*}tig", "{*}ntig", "{*}termSec")
STRUCTURE = frozenset({"", "langSet", "langSec", "tig", "ntig", "termSec", "term"})
TYPED = frozenset({"descrip", "descripNote", "termNote", "admin", "adminNote", "transac", "transacNote", "ref", "xref"})
BASIC_ELEMENTS = {
    **dict.fromkeys(("definition", "subjectField", "context"), "descrip"),
    **dict.fromkeys(("administrativeStatus", "partOfSpeech", "termType", "grammaticalGender"), "termNote"),
    **dict.fromkeys(("geographicalUsage", "termLocation"), "termNote"),
    **dict.fromkeys(("source", "projectSubset", "customerSubset"), "admin"),
    **dict.fromkeys(("xGraphic", "externalCrossReference"), "xref"),
    "crossReference": "ref",
    "transactionType": "transac",
    "responsibility": "transacNote",
    "note": "note",
    "date": "date",
}
"""The element of each category of TBX-Basic."""
LANGUAGE_ATTRIBUTE = re.compile(rb"""<(?:langSe[tc]|language)\s[^<>]{0,200}?lang=["']([\w-]{1,30})""")
OwnNotes = dict[str, list[str]]


def read_tbx(
    file: InputFile, entries: Iterable[Element], options: ReadOptions, report: Report, *, whole: bool
) -> Iterator[PairView | None]:
    """None stands for an entry that was skipped. With `whole`, one that lacks a language is kept."""
    is_own = OWN_FILE.encode() in file.head[:4096].replace(b"\0", b"")
    rivals = _rival_varieties(file, options)
    for number, entry in enumerate(entries, 1):
        where = f"{file.name}, entry {entry.get('id') or number}"
        sections: dict[str, list[Element]] = {}
        for section in entry.iterchildren(*LANGUAGE_SECTIONS):
            report.name_language(language_of(section))
            if any(inner_text(term).strip() for term in section.iter("{*}term")):
                sections.setdefault(language_of(section), []).append(section)
        sides = choose_sides(["" if file_tag(code) in rivals else code for code in sections], options)
        if None not in sides or (whole and sections):
            _spell_out_weblate_flags(entry, sections)
            yield _concept(entry, sections, sides, is_own, where)
        else:
            report.skip("no term" if whole else "no term in one of the two languages", where)
            yield None


def _rival_varieties(file: InputFile, options: ReadOptions) -> set[str]:
    """An entry that lacks Brazilian Portuguese must not give Portugal's, if the file has both or the project does."""
    codes = dict.fromkeys(code.decode() for code in LANGUAGE_ATTRIBUTE.findall(file.head.replace(b"\0", b"")))
    labels = project_codes(list(codes)[:LANGUAGES_KEPT], options)
    sides = (options.source, options.target)
    served = [side for side in sides if side in labels.values()]
    return {
        file_tag(code)
        for code, label in labels.items()
        if label not in sides
        if label in options.languages
        or any(closeness(code, side) == OTHER_SCRIPT or (closeness(code, side) and "-" in side) for side in served)
    } - {""}


def _spell_out_weblate_flags(entry: Element, sections: dict[str, list[Element]]) -> None:
    """They stand on the entry, but "forbidden" means its translation, which follows the source."""
    for holder in entry.xpath("descendant-or-self::*[@weblate-flags]"):
        flags = {flag.strip() for flag in holder.get("weblate-flags").split(",")}
        source = language_of(entry.getroottree().getroot())
        first = max(sections, key=lambda code: closeness(code, source))
        translations = [each for code, found in sections.items() if code != first for each in found]
        for flag, name in (("forbidden", "forbidden"), ("read-only", "doNotTranslate")):
            places = translations if holder is entry and flag == "forbidden" and translations else [holder]
            for term in [term for place in places for term in place.iter(*TERM_SECTIONS)] if flag in flags else ():
                etree.SubElement(term, "termNote", type=name).text = "true"


def _concept(
    entry: Element, sections: dict[str, list[Element]], sides: Sequence[int | None], is_own: bool, where: str
) -> PairView:
    fields, own = _fields([entry], is_own)
    values, extras = interpret(fields, CONCEPT_NAMES)
    languages = [_language(code, found, is_own, where) for code, found in sections.items()]
    ours = sorted(at for at in sides if at is not None)
    if own["example"]:
        values.setdefault("example", own["example"][0])
    elif is_own and ours and "example" not in values:
        values["example"], languages[ours[0]] = _own_example(languages[ours[0]], [languages[at] for at in ours])
    if not is_own and interpret(fields, TERM_NAMES)[0].get("do_not_translate"):
        languages = [
            replace(each, terms=tuple(replace(term, do_not_translate=True) for term in each.terms))
            for each in languages
        ]
    source, target = (LanguageRecord("", ()) if at is None else languages[at] for at in sides)
    holders: list[LanguageRecord | TermRecord] = [source, *source.terms, target, *target.terms]
    below = (extra for holder in holders for extra in holder.extras)
    named = {extra.name: extra.value for extra in reversed([*extras, *below])}
    values.setdefault("subject", named.get("subjectField", ""))
    is_swapped = list(sides) != ours and len(ours) == 2
    concept = concept_of(
        own["id"][0] if own["id"] else entry.get("id") or named.get("conceptId", ""),
        source,
        target,
        pairs=_pairs(own["pair"], source.terms, target.terms, is_swapped)
        if own["pair"]
        else implied_pairs(source.terms, target.terms),
        extras=extras,
        other_languages=tuple(each for at, each in enumerate(languages) if at not in ours),
        other_pairs=tuple(_other_pairs(own["other pair"])),
        **values,
    )
    return with_shared_part_of_speech(concept, on_every_term=is_own)


def _own_example(first: LanguageRecord, ours: Sequence[LanguageRecord]) -> tuple[str, LanguageRecord]:
    """TBX has no example of a concept, so ours is written as that of its first term, where no other has one."""
    term = first.terms[0]
    if sum(bool(each.example) for side in ours for each in side.terms) != 1 or term.extras:
        return "", first
    return term.example, replace(first, terms=(replace(term, example=""), *first.terms[1:]))


def _language(code: str, sections: Sequence[Element], is_own: bool, where: str) -> LanguageRecord:
    holders: dict[str, list[Element]] = defaultdict(list)
    for holder in (holder for section in sections for holder in section.iterchildren(*TERM_SECTIONS)):
        if text := _text(next(holder.iter("{*}term"), None), is_own):
            holders[text].append(holder)
    check_term_count(len(holders), where)
    fields, terms = _fields(sections, is_own)[0], []
    for text, found in holders.items():
        about, own = _fields(found, is_own)
        defined = [extra for extra in (*fields, *about) if extra.name == "definition"]
        if defined and defined[0] not in fields:
            about.remove(defined[0])
            fields.append(defined[0])
        if not is_own and any(name_key(extra.name) == "exactmatch" for extra in about):
            text = without_stem_marks(text)
        values, extras = interpret(about, TERM_NAMES)
        flags = [flag.replace(" ", "_") for note in own["flags"] for flag in split_items(note)]
        values |= {flag: True for flag in flags if flag in (*TERM_FLAGS, *RARE_FLAGS)}
        inflections = tuple(form for note in own["inflections"] for form in split_items(note) if form)
        terms.append(TermRecord(text, inflections=inflections, extras=extras, **values))
    values, extras = interpret(fields, LANGUAGE_NAMES)
    return LanguageRecord(code, tuple(terms), extras=extras, **values)


def _pairs(
    notes: list[str], sources: Iterable[TermRecord], targets: Iterable[TermRecord], is_swapped: bool
) -> tuple[PairRecord, ...]:
    """A pair whose term another tool has since changed is dropped."""
    source_forms, target_forms, pairs = forms(sources), forms(targets), []
    for items in map(split_items, notes):
        if len(items) >= 4 and items[2] in ORIGINS:
            source, target = (items[1], items[0]) if is_swapped else (items[0], items[1])
            if source in source_forms and target in target_forms:
                pairs.append(PairRecord(source, target, items[2], whole_number(items[3]), tuple(items[4:])))
    return tuple(pairs)


def _other_pairs(notes: list[str]) -> Iterator[PairRecord]:
    """Each note starts with the two languages."""
    for items in map(split_items, notes):
        if len(items) >= 6 and items[4] in ORIGINS:
            yield PairRecord(items[2], items[3], items[4], whole_number(items[5]), tuple(items[6:]), tuple(items[:2]))


def _fields(holders: Iterable[Element], is_own: bool) -> tuple[list[Extra], OwnNotes]:
    """The fields at this level, and our own notes by label."""
    fields, own = [], defaultdict(list)
    for extra in (extra for holder in holders for extra in _extras(holder, is_own)):
        label, _, value = extra.value.removeprefix(OWN_NOTE).partition(":")
        if extra.element != "note" or not extra.value.startswith(OWN_NOTE) or label not in OWN_LABELS:
            fields.append(extra)
        elif label == "note":
            fields.append(replace(extra, value=value.strip()))
        elif label == "field" and len(items := split_items(value)) == 2:
            fields.append(Extra(items[0], items[1], ""))
        else:
            own[label].append(value.strip())
    return fields, own


def _extras(holder: Element, is_own: bool) -> Iterator[Extra]:
    """A category may be written as a `type` or as the element's name."""
    for element in holder:
        name = local_name(element)
        if name == "termGrp":
            yield from _extras(element, is_own)
        elif name == "termCompList":
            words = " + ".join(_text(word, is_own) for word in element.iter("{*}termComp"))
            yield Extra(element.get("type") or name, words, "termNote")
        elif name.endswith("Grp"):
            if grouped := list(_extras(element, is_own)):
                # TBX has no group within a group, but a file may.
                parts = (each for part in grouped[1:] for each in (replace(part, parts=()), *part.parts))
                yield replace(grouped[0], parts=(*grouped[0].parts, *parts))
        elif name not in STRUCTURE:
            category = element.get("type", "").strip() or name if name in TYPED else name
            kind = name if name in TYPED else BASIC_ELEMENTS.get(name, "descrip")
            target = "" if kind == "transacNote" else element.get("target", "")
            if (text := _text(element, is_own)) or target:
                yield Extra(category, text, kind, target)


def _text(element: Element | None, is_own: bool) -> str:
    text = inner_text(element, lambda inner: "" if local_name(inner) in ("bpt", "ept", "ph") else None)
    return text.strip() if is_own else " ".join(without_break_hints(text).split())
