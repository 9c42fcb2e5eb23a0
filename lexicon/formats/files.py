"""An input file's bytes, whether it is on disk or in an archive, gzipped or not."""

import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isal import igzip, isal_zlib

from lexicon.formats import limits
from mlcore.errors import InputError

CHUNK_BYTES = limits.MB
PACKED_BYTES_TRIED = 2 * limits.MB
GZIP_MAGIC = b"\x1f\x8b"
# zipfile reports a damaged or encrypted member with the first four of these.
UNPACKING_ERRORS: tuple[Any, ...] = (
    ValueError, RuntimeError, struct.error, zipfile.BadZipFile, OSError, EOFError, isal_zlib.error, zlib.error,
)  # fmt: skip


class InputFile:
    def __init__(self, name: str, size: int, opener: Callable[[], IO[bytes]], path: Path | None = None) -> None:
        self.name = name
        self.size = size
        self.opener = opener
        self.path = path
        self.share_read = 0.0

    @classmethod
    def at(cls, path: Path, name: str = "") -> "InputFile":
        name = name or path.name
        try:
            if path.is_dir():
                raise InputError(f"{name} is a folder. Give a file, or a zip archive of the folder.")
            if not path.is_file():
                raise InputError(f"{path} is not there, or is not a regular file. Check the name.")
            return cls(name, path.stat().st_size, lambda: path.open("rb"), path)
        except OSError as error:
            raise InputError(
                f"{name} cannot be opened: {error.strerror}. Check the name and its permissions."
            ) from error

    @property
    def suffix(self) -> str:
        """In lower case, and without a closing `.gz`."""
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def gzipped(self) -> bool:
        with self.open_packed() as packed:
            try:
                return packed.read(2) == GZIP_MAGIC
            except UNPACKING_ERRORS as error:
                raise self.damaged() from error

    @cached_property
    def head(self) -> bytes:
        """The first megabyte, from which format and encoding are worked out."""
        chunks = self.chunks()
        head = next(chunks, b"")
        # Unpacking alone shows an excess long before parsing would reach it.
        while self.gzipped and self.share_read * self.size < PACKED_BYTES_TRIED and next(chunks, b""):
            pass
        self.share_read = 0.0
        return head

    def open_packed(self) -> IO[bytes]:
        try:
            return self.opener()
        except UNPACKING_ERRORS as error:
            cause = getattr(error, "strerror", None) or "it is damaged, encrypted or packed in an unusual way"
            raise InputError(f"{self.name} cannot be opened: {cause}. Give a readable copy.") from error

    def chunks(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        """The unpacked bytes."""
        total = 0
        with ExitStack() as stack:
            packed = stack.enter_context(self.open_packed())
            stream = stack.enter_context(igzip.IGzipFile(fileobj=packed, mode="rb")) if self.gzipped else packed
            while True:
                try:
                    chunk = stream.read(size)
                except UNPACKING_ERRORS as error:
                    raise self.damaged() from error
                if not chunk:
                    return
                total += len(chunk)
                if self.gzipped and total > limits.unpacked_allowance(packed.tell()):
                    raise InputError(
                        f"{self.name} unpacks to more than {limits.PACKING_RATIO} times its size, or past "
                        f"{limits.in_words(limits.UNPACKED_BYTES)}. If it really is text, unpack it first."
                    )
                self.share_read = min(1.0, packed.tell() / max(1, self.size))
                yield chunk

    def read_all(self, most: int) -> bytes:
        """The whole file, for formats that cannot be streamed."""
        return b"".join(self.chunks_up_to(most))

    def chunks_up_to(self, most: int) -> Iterator[bytes]:
        total = 0
        for chunk in self.chunks():
            total += len(chunk)
            if max(total, self.size) > most:
                raise InputError(
                    f"{self.name} is larger than {limits.in_words(most)}, the limit for this kind of file. Split it."
                )
            yield chunk

    def damaged(self) -> InputError:
        return InputError(f"{self.name} is damaged or cut short, and cannot be unpacked. Copy or pack it again.")

    def error(self, line: int | str, problem: str) -> InputError:
        return InputError(f"{self.where(line)}: {problem}")

    def where(self, line: int | str) -> str:
        return f"{self.name}, line {line}"


def quoted(text: str) -> str:
    """A short, printable piece of the user's text for a message."""
    text = text.strip()
    shown = "".join(character if character.isprintable() else " " for character in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"
