"""The check on files alone: a glossary, and translations or source text in any of its languages."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from lexicon.check.delivery import by_language, closest
from lexicon.check.findings import Finding, check_texts
from lexicon.check.term_list import ListedTerm, TermList, terms_of_records
from lexicon.formats.glossaries.reader import read_glossary
from lexicon.formats.language_codes import closeness, language_name
from lexicon.formats.messages import read_messages
from lexicon.formats.records import NOT_TO_TRANSLATE, OBSOLETE, Message, ReadOptions, Report
from mlcore.errors import InputError


@dataclass
class Linted:
    findings: list[Finding] = field(default_factory=list)
    """By file and line."""
    segments: int = 0
    languages: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def lint(
    glossary: Path,
    paths: Sequence[Path],
    options: ReadOptions,
    *,
    demands_preferred: bool = False,
    baseline: Path | None = None,
) -> Linted:
    """`options.source` and `options.target` may be empty. A target that is given is the only one checked."""

    def read(report: Report) -> Iterator[Message]:
        return read_messages(paths, replace(options, columns=()), report, but=[glossary, *filter(None, [baseline])])

    listed = _terms(glossary, options, read(Report()))
    languages = list(dict.fromkeys(term.language for term in listed))
    if not languages:
        raise InputError(f"{glossary.name} holds no approved terms, so there is nothing to check.")
    for code in (options.source, options.target):
        if code and not closest(code, languages):
            raise InputError(f"{glossary.name} has no terms in {language_name(code)}, only in {', '.join(languages)}.")

    def load(code: str, concepts: Collection[int] | None) -> Iterator[ListedTerm]:
        return (term for term in listed if term.language == code or term.do_not_translate)

    terms, linted, report = TermList(load), Linted(), Report()
    placed: list[tuple[tuple[str, int], Finding]] = []
    for texts in by_language(_sorted_out(read(report), options, languages, linted.skipped)):
        found = check_texts(terms, texts, demands_preferred=demands_preferred)
        placed += (((finding.file, finding.line or linted.segments + at), finding) for at, finding in found)
        linted.segments += len(texts)
        linted.languages.update((texts[0].source_language, texts[0].language))
    if not linted.segments:
        causes = [*(f"{reason} ({count:,})" for reason, count in linted.skipped.items()), *report.notes]
        raise InputError(f"Nothing was checked. {'; '.join(causes[:3]) or 'No file has text that Termloom reads'}.")
    linted.findings = _each_source_once([finding for _, finding in sorted(placed, key=lambda entry: entry[0])])
    linted.notes = report.notes
    return linted


def _terms(glossary: Path, options: ReadOptions, messages: Iterator[Message]) -> list[ListedTerm]:
    """A glossary that does not name its two languages is taken to be in those of the files."""
    report = Report()

    def read(source: str, target: str) -> list[ListedTerm]:
        return list(
            terms_of_records(read_glossary(glossary, ReadOptions(source, target, columns=options.columns), report))
        )

    try:
        return read(options.source, options.source and options.target)
    except InputError:
        if not report.doubts:
            raise
        pairs = {(each.source_language, options.target or each.language) for each in messages if each.target}
        if len(pairs) != 1 or not all(pair := pairs.pop()):
            raise
    report = Report()
    return read(*pair)


def _sorted_out(
    messages: Iterator[Message], options: ReadOptions, languages: list[str], skipped: Counter[str]
) -> Iterator[Message]:
    """With the glossary's codes. What has no confirmed translation comes as source text alone."""
    listed_as = cache(lambda code: closest(code, languages))
    for message in messages:
        source = listed_as(message.source_language) if message.source_language else languages[0]
        if message.skipped in (OBSOLETE, NOT_TO_TRANSLATE) or not message.source:
            continue
        if not source:
            skipped[f"The glossary has no terms in {language_name(message.source_language)}"] += 1
        elif message.skipped or not message.target:
            skipped.update([message.skipped] if message.skipped and message.target else [])
            if not message.extra_form:
                yield message._replace(target="", source_language=source, language="")
        elif not message.language:
            others = [code for code in languages if code != source]
            if len(others) != 1:
                raise InputError(
                    f"{message.file} does not say what language it is translated into. Name it (--target)."
                )
            yield message._replace(source_language=source, language=others[0])
        elif options.target and not closeness(message.language, options.target):
            continue
        elif (target := listed_as(message.language)) and target != source:
            yield message._replace(source_language=source, language=target)
        else:
            skipped[f"The glossary has no translations into {language_name(message.language)}"] += 1


def _each_source_once(findings: list[Finding]) -> list[Finding]:
    """A fault in a source string is reported where that stands alone, or else in the first file that repeats it."""
    homes: dict[tuple[str, str], str] = {}
    for finding in sorted((each for each in findings if each.in_source), key=lambda each: bool(each.target)):
        homes.setdefault((finding.rule, finding.source), finding.file)
    return [
        finding
        for finding in findings
        if not (finding.in_source and finding.target) or homes[finding.rule, finding.source] == finding.file
    ]
