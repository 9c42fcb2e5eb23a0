"""TMX translation memories, 1.1 to 1.4."""

from collections.abc import Iterator
from functools import lru_cache

from lexicon.formats.detection import declared_source
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import closeness
from lexicon.formats.markup import OBJECT, plain_text
from lexicon.formats.memories.cat_tools import gap_for_code, gap_for_placeholder
from lexicon.formats.records import SKIPPED, Message, NoRowsError, ReadOptions, Report
from lexicon.formats.targets import Reports, Translations, first_of, lacks_languages, sides_by_target
from lexicon.formats.xml_stream import Element, child, inner_text, language_of, local_name, read_units
from mlcore.records import Segment


def tmx_units(
    file: InputFile, options: ReadOptions, report: Report
) -> Iterator[tuple[str, list[str], list[str], list[int]]]:
    """Each unit's id, the codes of the languages that it has text in, their texts and their lines."""
    report.format = "tmx"
    for number, unit in enumerate(read_units(file, ("tu",), options, report), 1):
        codes, texts, lines = [], [], []
        for variant in unit.iterchildren("{*}tuv"):
            code = language_of(variant)
            report.name_language(code)
            segment = child(variant, "seg")
            if segment is not None and (text := inner_text(segment, _stand_in)).replace(OBJECT, "").strip():
                codes.append(code)
                texts.append(text)
                lines.append(segment.sourceline)
        yield unit.get("tuid") or str(number), codes, texts, lines


def read_tmx(file: InputFile, options: ReadOptions, reports: Reports) -> Translations:
    whole, found = first_of(reports), False

    @lru_cache(maxsize=1024)
    def sides(codes: tuple[str, ...], languages_seen: int) -> dict[str, tuple[int | None, int | None]]:
        return sides_by_target(codes, options, reports, whole.languages)

    for unit_id, codes, texts, _ in tmx_units(file, options, whole):
        sources: dict[int, str] = {}
        for language, (source, target) in sides(tuple(codes), len(whole.languages)).items():
            if source is None or target is None:
                reports[language].skip("no text in one of the two languages", f"{file.name}, unit {unit_id}")
                yield language, SKIPPED
                continue
            if source not in sources:
                found, sources[source] = True, plain_text(texts[source])
            yield language, Segment(sources[source], plain_text(texts[target]), file.name, unit_id)
    if not found and (message := lacks_languages(file.name, whole.languages, options, reports)):
        raise NoRowsError(message)


def tmx_messages(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Message]:
    """Each unit's source with each of its other languages, or alone."""
    wanted = options.source or declared_source(file)
    for unit_id, codes, texts, lines in tmx_units(file, options, report):
        if fits := [closeness(code, wanted) for code in codes]:
            first = fits.index(max(fits))
            source = plain_text(texts[first])
            for at in [at for at in range(len(codes)) if at != first] or [first]:
                target, language = ("", "") if at == first else (plain_text(texts[at]), codes[at])
                yield Message(source, target, codes[first], language, file.name, lines[at], unit_id)


def _stand_in(element: Element) -> str | None:
    """These elements hold the original document's markup, not prose."""
    name = local_name(element)
    if name in ("bpt", "ept", "it", "ut"):
        return gap_for_code(element.text or "")
    return gap_for_placeholder(element.text or "", element.get("type", "")) if name == "ph" else None
