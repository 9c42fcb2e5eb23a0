"""TMX translation memories, 1.1 to 1.4."""

from collections.abc import Iterator
from functools import lru_cache

from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import choose_sides, missing_languages
from lexicon.formats.markup import OBJECT, plain_text
from lexicon.formats.memories.cat_tools import gap_for_code, gap_for_placeholder
from lexicon.formats.records import SKIPPED, NoRowsError, ReadOptions, Report
from lexicon.formats.xml_stream import Element, child, inner_text, language_of, local_name, read_units
from mlcore.records import Segment


def read_tmx(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    @lru_cache(maxsize=256)
    def sides(codes: tuple[str, ...]) -> tuple[int | None, int | None]:
        return choose_sides(list(codes), options)

    found = False
    for number, unit in enumerate(read_units(file, ("tu",), options, report), 1):
        codes, texts = [], []
        for variant in unit.iterchildren("{*}tuv"):
            code = language_of(variant)
            report.name_language(code)
            if (text := inner_text(child(variant, "seg"), _stand_in)).replace(OBJECT, "").strip():
                codes.append(code)
                texts.append(text)
        source, target = sides(tuple(codes))
        unit_id = unit.get("tuid") or str(number)
        if source is None or target is None:
            report.skip("no text in one of the two languages", f"{file.name}, unit {unit_id}")
            yield SKIPPED
        else:
            found = True
            yield Segment(plain_text(texts[source]), plain_text(texts[target]), file.name, unit_id)
    if not found and (message := missing_languages(file.name, report.languages, options)):
        raise NoRowsError(message)


def _stand_in(element: Element) -> str | None:
    """These elements hold the original document's markup, not prose."""
    name = local_name(element)
    if name in ("bpt", "ept", "it", "ut"):
        return gap_for_code(element.text or "")
    return gap_for_placeholder(element.text or "", element.get("type", "")) if name == "ph" else None
