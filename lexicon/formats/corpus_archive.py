"""A zip archive of corpora: which of its files go together, which language each is read for, and reading them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lexicon.formats.archives import ZIP_MAGIC, members, open_archive
from lexicon.formats.corpus_file import declared_languages, read_file, read_pair, read_two
from lexicon.formats.detection import XML_SUFFIXES, detect_format
from lexicon.formats.documents.file_names import without_extension, without_language
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import base_language, closeness
from lexicon.formats.localisation.keyed import keyed_segments, strings_among
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.targets import (
    Reports,
    Translations,
    describe_from,
    first_of,
    languages_in_name,
    sides_by_target,
    target_served,
)

CORPUS_SUFFIXES = (*XML_SUFFIXES, ".po", ".mo", ".csv", ".tsv", ".tab", ".xlsx", ".txt", ".xml", ".sdltm", ".docx")
CATALOGUE_SUFFIXES = (".po", ".mo")
NOT_CORPORA = re.compile(r"(?:^|/)(?:readme|licen[cs]e|copying|changelog)[^/]*$", re.IGNORECASE)

Files = dict[str, InputFile]


class Member(NamedTuple):
    file: InputFile
    target: str = ""
    """Empty where only the file itself can tell."""
    translation: InputFile | None = None
    """The second of two line-parallel files."""
    originals: InputFile | None = None
    """The catalogue that has the source language's text for the same message ids."""


def read_archive(file: InputFile, options: ReadOptions, reports: Reports) -> Translations:
    """A language whose report is `partial` has been seen enough, and its further files are passed over."""
    whole, done, causes = first_of(reports), 0, []
    whole.format = "zip"
    with open_archive(file) as archive:
        files = members(file, archive)
        keyed = strings_among(files, options)
        try:
            yield from keyed_segments(keyed, options, reports) if keyed else ()
        except NoRowsError as error:
            causes.append(str(error))
            whole.note(f"Left out: {error}")
        chosen = _choose_members({path: each for path, each in files.items() if path not in keyed}, options, reports)
        total = max(1, sum(member.file.size for member in chosen))
        originals: dict[InputFile, dict[str, str]] = {}
        for member in chosen:
            parts = {target: Report() for target in ([member.target] if member.target else reports)}
            if all(reports[target].partial for target in parts):
                continue
            found = False
            try:
                for target, segment in _read_member(member, options, parts, originals):
                    file.share_read = (done + member.file.size * member.file.share_read) / total
                    found = found or bool(segment.source.strip() and segment.target.strip())
                    yield target, segment
                if not found:
                    raise first_of(parts).no_rows(member.file.name)
            except NoRowsError as error:
                causes.append(str(error))
                reports[next(iter(parts))].note(f"Left out: {error}")
            finally:
                for target, part in parts.items():
                    reports[target].format = "zip"
                    describe_from(reports[target], part)
                    reports[target].add_skipped(part)
            done += member.file.size
    if not any(report.rows for report in reports.values()):
        advice = "Pack TMX, XLIFF, PO, CSV, TSV or XLSX files, or import it as documents."
        if whole.languages and not chosen:
            advice = f"Its files are in {', '.join(whole.languages[:20])}. Add one of these languages to the project."
        raise NoRowsError(f"{file.name} holds no corpus with usable rows. {causes[0] if causes else advice}")


def _read_member(
    member: Member, options: ReadOptions, reports: Reports, originals: dict[InputFile, dict[str, str]]
) -> Translations:
    file, options = member.file, replace(options, target=member.target or options.target)
    if member.translation:
        rows = read_two(file, member.translation, replace(options, reverse=False), first_of(reports))
        return ((member.target, row) for row in rows)
    if file.head.startswith(ZIP_MAGIC) and file.suffix not in (".xlsx", ".docx"):
        raise NoRowsError(f"{file.name} is an archive within an archive. Import it by itself.")
    if (
        file.suffix not in CORPUS_SUFFIXES
        and b"|||" not in file.head[:4096]
        and (b"\t" not in file.head[:4096] or b"\0" in file.head)
    ):
        raise NoRowsError(f"{file.name} is not a corpus file.")
    read = read_file(file, detect_format(file, options), options, reports)
    if not member.originals:
        return read
    if member.originals not in originals:
        originals.clear()
        rows = read_pair(member.originals, member.originals.suffix[1:], options, Report())
        originals[member.originals] = {row.target: row.source for row in rows}
    texts, ids_are_source = originals[member.originals], base_language(options.source) == "en"
    return (
        (target, row._replace(source=texts.get(row.source, row.source if ids_are_source else "")))
        for target, row in read
    )


def _choose_members(files: Files, options: ReadOptions, reports: Reports) -> list[Member]:
    chosen, paired = [], set()
    for target in reports:
        for source, translation in _line_parallel(files, options.source, target).items():
            chosen.append(Member(files[source], target, files[translation]))
            paired |= {source, translation}
    namesakes: dict[str, list[tuple[str, InputFile]]] = defaultdict(list)
    for path, file in files.items():
        is_compiled_copy = file.suffix == ".mo" and path.removesuffix(".mo") + ".po" in files
        if path not in paired and not is_compiled_copy and not (_is_plain(file) and NOT_CORPORA.search(path)):
            code = _language_of(path, file, options, reports)
            name = without_language(path.casefold(), code) if code else None
            namesakes[path if name is None else f"{name}/"].append((code, file))
    for group in namesakes.values():
        chosen += _choose_among(group, options, reports)
    return chosen


def _language_of(path: str, file: InputFile, options: ReadOptions, reports: Reports) -> str:
    """A catalogue's header, or else the name. Empty for a file that may hold several languages."""
    if file.suffix in CATALOGUE_SUFFIXES and (declared := declared_languages(file, file.suffix[1:], options)):
        return declared[0]
    codes = languages_in_name(path, (options.source, *reports)) if file.suffix != ".tmx" else []
    others = [code for code in codes if not closeness(code, options.source) or target_served(code, reports)]
    return others[-1] if others else codes[0] if codes and file.suffix in CATALOGUE_SUFFIXES else ""


def _choose_among(group: list[tuple[str, InputFile]], options: ReadOptions, reports: Reports) -> Iterator[Member]:
    """Of files that differ only in their language, each target takes the closest: `es.po` and not `es_AR.po`."""
    codes, files = [code for code, _ in group], [file for _, file in group]
    is_catalogue = files[0].suffix in CATALOGUE_SUFFIXES
    for code in codes if is_catalogue or len(group) > 1 else ():
        first_of(reports).name_language(code)
    if len(set(codes)) == 1:
        yield from (Member(file, target_served(codes[0], reports) if is_catalogue else "") for file in files)
        return
    for target, (source, own) in sides_by_target(codes, options, reports).items():
        originals = files[source] if source is not None and files[source].suffix in CATALOGUE_SUFFIXES else None
        if own is not None:
            same = [file for code, file in group if code == codes[own]]
            yield from (Member(file, target, originals=originals) for file in same)
        elif originals and base_language(target) == "en":
            yield Member(originals, target)


def _is_plain(file: InputFile) -> bool:
    return file.suffix == ".txt" or file.suffix not in CORPUS_SUFFIXES


def _line_parallel(files: Files, source: str, target: str) -> dict[str, str]:
    """Each two text files that are named for the languages, such as `train.ja` and `train.en`."""
    plain = {path: without_extension(path, (".txt",)) for path, file in files.items() if _is_plain(file)}
    targets = {key: path for path, name in plain.items() if (key := without_language(name, target)) is not None}
    return {
        path: targets[key]
        for path, name in plain.items()
        if (key := without_language(name, source)) is not None and targets.get(key, path) != path
    }
