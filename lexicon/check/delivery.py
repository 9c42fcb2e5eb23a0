"""Reading translations for the check, and sorting them by language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.detection import KEYED_SUFFIXES, detect_format
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import OTHER_SCRIPT, base_language, closeness, language_name
from lexicon.formats.messages import read_messages
from lexicon.formats.records import Message, NoRowsError, ReadOptions, Report
from mlcore.consistency.batches import BATCH_SEGMENTS
from mlcore.errors import InputError

NAMING_THEIR_LANGUAGES = ("xliff", "tmx", "po", "mo", "keyed", "zip")
TABLES = (".csv", ".tsv", ".tab", ".xlsx")


def closest(code: str, languages: Sequence[str]) -> str:
    """The one that serves best for a file's code, or nothing. Simplified Chinese does not serve for Traditional."""
    best = max(languages, key=lambda language: closeness(code, language), default="")
    return best if best and closeness(code, best) > OTHER_SCRIPT else ""


def by_language(messages: Iterator[Message]) -> Iterator[list[Message]]:
    """In batches, of which all but each language's last are full."""
    waiting: dict[tuple[str, str], list[Message]] = defaultdict(list)
    for message in messages:
        languages = message.source_language, message.language
        waiting[languages].append(message)
        if len(waiting[languages]) == BATCH_SEGMENTS:
            yield waiting.pop(languages)
    yield from waiting.values()


def read_delivery(
    files: CorpusFiles, options: ReadOptions, targets: Sequence[str], report: Report
) -> Iterator[Message]:
    """With the project's codes for their languages. `options.target` is the one of `targets` to read, or empty."""
    if _names_its_languages(files, options):
        named = Report()
        try:
            yield from _named(files, options, targets, named)
        except NoRowsError:
            if not options.target or named.rows:
                raise
        if named.rows:
            vars(report).update(vars(named))
            return
    if not options.target:
        raise InputError(
            f"{files.main.name} does not name one of the project's languages as that of its translations. "
            f"Name its language as the target: {', '.join(targets)}."
        )
    # The corpus readers take every correction, and tell what is wrong with a file in other languages.
    for segment in read_corpus(files, options, report):
        yield Message(segment.source, segment.target, options.source, options.target, segment.file, 0, segment.unit)


def _names_its_languages(files: CorpusFiles, options: ReadOptions) -> bool:
    main = InputFile.at(files.main)
    if options.reverse or options.source_code or options.target_code:
        return False
    if files.target:
        return main.suffix in KEYED_SUFFIXES
    return detect_format(main, options) in NAMING_THEIR_LANGUAGES or (not options.target and main.suffix in TABLES)


def _named(files: CorpusFiles, options: ReadOptions, targets: Sequence[str], report: Report) -> Iterator[Message]:
    paths = [path for path in (files.main, files.target) if path]
    # A catalogue that names no language is taken to be from English, so it cannot be assumed to be into English.
    assumed = "" if base_language(options.target) == "en" else options.target
    target_for = cache(lambda code: closest(code, targets))
    for message in read_messages(paths, replace(options, target=assumed), report):
        name = message.file
        for path in paths:
            name = name.removeprefix(f"{path.parent.as_posix()}/") if name.startswith(path.as_posix()) else name
        target, where = target_for(message.language), f"{name}, unit {message.unit}"
        if not message.target and not message.skipped:
            continue
        if not target or not closeness(message.source_language, options.source):
            report.skip(f"in {language_name(message.language) or 'no named language'}, outside the project", where)
        elif message.skipped:
            report.skip(message.skipped, where)
        elif options.target in ("", target) and message.source:
            report.keep(message.source, message.target)
            yield message._replace(file=name, source_language=options.source, language=target)
