"""Working out which resources a handful of dropped files make. The preview lets the admin correct it."""

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from zipfile import ZipFile

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.corpus_archive import CORPUS_SUFFIXES
from lexicon.formats.detection import KEYED_SUFFIXES
from lexicon.formats.documents.file_names import loose_name, without_language
from lexicon.formats.documents.running_text import DOCUMENT_SUFFIXES
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import closeness
from lexicon.formats.memories.line_pairs import are_line_parallel
from lexicon.formats.preview import guess_kind, languages_in
from lexicon.formats.targets import languages_in_name, target_served
from lexicon.models import Project, Resource
from mlcore.errors import InputError

Kind = Resource.Kind
Parts = dict[str, Path]
MAYBE_TABLES = (".txt", ".docx")
MOST_SEPARATE_CORPORA = 10
"""More are taken as one archive, with one preview to confirm and one import."""


class Dropped(NamedTuple):
    kind: str
    files: Parts
    target: str = ""
    """The language that the translation is named for."""

    @property
    def options(self) -> dict[str, Any]:
        return {"targets": [self.target]} if self.target else {}


def _language_of(path: Path, project: Project) -> str:
    """One of the project's, wherever the name has it, or another that the name ends with."""
    own = [project.source, *project.targets]
    tags = languages_in_name(path.name, own)
    if tags and (served := target_served(tags[-1], own)):
        return served
    return next((code for code in own if without_language(path.name.casefold(), code) is not None), "".join(tags[-1:]))


def _two_sides(main: Path, target: Path, language: str) -> Dropped:
    suffixes = {PurePath(path.name.lower().removesuffix(".gz")).suffix for path in (main, target)}
    if suffixes == {".txt"}:
        are_documents = not are_line_parallel(InputFile.at(main), InputFile.at(target))
    else:
        are_documents = bool(suffixes & {*DOCUMENT_SUFFIXES, ".zip"})
    return Dropped(Kind.DOCUMENTS if are_documents else Kind.CORPUS, {"main": main, "target": target}, language)


def _name_for(paths: Sequence[Path]) -> str:
    return paths[0].name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")


def _copied(paths: Sequence[Path], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for name, count in Counter(path.name.casefold() for path in paths).items():
        if count > 1:
            raise InputError(f"Two files are named {name}. Rename one, or add the folders as zip archives.")
    for path in paths:
        shutil.copyfile(path, folder / path.name)
    return folder


def gather(parts: Mapping[str, Sequence[Path]], scratch: Path) -> Parts:
    """One path for each part: the files themselves or, if a side has several, folders that are named after them."""
    if all(len(paths) == 1 for paths in parts.values()):
        return {part: paths[0] for part, paths in parts.items()}
    return {
        part: _copied(paths, Path(tempfile.mkdtemp(dir=scratch), _name_for(paths))) for part, paths in parts.items()
    }


def _with_translations(project: Project, paths: Sequence[Path], scratch: Path) -> list[Dropped]:
    """A resource for each language that the originals were translated into."""
    groups: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        groups[_language_of(path, project)].append(path)
    if len(paths) == 2 and len(groups) == 1:
        return [_two_sides(paths[0], paths[1], "")]
    # An original often has no tag, and with only two files a translation may have none.
    originals = groups.pop(project.source, None) or groups.pop("", None)
    if not originals or not groups or ("" in groups and len(paths) > 2):
        raise InputError(
            f"The names do not tell which language each document is in: {_name_for(groups.get('') or paths)}. "
            f"Name them like intro.{project.source}.md and intro.{project.targets[0]}.md, "
            "or use “Say which file is which”."
        )
    found: list[Dropped] = []
    for language, translations in groups.items():
        named = "" if [language] == project.targets else language
        if len(originals) == 1 and (len(translations) == 1 or _are_versions(originals[0], translations, project)):
            for translation in translations:
                copy = _copied(originals, Path(tempfile.mkdtemp(dir=scratch))) / originals[0].name if found else None
                found.append(_two_sides(copy or originals[0], translation, named))
        else:
            found.append(Dropped(Kind.DOCUMENTS, gather({"main": originals, "target": translations}, scratch), named))
    return found


def _are_versions(original: Path, translations: Sequence[Path], project: Project) -> bool:
    """Whether each is named after the original, as `intro.de.docx` and `intro v2.de.pdf` are."""
    stem = original.stem.casefold()
    words = (without_language(stem, project.source) or loose_name(stem)).split()
    return all(loose_name(path.name.casefold()).split()[: len(words)] == words for path in translations)


def _packed(paths: Sequence[Path], scratch: Path) -> Path:
    archive, seen = scratch / f"{_name_for(paths)}.zip", Counter[str]()
    with ZipFile(archive, "w", strict_timestamps=False) as packed:
        for path in paths:
            seen[path.name] += 1
            packed.write(path, f"{seen[path.name]}/{path.name}" if seen[path.name] > 1 else path.name)
    return archive


def _belong_together(paths: Sequence[Path]) -> bool:
    """Many files do, and so do those of one program in several languages."""
    are_keyed = any(path.suffix.lower() in KEYED_SUFFIXES for path in paths)
    languages = {tuple(tags) for path in paths if (tags := languages_in_name(path.name))}
    return len(paths) > MOST_SEPARATE_CORPORA or len(languages) > 1 or (are_keyed and len(paths) > 1)


def by_kind(paths: Sequence[Path], scratch: Path) -> dict[str, list[Path]]:
    """Corpora that belong together become one archive."""
    found: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        found[guess_kind(path)].append(path)
    loose = [path for path in found[Kind.CORPUS] if InputFile.at(path).suffix in (*CORPUS_SUFFIXES, *KEYED_SUFFIXES)]
    if _belong_together(loose):
        packed = set(loose)
        found[Kind.CORPUS] = [_packed(loose, scratch), *(path for path in found[Kind.CORPUS] if path not in packed)]
    return found


def languages_dropped(files: Mapping[str, Sequence[Path]]) -> list[str]:
    """Those that the files name, with the likeliest source first."""
    inside: list[str] = []
    for kind, path in ((kind, path) for kind, paths in files.items() for path in paths if kind != Kind.DOCUMENTS):
        with suppress(InputError):
            own = languages_in(kind, CorpusFiles(path))
            inside += [code for code in own if not any(closeness(code, earlier) for earlier in inside)]
    named = [tag for path in files.get(Kind.DOCUMENTS, ()) for tag in languages_in_name(path.name)[-1:]]
    return list(dict.fromkeys(inside + sorted(named, key=lambda tag: not closeness(tag, "en"))))


def sort_dropped(project: Project, files: Mapping[str, Sequence[Path]], scratch: Path) -> list[Dropped]:
    """`files` are by kind."""
    alignments, monolingual = files.get("alignments", ()), files.get(Kind.DOCUMENTS, ())
    alone = [(kind, paths) for kind, paths in files.items() if kind not in ("alignments", Kind.DOCUMENTS)]
    resources = [Dropped(kind, {"main": path}) for kind, paths in alone for path in paths]
    if len(monolingual) > 1:
        resources += _with_translations(project, monolingual, scratch)
    elif monolingual:
        suffix = monolingual[0].suffix.lower()
        is_table = suffix not in DOCUMENT_SUFFIXES or suffix in MAYBE_TABLES
        resources.append(Dropped(Kind.CORPUS if is_table else Kind.DOCUMENTS, {"main": monolingual[0]}))
    if alignments:
        corpora = [each.files for each in resources if each.kind == Kind.CORPUS]
        # Aligners read line-parallel files, so those are meant rather than a catalogue dropped beside them.
        corpora = [parts for parts in corpora if "target" in parts] or corpora
        if len(alignments) > 1 or len(corpora) != 1:
            raise InputError(
                f"{alignments[0].name} holds word alignments. Add it together with the one tokenised corpus that it "
                "belongs to."
            )
        corpora[0]["alignments"] = alignments[0]
    return resources
