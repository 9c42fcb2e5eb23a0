"""TMX translation memories, 1.1 to 1.4."""

from collections.abc import Iterator
from functools import lru_cache

from lexicon.formats.files import InputFile
from lexicon.formats.markup import OBJECT, plain_text
from lexicon.formats.memories.cat_tools import gap_for_code, gap_for_placeholder
from lexicon.formats.records import SKIPPED, NoRowsError, ReadOptions, Report
from lexicon.formats.targets import Reports, Translations, first_of, lacks_languages, sides_by_target
from lexicon.formats.xml_stream import Element, child, inner_text, language_of, local_name, read_units
from mlcore.records import Segment


def tmx_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each unit's id, the codes of the languages that it has text in, and their texts."""
    report.format = "tmx"
    for number, unit in enumerate(read_units(file, ("tu",), options, report), 1):
        codes, texts = [], []
        for variant in unit.iterchildren("{*}tuv"):
            code = language_of(variant)
            report.name_language(code)
            if (text := inner_text(child(variant, "seg"), _stand_in)).replace(OBJECT, "").strip():
                codes.append(code)
                texts.append(text)
        yield unit.get("tuid") or str(number), codes, texts


def read_tmx(file: InputFile, options: ReadOptions, reports: Reports) -> Translations:
    whole, found = first_of(reports), False

    @lru_cache(maxsize=1024)
    def sides(codes: tuple[str, ...], languages_seen: int) -> dict[str, tuple[int | None, int | None]]:
        return sides_by_target(codes, options, reports, whole.languages)

    for unit_id, codes, texts in tmx_units(file, options, whole):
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


def _stand_in(element: Element) -> str | None:
    """These elements hold the original document's markup, not prose."""
    name = local_name(element)
    if name in ("bpt", "ept", "it", "ut"):
        return gap_for_code(element.text or "")
    return gap_for_placeholder(element.text or "", element.get("type", "")) if name == "ph" else None
