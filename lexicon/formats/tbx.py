"""TBX v2 and v3 glossaries, in both the DCA and the DCT style."""

from collections.abc import Iterable, Iterator

from lexicon.formats.concepts import (
    check_term_count,
    forms,
    implied_pairs,
    part_of_speech_of,
    split_items,
    status_of,
    whole_number,
)
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import choose_sides, missing_languages
from lexicon.formats.records import ORIGINS, ConceptRecord, NoRowsError, PairRecord, ReadOptions, Report, TermRecord
from lexicon.formats.xml_stream import Element, inner_text, language_of, local_name, read_units

OWN_FILE = "Termloom lexicon, format 1"
OWN_NOTE = "Termloom "
"""TBX-Basic has no category for pairs, frequencies or inflections, so they go in notes such as `Termloom pair: ...`."""
LANGUAGE_SECTIONS = ("{*}langSet", "{*}langSec")
TERM_SECTIONS = ("{*}tig", "{*}ntig", "{*}termSec")
TYPED = frozenset({"descrip", "termNote", "admin"})
STATUS_CATEGORIES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "termStatus", "status", "Status")
Categories = dict[str, list[str]]


def read_tbx(file: InputFile, options: ReadOptions, report: Report) -> Iterator[ConceptRecord | None]:
    """None stands for an entry that was skipped."""
    is_own, found = OWN_FILE.encode() in file.head[:4096].replace(b"\0", b""), False
    for number, entry in enumerate(read_units(file, ("termEntry", "conceptEntry"), options, report), 1):
        where = f"{file.name}, entry {entry.get('id') or number}"
        sections: dict[str, list[Element]] = {}
        for section in entry.iterchildren(*LANGUAGE_SECTIONS):
            report.name_language(language_of(section))
            if any(inner_text(term).strip() for term in section.iter("{*}term")):
                sections.setdefault(language_of(section), []).append(section)
        codes = list(sections)
        sides = [[] if at is None else sections[codes[at]] for at in choose_sides(codes, options)]
        if all(sides) or (is_own and any(sides) and len(codes) == 1):
            found = True
            yield _concept(entry, sides, is_own, where)
        else:
            report.skip("no term in one of the two languages", where)
            yield None
    if not found and (message := missing_languages(file.name, report.languages, options)):
        raise NoRowsError(message)


def _concept(entry: Element, sides: list[list[Element]], is_own: bool, where: str) -> ConceptRecord:
    own = _categories(entry, is_own)
    levels = [own, *(_categories(section, is_own) for side in sides for section in side)]
    terms: list[dict[str, TermRecord]] = [{}, {}]
    for side, sections in enumerate(sides):
        for holder in (holder for section in sections for holder in section.iterchildren(*TERM_SECTIONS)):
            about = _categories(holder, is_own)
            levels.append(about)
            if text := _first([about], "term"):
                statuses = (status_of(_first([about], category)) for category in STATUS_CATEGORIES)
                inflections = tuple(filter(None, split_items(_first([about], "own inflections"))))
                terms[side].setdefault(text, TermRecord(text, next(filter(None, statuses), "admitted"), inflections))
        check_term_count(len(terms[side]), where)
    sources, targets = tuple(terms[0].values()), tuple(terms[1].values())
    is_swapped = _is_swapped(entry, sides)
    return ConceptRecord(
        id=_first([own], "own id") or entry.get("id", ""),
        source_terms=sources,
        target_terms=targets,
        pairs=_pairs(own["own pair"], sources, targets, is_swapped)
        if "own pair" in own
        else implied_pairs(sources, targets),
        definition=_first(levels, "definition"),
        subject=_first(levels, "subjectField"),
        part_of_speech=part_of_speech_of(_first(levels, "partOfSpeech")),
        note=_first([own], "own note")
        or "\n".join(dict.fromkeys(note for level in levels for note in level.get("note", ()))),
        example=_first(levels, "context"),
    )


def _is_swapped(entry: Element, sides: list[list[Element]]) -> bool:
    return all(sides) and entry.index(sides[0][0]) > entry.index(sides[1][0])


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


def _categories(holder: Element, is_own: bool) -> Categories:
    """The values at this level by category, whether that is written as a `type` or as the element's name."""
    found: Categories = {}
    for element in _leaves(holder):
        name = local_name(element)
        category = element.get("type", "") if name in TYPED else name
        text = inner_text(element, lambda inner: "" if local_name(inner) in ("bpt", "ept", "ph") else None).strip()
        if category == "note" and text.startswith(OWN_NOTE):
            label, _, value = text.removeprefix(OWN_NOTE).partition(":")
            if label in ("id", "pair", "inflections", "note"):
                category, text = f"own {label}", value.strip()
        if text:
            found.setdefault(category, []).append(text if is_own else " ".join(text.split()))
    return found


def _leaves(holder: Element) -> Iterator[Element]:
    for element in holder:
        name = local_name(element)
        if name.endswith("Grp") and name != "transacGrp":
            yield from _leaves(element)
        elif name not in ("langSet", "langSec", "tig", "ntig", "termSec", "transacGrp"):
            yield element


def _first(levels: list[Categories], category: str) -> str:
    return next((level[category][0] for level in levels if category in level), "")
