"""Working out which resources a handful of dropped files make. The preview lets the admin correct it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath
from zipfile import ZipFile

from lexicon.formats.corpus_archive import CORPUS_SUFFIXES
from lexicon.formats.documents.file_names import without_language
from lexicon.formats.documents.running_text import DOCUMENT_SUFFIXES
from lexicon.formats.files import InputFile
from lexicon.formats.preview import guess_kind
from lexicon.models import Project, Resource
from mlcore.errors import InputError

Kind = Resource.Kind
Parts = dict[str, Path]
MAYBE_TABLES = (".txt", ".docx")
MOST_SEPARATE_CORPORA = 10
"""More are taken as one archive, with one preview to confirm and one import."""


def _named_for(path: Path, language: str) -> bool:
    return without_language(path.name.casefold(), language) is not None


def _line_count(path: Path) -> int:
    count, unfinished = 0, b""
    for chunk in InputFile.at(path).chunks():
        *lines, last = (unfinished + chunk).split(b"\n")
        count, unfinished = count + sum(1 for line in lines if line.strip()), last.strip()[:1]
    return count + len(unfinished)


def _two_sides(project: Project, paths: Sequence[Path]) -> tuple[str, Parts]:
    main, target = sorted(paths, key=lambda path: _named_for(path, project.target) - _named_for(path, project.source))
    suffixes = {PurePath(path.name.lower().removesuffix(".gz")).suffix for path in paths}
    if suffixes == {".txt"}:
        are_documents = _line_count(main) != _line_count(target)
    else:
        are_documents = bool(suffixes & {*DOCUMENT_SUFFIXES, ".zip"})
    return Kind.DOCUMENTS if are_documents else Kind.CORPUS, {"main": main, "target": target}


def gather(paths: Sequence[Path], folder: Path) -> Path:
    """One path for a side: the file itself, or a folder that several are moved into."""
    if len(paths) == 1:
        return paths[0]
    folder.mkdir()
    taken = set()
    for path in paths:
        if path.name.casefold() in taken:
            raise InputError(f"Two files are named {path.name}. Rename one, or add the folders as zip archives.")
        taken.add(path.name.casefold())
        path.rename(folder / path.name)
    return folder


def _two_folders(project: Project, paths: Sequence[Path], scratch: Path) -> Parts:
    sources = [path for path in paths if _named_for(path, project.source)]
    targets = [path for path in paths if _named_for(path, project.target)]
    if not sources or not targets or sorted([*sources, *targets]) != sorted(paths):
        raise InputError(
            "The names of these documents do not tell which language each is in. Name them like "
            f"intro.{project.source}.md and intro.{project.target}.md, or use “Say which file is which”."
        )
    return {"main": gather(sources, scratch / project.source), "target": gather(targets, scratch / project.target)}


def _packed(paths: Sequence[Path], scratch: Path) -> Path:
    archive, seen = scratch / f"{len(paths)} files.zip", Counter[str]()
    with ZipFile(archive, "w", strict_timestamps=False) as packed:
        for path in paths:
            seen[path.name] += 1
            packed.write(path, f"{seen[path.name]}/{path.name}" if seen[path.name] > 1 else path.name)
    return archive


def sort_dropped(project: Project, paths: Sequence[Path], scratch: Path) -> list[tuple[str, Parts]]:
    """Each resource's kind, and its files by part."""
    by_kind: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        by_kind[guess_kind(path)].append(path)
    alignments, monolingual = by_kind.pop("alignments", []), by_kind.pop(Kind.DOCUMENTS, [])
    loose = {path for path in by_kind[Kind.CORPUS] if InputFile.at(path).suffix in CORPUS_SUFFIXES}
    if len(loose) > MOST_SEPARATE_CORPORA:
        others = [path for path in by_kind[Kind.CORPUS] if path not in loose]
        by_kind[Kind.CORPUS] = [_packed([path for path in paths if path in loose], scratch), *others]
    resources = [(kind, {"main": path}) for kind, found in by_kind.items() for path in found]
    if len(monolingual) > 2:
        resources.append((Kind.DOCUMENTS, _two_folders(project, monolingual, scratch)))
    elif len(monolingual) == 2:
        resources.append(_two_sides(project, monolingual))
    elif monolingual:
        is_table = (
            monolingual[0].suffix.lower() not in DOCUMENT_SUFFIXES or monolingual[0].suffix.lower() in MAYBE_TABLES
        )
        resources.append((Kind.CORPUS if is_table else Kind.DOCUMENTS, {"main": monolingual[0]}))
    if alignments:
        corpora = [parts for kind, parts in resources if kind == Kind.CORPUS]
        # Aligners read line-parallel files, so those are meant rather than a catalogue dropped beside them.
        corpora = [parts for parts in corpora if "target" in parts] or corpora
        if len(alignments) > 1 or len(corpora) != 1:
            raise InputError(
                f"{alignments[0].name} holds word alignments. Add it together with the one tokenised corpus that it "
                "belongs to, or use “Say which file is which”."
            )
        corpora[0]["alignments"] = alignments[0]
    return resources
