"""Bytes to text, and text to lines."""

import codecs
from collections.abc import Iterator

import chardet

from lexicon.formats import limits
from lexicon.formats.files import CHUNK_BYTES, InputFile, quoted
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from mlcore.errors import InputError

NOT_FOR_FILES = frozenset({"idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-7", "undefined", "charmap"})
BYTE_ORDER_MARK = "\ufeff"


def choose_encoding(file: InputFile, options: ReadOptions, report: Report) -> str:
    """The user's encoding, or else the detected one."""
    if not file.head:
        raise NoRowsError(f"{file.name} is empty. Check that it was saved or copied completely.")
    earlier = report.encoding
    report.encoding = known_encoding(options.encoding) if options.encoding else detect_encoding(file.head)
    if not report.encoding:
        raise InputError(f"{quoted(options.encoding)} is not an encoding. Try utf-8, utf-16, cp1252 or cp932.")
    if not options.encoding and not report.encoding.startswith("utf"):
        _refuse_damaged_utf8(file)
        words = (word for word in head_text(file, report.encoding).split() if not word.isascii())
        if report.encoding != earlier and (word := next(words, "")):
            report.note(
                f"{file.name} is not in UTF-8, and was read as {report.encoding}, which gives {quoted(word)}. "
                "If that is garbled, name the right encoding."
            )
    return report.encoding


def _refuse_damaged_utf8(file: InputFile) -> None:
    """One bad byte in UTF-8 makes it pass for a legacy encoding, in which all its other letters would be garbled."""
    text = file.head.decode(errors="replace")
    if len(text) - len(text.encode("ascii", "ignore")) >= 3 * text.count("\ufffd") > 0:
        raise undecodable(file, text.partition("\ufffd")[0].count("\n") + 1, "utf-8")


def detect_encoding(data: bytes) -> str:
    """What starts as ASCII is read on as UTF-8, and so is binary data, which the reading then refuses by its line."""
    found = chardet.detect(data, max_bytes=CHUNK_BYTES, compat_names=False, exclude_encodings=("utf-7", "hz"))
    return "utf-8" if found["encoding"] in (None, "ascii", "utf-8-sig") else known_encoding(str(found["encoding"]))


def known_encoding(name: str) -> str:
    """Python's name for a text encoding, or empty."""
    try:
        "a".encode(name.strip())
        found = codecs.lookup(name.strip()).name
    except (LookupError, ValueError):
        return ""
    return "" if found in NOT_FOR_FILES else found


def head_text(file: InputFile, encoding: str) -> str:
    """The start of the file, only for working out its layout: the reading proper reports bad bytes."""
    return file.head.decode(encoding, "replace").removeprefix(BYTE_ORDER_MARK)


def head_lines(file: InputFile, encoding: str) -> list[str]:
    text = head_text(file, encoding)
    lines = text.split(line_ending(text))
    return [line.rstrip("\r") for line in (lines[:-1] if len(file.head) == CHUNK_BYTES and lines[1:] else lines)]


def line_ending(text: str) -> str:
    """A stray carriage return must not shift the lines of a corpus, so it ends a line only where nothing else does."""
    return "\r" if "\r" in text and "\n" not in text.rstrip("\n") and "\r\n" not in text else "\n"


def text_chunks(file: InputFile, encoding: str, most: int | None = None) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    chunks = file.chunks() if most is None else file.chunks_up_to(most)
    line, blank, first = 1, 0, True
    while True:
        chunk = next(chunks, b"")
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            sound = error.object[: error.start].decode(error.encoding, "replace")
            raise undecodable(file, line + sound.count("\n"), encoding) from error
        except UnicodeError as error:
            raise undecodable(file, line, encoding) from error
        if (at := text.find("\0")) >= 0:
            raise not_text(file, line + text.count("\n", 0, at))
        blank = blank + len(text) if text.isspace() else 0
        if blank > limits.BLANK_CHARACTERS:
            raise file.error(line, f"over {limits.BLANK_CHARACTERS:,} blank characters in a row. Remove them.")
        yield text.removeprefix(BYTE_ORDER_MARK) if first else text
        if not chunk:
            return
        line, first = line + text.count("\n"), False


def read_whole(file: InputFile, options: ReadOptions, report: Report, most: int) -> str:
    return "".join(text_chunks(file, choose_encoding(file, options, report), most))


def read_lines(file: InputFile, encoding: str, most: int | None = None) -> Iterator[str]:
    """Lines without their line feed. A carriage return before it is left for the caller to strip."""
    ending, pending, count = line_ending(head_text(file, encoding)), "", 0
    for text in text_chunks(file, encoding, most):
        lines = (pending + text).split(ending)
        if max(map(len, lines)) > limits.LINE_CHARACTERS:
            raise too_long(
                file, count + 1 + next(n for n, line in enumerate(lines) if len(line) > limits.LINE_CHARACTERS)
            )
        pending = lines.pop()
        count += len(lines)
        yield from lines
    if pending:
        yield pending


def undecodable(file: InputFile, line: int, encoding: str) -> InputError:
    if b"\0" in file.head[:1024] and not encoding.startswith(("utf-16", "utf-32")):
        return not_text(file, line)
    return file.error(
        line, f"this is not valid {encoding} text. Name the file's encoding (--encoding), or save it as UTF-8."
    )


def not_text(file: InputFile, line: int) -> InputError:
    return file.error(
        line,
        "there is binary data here, not text. Give a text file or, if it is UTF-16 with no byte-order mark, "
        "name the encoding (--encoding utf-16-le).",
    )


def too_long(file: InputFile, line: int) -> InputError:
    return file.error(
        line, f"the line is longer than the limit of {limits.LINE_CHARACTERS:,} characters. Put one entry on a line."
    )
