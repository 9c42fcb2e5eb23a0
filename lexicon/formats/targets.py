"""Which of a project's target languages a file, a column or a unit is in."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from lexicon.formats.language_codes import (
    WELL_KNOWN,
    choose_sides,
    closeness,
    code_for_label,
    language_name,
    missing_languages,
    normalize_tag,
)
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from mlcore.errors import InputError
from mlcore.languages.keys import normalized
from mlcore.records import Segment

Reports = Mapping[str, Report]
"""One for each target language that is wanted. What concerns the whole file is put in the first."""
Translations = Iterator[tuple[str, Segment]]
"""Segments, each with its target language."""

EXTENSIONS = re.compile(
    r"(?:\.(?:txt|tsv|csv|tab|xlsx|docx|md|html?|pdf|zip|po|mo|xlf|xliff|gz|json|arb|xml|properties|ftl|res[xw]))+$"
)
WORD_GAP = re.compile(r"[\s._()\[\]-]+")


class UnnamedLanguageError(NoRowsError):
    def __init__(self, name: str, targets: Iterable[str]) -> None:
        super().__init__(
            f"{name} does not say which language its translations are in. Choose one (--target): {', '.join(targets)}."
        )


def first_of(reports: Reports) -> Report:
    return next(iter(reports.values()))


def target_served(code: str, targets: Iterable[str], beside: Collection[str] = ()) -> str:
    """The target that a file's code fits best, if any. `pt` goes to pt-PT, not pt-BR, where `pt-BR` is beside it."""
    fitting = [target for target in targets if closeness(code, target)]

    def rank(target: str) -> tuple[int, int]:
        return closeness(code, target), -max((closeness(other, target) for other in beside), default=0)

    return max(fitting, key=rank, default="")


def sides_by_target(
    codes: Sequence[str], options: ReadOptions, targets: Collection[str], beside: Collection[str] = ()
) -> dict[str, tuple[int | None, int | None]]:
    """For each target, the positions of the codes that serve as its source and as itself. No code serves two."""
    served = [target_served(code, targets, beside or codes) for code in codes]
    sides = {}
    for target in targets:
        own = [
            code if other in ("", target) or closeness(code, options.source) >= closeness(code, other) else ""
            for code, other in zip(codes, served, strict=True)
        ]
        sides[target] = choose_sides(own, replace(options, target=target))
    return sides


def targets_among(codes: Sequence[str], options: ReadOptions, targets: Collection[str]) -> list[str]:
    return [target for target, sides in sides_by_target(codes, options, targets).items() if sides[1] is not None]


def standard_tags(codes: Iterable[str]) -> list[str]:
    """Each once, and without the codes that name no language."""
    tags = []
    for code in codes:
        with suppress(InputError):
            tags.append(normalize_tag(code))
    return list(dict.fromkeys(tags))


def languages_in_name(path: str, known: Iterable[str] = ()) -> list[str]:
    """The tags that end a file's name, or else its nearest folder's: `memory.en-de.tsv`, `pt_BR/strings.po`."""
    languages = (*known, *WELL_KNOWN)
    for part in reversed(EXTENSIONS.sub("", normalized(path)).split("/")):
        words, found = [word for word in WORD_GAP.split(part) if word], list[str]()
        while words and len(found) < 2:
            # In `en-de` the second half is a language, and in `en-US` and `zh-Hans` it is not.
            is_qualified = len(words) > 1 and not (words[-1].islower() and code_for_label(words[-1], languages))
            whole = code_for_label("-".join(words[-2:]), languages) if is_qualified else ""
            if not (tag := whole or code_for_label(words[-1], languages)):
                break
            found.insert(0, tag)
            del words[-2 if whole else -1 :]
        if found:
            return found
    return []


def unnamed_target(names: Sequence[str], options: ReadOptions, targets: Collection[str]) -> str:
    """For text that does not name its language: the one that was chosen, or else the one in its file's name."""
    if options.target:
        return options.target
    codes = [code for name in names for code in languages_in_name(name, (options.source, *targets))]
    if len(named := targets_among(codes, options, targets)) == 1:
        return named[0]
    raise UnnamedLanguageError(" + ".join(names), targets)


def lacks_languages(name: str, found: list[str], options: ReadOptions, targets: Collection[str]) -> str:
    """The message for a file that has the source with none of the targets; empty if it has."""
    messages = [missing_languages(name, found, replace(options, target=target)) for target in targets]
    if len(messages) == 1 or not all(messages):
        return min(messages)
    return (
        f"{name} holds {', '.join(found[:20])}, and not {language_name(options.source)} with one of "
        f"{', '.join(targets)}. Add its language to the project, or give another file."
    )


def describe_from(report: Report, part: Report) -> None:
    """Add what one reading found out about the file, but not its counts."""
    report.format, report.encoding = report.format or part.format, report.encoding or part.encoding
    report.sheets, report.delimiter = report.sheets or part.sheets, report.delimiter or part.delimiter
    if not report.columns:
        report.columns, report.header = part.columns, part.header
        report.roles, report.examples, report.doubts = part.roles, part.examples, part.doubts
        report.header_row, report.top_rows = part.header_row, part.top_rows
        report.source_column, report.target_column = part.source_column, part.target_column
    for code in part.languages:
        report.name_language(code)
    for note in part.notes:
        report.note(note)


def combined(reports: Reports) -> Report:
    """The report on the whole file. Units that lack a language count as skipped only if the file has it elsewhere."""
    if len(reports) == 1:
        return first_of(reports)
    whole = Report()
    for report in reports.values():
        describe_from(whole, report)
        if report.rows:
            whole.add_skipped(report)
            whole.rows, whole.sample = whole.rows + report.rows, whole.sample or report.sample
            whole.partial = whole.partial or report.partial
    return whole
