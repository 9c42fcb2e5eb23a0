"""A folder of corpora is read as a zip archive of its files."""

from collections.abc import Mapping
from pathlib import Path, PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from lexicon.formats.archives import is_clutter
from lexicon.formats.corpus_archive import CORPUS_SUFFIXES
from lexicon.formats.detection import KEYED_SUFFIXES
from lexicon.formats.language_codes import WELL_KNOWN
from lexicon.formats.preview import CORPORA


def is_corpus_folder(kind: str, files: Mapping[str, Path]) -> bool:
    return kind in CORPORA and len(files) == 1 and all(path.is_dir() for path in files.values())


def pack_folder(folder: Path, archive: Path) -> Path:
    """Only the files that can hold translations, since the folder may be a program's whole source."""
    with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            suffix = PurePath(name.lower().removesuffix(".gz")).suffix
            is_wanted = suffix in (*CORPUS_SUFFIXES, *KEYED_SUFFIXES) or suffix[1:] in WELL_KNOWN
            if is_wanted and path.is_file() and not is_clutter(name):
                packed.write(path, name)
    return archive
