"""Documents and their translations: two files, or two folders or zip archives paired by name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lexicon.formats import limits
from lexicon.formats.archives import ZIP_MAGIC, folder_files, members, open_archive
from lexicon.formats.detection import detect_format
from lexicon.formats.documents.file_names import loose_name, without_extension, without_language
from lexicon.formats.documents.running_text import DOCUMENT_FORMATS, DOCUMENT_SUFFIXES, document_text
from lexicon.formats.files import InputFile
from lexicon.formats.language_check import LanguageCheck
from lexicon.formats.language_codes import code_for_label
from lexicon.formats.markup import without_break_hints
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from mlcore.errors import InputError

Files = dict[str, InputFile]
OPENING_CHARACTERS = 200
PASSAGES_CHECKED = 20


@dataclass(frozen=True)
class DocumentPair:
    name: str
    source_name: str
    target_name: str


@dataclass(frozen=True)
class Pairing:
    pairs: list[DocumentPair]
    unpaired: list[str]


def read_document(path: Path, language: str, encoding: str = "") -> str:
    """Plain text comes back exactly as decoded, less a byte-order mark, so that offsets into it are the file's."""
    return document_text(InputFile.at(path), language, encoding, Report())


def pair_documents(source: Path, target: Path, options: ReadOptions) -> Pairing:
    with ExitStack() as stack:
        return _open(source, target, options, stack)[0]


def read_documents(source: Path, target: Path, options: ReadOptions, report: Report) -> Iterator[tuple[str, str, str]]:
    """Each pair's name, source text and target text. Among several, a pair with no readable text is skipped."""
    report.format = "documents"
    check = LanguageCheck(f"{source.name} and {target.name}", options, two_files=True)
    causes = []
    with ExitStack() as stack:
        pairing, sources, targets = _open(source, target, options, stack)
        for name in pairing.unpaired:
            report.skip("no document of that name on the other side", name)
        for pair in pairing.pairs:
            try:
                source_text = document_text(sources[pair.source_name], options.source, options.encoding, report)
                target_text = document_text(targets[pair.target_name], options.target, options.encoding, report)
            except NoRowsError as error:
                if len(pairing.pairs) == 1:
                    raise
                report.skip("empty, or not a readable document", pair.name)
                report.note(str(error))
                causes.append(str(error))
                continue
            source_text, target_text = without_break_hints(source_text), without_break_hints(target_text)
            if check.rows < 20 * PASSAGES_CHECKED:
                for passages in zip(_passages(source_text), _passages(target_text), strict=True):
                    check.see(*passages)
                check.refuse_if_swapped()
            report.keep(*(" ".join(text.lstrip()[:OPENING_CHARACTERS].split()) for text in (source_text, target_text)))
            yield pair.name, source_text, target_text
    if not report.rows:
        raise (
            NoRowsError(f"No pair in {source.name} can be read. {causes[0]}") if causes else report.no_rows(source.name)
        )


def _passages(text: str) -> list[str]:
    step = len(text) // PASSAGES_CHECKED + 1
    return [text[at * step : at * step + min(step, 500)] for at in range(PASSAGES_CHECKED)]


def _open(source: Path, target: Path, options: ReadOptions, stack: ExitStack) -> tuple[Pairing, Files, Files]:
    if options.reverse:
        source, target = target, source
    sources, targets = _files(source, options.source, stack), _files(target, options.target, stack)
    if sources is None and targets is None:
        if source.samefile(target):
            raise InputError(f"{source.name} was given twice. Give a document and its translation.")
        pair = DocumentPair(source.name, source.name, target.name)
        return Pairing([pair], []), {source.name: InputFile.at(source)}, {target.name: InputFile.at(target)}
    if sources is None or targets is None:
        raise InputError(
            f"Only one of {source.name} and {target.name} is a single document. "
            "Give two files, or two folders or zip archives."
        )
    left = _documents(source, sources, options.source, options.target)
    right = _documents(target, targets, options.target, options.source)
    found = _pair_by_name(left, right, options, are_one=source.samefile(target))
    if not found:
        raise InputError(
            f"No document in {source.name} has a namesake in {target.name}; the first ones are {left[0]} and "
            f"{right[0]}. Give each translation the name of its original, with or without a language tag."
        )
    pairs = [DocumentPair(name, name, found[name]) for name in sorted(found)]
    used = (
        {sources[name].name for name in found} | {targets[name].name for name in found.values()}
        if source.samefile(target)
        else set()
    )
    paired_targets = set(found.values())
    unpaired = [file.name for name, file in sources.items() if name not in found]
    unpaired += [file.name for name, file in targets.items() if name not in paired_targets]
    return Pairing(pairs, [name for name in dict.fromkeys(unpaired) if name not in used]), sources, targets


def _files(path: Path, language: str, stack: ExitStack) -> Files | None:
    """The files of a folder or archive by their path in it; None for a single document."""
    if path.is_dir():
        return folder_files(path)
    file = InputFile.at(path)
    if not file.head.startswith(ZIP_MAGIC) or detect_format(file, ReadOptions(language, language)) != "zip":
        return None
    archive = stack.enter_context(open_archive(file, limits.DOCUMENT_ARCHIVE_BYTES))
    return members(file, archive)


def _documents(path: Path, files: Files, language: str, other_language: str) -> list[str]:
    """The names that could be this side's documents. A site may keep both languages side by side."""
    names = [
        name
        for name, file in files.items()
        if file.suffix in ("", *DOCUMENT_SUFFIXES) or code_for_label(file.suffix[1:], (language,))
    ]
    own = {name: without_language(_stem(name), language) for name in names}
    own_keys = set(own.values()) - {None}
    names = [
        name for name in names if own[name] is not None or without_language(_stem(name), other_language) not in own_keys
    ]
    if not names:
        raise InputError(f"{path.name} holds no documents. Give {DOCUMENT_FORMATS}.")
    return names


def _pair_by_name(sources: list[str], targets: list[str], options: ReadOptions, are_one: bool) -> dict[str, str]:
    """Try ever looser readings of the names. A name that fits two files pairs with neither."""
    if len(sources) == 1 == len(targets) and not are_one:
        return {sources[0]: targets[0]}
    readings: list[Callable[[str, str], str]] = [
        lambda name, language: name,
        lambda name, language: name.casefold(),
        lambda name, language: loose_name(_stem(name)),
        lambda name, language: _untagged(_stem(name), language, 1),
        lambda name, language: _untagged(_stem(name), language, 4),
        lambda name, language: _untagged(_stem(name.partition("/")[2] or name), language, 4),
        lambda name, language: _untagged(_stem(PurePosixPath(name).name), language, 4),
    ]
    found: dict[str, str] = {}
    # Sides that were given the wrong way round must pair up, so that the language check can say so.
    other = {options.source: options.target, options.target: options.source}
    crossed = [lambda name, language: _untagged(_stem(name), other[language], 4)]
    for reading in readings[3:] if are_one else readings + crossed:
        taken = set(found.values())
        left = _unique((reading(name, options.source), name) for name in sources if name not in found)
        right = _unique((reading(name, options.target), name) for name in targets if name not in taken)
        found |= {
            name: right[key] for key, name in left.items() if key in right and not (are_one and right[key] == name)
        }
    return found


def _stem(name: str) -> str:
    return without_extension(name, DOCUMENT_SUFFIXES)


def _untagged(name: str, language: str, tags: int) -> str:
    for _ in range(tags):
        shorter = without_language(name, language)
        if shorter is None:
            break
        name = shorter
    return loose_name(name)


def _unique(keyed: Iterable[tuple[str, str]]) -> dict[str, str]:
    names = defaultdict(list)
    for key, name in keyed:
        names[key].append(name)
    return {key: found[0] for key, found in names.items() if len(found) == 1}
