"""Mozilla's Fluent (.ftl) files."""

from collections.abc import Iterator
from typing import Any

from fluent.syntax import FluentParser, ast

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.localisation.units import FORMS_READ, Unit, whole_text
from lexicon.formats.markup import GAP
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import line_ending, read_whole

NOT_TEXT = ("accesskey", "key", "keycode", "style")


def fluent_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    text = read_whole(file, options, report, limits.FLUENT_BYTES)
    text = text.replace(line_ending(text), "\n")
    try:
        entries = FluentParser().parse(text).body
    except RecursionError as error:
        raise file.error(1, "a message nests its braces too deeply to be read. Simplify it.") from error
    line, counted = 1, 0
    for entry in entries:
        for key, node in _parts(entry):
            line, counted = line + text.count("\n", counted, node.span.start), node.span.start
            if isinstance(node, ast.Junk):
                report.skip("not valid Fluent syntax", file.where(line))
                continue
            choice = next(
                (part for part in map(_expression, node.elements) if isinstance(part, ast.SelectExpression)), None
            )
            variants: list[Any] = [*choice.variants[:FORMS_READ]] if choice else [None]
            for variant in variants:
                form = "" if variant is None else getattr(variant.key, "name", None) or variant.key.value
                below = 0 if variant is None else text.count("\n", counted, variant.span.start)
                yield Unit(key, whole_text(_text(node, variant)), line + below, form)


def _parts(entry: Any) -> Iterator[tuple[str, Any]]:
    """A term's attributes are grammar, such as its gender, and are never shown."""
    if isinstance(entry, ast.Junk):
        yield "", entry
    elif isinstance(entry, ast.Term):
        yield f"-{entry.id.name}", entry.value
    elif isinstance(entry, ast.Message):
        if entry.value:
            yield entry.id.name, entry.value
        for attribute in entry.attributes:
            if not attribute.id.name.lower().endswith(NOT_TEXT):
                yield f"{entry.id.name[: limits.KEY_CHARACTERS]}.{attribute.id.name}", attribute.value


def _expression(element: Any) -> Any:
    while isinstance(element, ast.Placeable):
        element = element.expression
    return element


def _text(pattern: Any, chosen: Any) -> str:
    """With the chosen variant of one choice, and the default of every other."""
    pieces = []
    for part in map(_expression, pattern.elements):
        if isinstance(part, ast.SelectExpression):
            variant = max(part.variants, key=lambda variant: (variant is chosen, variant.default))
            pieces.append(_text(variant.value, None))
        elif isinstance(part, ast.StringLiteral):
            pieces.append(part.parse()["value"])
        else:
            pieces.append(part.value if isinstance(part, ast.TextElement | ast.NumberLiteral) else GAP)
    return "".join(pieces)
