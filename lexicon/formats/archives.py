"""Zip archives, read in place and within limits. Nothing is unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from lexicon.formats import limits
from lexicon.formats.files import UNPACKING_ERRORS, InputFile
from lexicon.formats.text import detect_encoding
from mlcore.errors import InputError

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
UTF8_NAME_FLAG = 0x800
END_RECORDS_WITHIN = 2**17
# The other methods unpack without bound before a size can be checked.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def open_archive(file: InputFile, most: int = limits.UNPACKED_BYTES) -> Iterator[zipfile.ZipFile]:
    with io.BytesIO(file.read_all(limits.DOCUMENT_BYTES)) if file.gzipped else file.open_packed() as stream:
        try:
            if _index_bytes(stream) > limits.ARCHIVE_INDEX_BYTES:
                raise _too_many_files(file)
            archive = zipfile.ZipFile(stream)
        except UNPACKING_ERRORS as error:
            raise file.damaged() from error
        with archive:
            entries = archive.infolist()
            if len(entries) > limits.ARCHIVE_MEMBERS:
                raise _too_many_files(file)
            # zipfile reads no more of a member than its stated size.
            allowance = limits.unpacked_allowance(file.size, most)
            if sum(entry.file_size for entry in entries) > allowance:
                raise InputError(
                    f"{file.name} unpacks to more than {limits.in_words(allowance)}, the limit for an archive of its "
                    "size and kind. Split it, or give its files unpacked."
                )
            if any(entry.flag_bits & 1 for entry in entries):
                raise InputError(f"{file.name} is protected by a password. Pack it again without one.")
            if any(entry.compress_type not in METHODS for entry in entries):
                raise InputError(
                    f"{file.name} uses an unusual packing method. Pack it again as a standard zip archive."
                )
            yield archive


def _index_bytes(stream: IO[bytes]) -> int:
    """The size of the list of members, all of which zipfile loads before they can be counted."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - END_RECORDS_WITHIN))
    tail = stream.read()
    end = tail.rfind(b"PK\x05\x06")
    is_zip64 = tail[end - 20 : end - 16] == b"PK\x06\x07"
    return int.from_bytes(tail[end - 36 : end - 28] if is_zip64 else tail[end + 12 : end + 16], "little") * (end >= 0)


def _too_many_files(file: InputFile) -> InputError:
    return InputError(f"{file.name} holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files. Split it.")


def members(file: InputFile, archive: zipfile.ZipFile) -> dict[str, InputFile]:
    """The user's files by their path in the archive, in order of name. Windows writes names in a legacy encoding."""
    entries = archive.infolist()
    raw = {entry: entry.filename.encode("cp437") for entry in entries if not entry.flag_bits & UTF8_NAME_FLAG}
    encoding = detect_encoding(b"\n".join(raw.values()))
    found = {}
    for entry in entries:
        path = (raw[entry].decode(encoding, "replace") if entry in raw else entry.filename).replace("\\", "/")
        if not path.endswith("/") and not is_clutter(path):
            if path in found:
                raise InputError(f"{file.name} holds two files named {path}. Pack it again with one of them.")
            found[path] = member(file, archive, entry, path)
    return dict(sorted(found.items()))


def member(file: InputFile, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: str = "") -> InputFile:
    return InputFile(f"{file.name}/{path or entry.filename}", entry.file_size, partial(archive.open, entry))


def folder_files(folder: Path, wanted: Callable[[str], bool] = lambda name: True) -> dict[str, InputFile]:
    """As `members`, for a folder. `wanted` is asked about each file's name."""
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in names if wanted(name) and not is_clutter(name)):
            if path.is_file():
                name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")
                files[name] = InputFile.at(path, f"{folder.name}/{name}".lstrip("/"))
        if len(files) > limits.ARCHIVE_MEMBERS:
            raise InputError(
                f"{folder.name} holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files. Give it in parts."
            )
    return dict(sorted(files.items()))


def is_clutter(path: str) -> bool:
    """What operating systems, editors and package managers leave beside the user's files."""
    return any(
        (part.startswith((".", "~$")) and part not in (".", ".."))
        or part.lower() in ("__macosx", "thumbs.db", "desktop.ini", "node_modules")
        for part in path.split("/")
    )
