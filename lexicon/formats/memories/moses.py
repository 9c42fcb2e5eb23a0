"""Moses phrase tables, checked and turned into Parquet a block of rows at a time, with no Python run per row."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexicon.formats import limits
from lexicon.formats.detection import detect_format, wrong_kind
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.language_check import LanguageCheck
from lexicon.formats.memories.moses_layout import LABEL, TableLayout, find_table_layout
from lexicon.formats.records import SAMPLE_ROWS, ReadOptions, Report
from lexicon.formats.text import (
    choose_encoding,
    head_lines,
    head_text,
    line_ending,
    not_text,
    text_chunks,
    too_long,
    undecodable,
)
from mlcore.errors import InputError
from mlcore.languages.base import unescape
from mlcore.progress import Progress, silent

SCHEMA = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        *((name, pa.float32()) for name in ("forward", "backward", "count")),
    ],
    metadata={"termloom_phrase_table": "1"},
)
ROW_GROUP_ROWS = 500_000
ROW_GROUP_BYTES = 64 * limits.MB
ROUNDING = 1.001
"""Scores are printed to six digits, and sums of them can pass 1."""


def convert_phrase_table(
    path: Path, destination: Path | None, options: ReadOptions, report: Report, progress: Progress = silent
) -> None:
    """Write the table in its own direction; with no destination, only check and count. A failure leaves no file."""
    batches = read_phrase_table(path, options, report, progress)
    if destination is None:
        for _ in batches:
            pass
        return
    try:
        with pq.ParquetWriter(
            destination, SCHEMA, compression="snappy", use_dictionary=False, write_statistics=False
        ) as writer:
            group: list[pa.RecordBatch] = []
            rows = size = 0
            for batch in batches:
                if group and (rows + len(batch) > ROW_GROUP_ROWS or size > ROW_GROUP_BYTES):
                    writer.write_table(pa.Table.from_batches(group))
                    group, rows, size = [], 0, 0
                group.append(batch)
                rows, size = rows + len(batch), size + batch.nbytes
            writer.write_table(pa.Table.from_batches(group))
    except BaseException:
        destination.unlink(missing_ok=True)
        raise


def read_phrase_table(
    path: Path, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[pa.RecordBatch]:
    file = InputFile.at(path)
    if ".minphr" in file.name or ".binphr" in file.name:
        raise InputError(f"{file.name} is a binarised phrase table. Give the text table that it was made from.")
    if (found := detect_format(file, options)) not in ("moses", "text"):
        raise wrong_kind(file, found, "a phrase table")
    report.format = "moses"
    encoding = choose_encoding(file, options, report)
    layout = find_table_layout(file, head_lines(file, encoding))
    _describe(layout, report)
    check = LanguageCheck(file.name, options)
    for index, (first_line, lines) in enumerate(_blocks(file, encoding)):
        batch = _Block(file, layout, first_line, lines).parse(report)
        for source, target in _pairs(batch.slice(0, max(0, SAMPLE_ROWS - report.rows)), options):
            report.sample.append((source, target))
        report.rows += len(batch)
        if options.check_languages and len(batch):
            seen = np.linspace(0, len(batch) - 1, min(len(batch), 8 if index else 300), dtype=np.int64)
            for source, target in _pairs(batch.take(seen), options):
                check.see(source, target)
            check.refuse_if_swapped()
        progress(f"Reading {file.name}", file.share_read)
        if len(batch):
            yield batch
    if not report.rows:
        raise report.no_rows(file.name)
    check.finish()


def _describe(layout: TableLayout, report: Report) -> None:
    if layout.backward is None:
        report.note("The table has no inverse scores. Its first score was read as p(target | source).")
    elif (layout.forward, layout.backward) != (2, 0):
        report.note(f"By the counts, scores {layout.forward + 1} and {layout.backward + 1} are the two probabilities.")
    if layout.logarithms:
        report.note("The scores are logarithms, and were turned back into probabilities.")
    if any(layout.factored):
        report.note("The table is factored. Only the first factor of each word was kept.")


def _pairs(batch: pa.RecordBatch, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """As the project sees them, source first."""
    sides = [map(unescape, batch.column(side).to_pylist()) for side in ("source", "target")]
    return zip(sides[options.reverse], sides[not options.reverse], strict=True)


def _blocks(file: InputFile, encoding: str) -> Iterator[tuple[int, pa.StringArray]]:
    """The number of a block's first line, and its lines with their endings."""
    ending = line_ending(head_text(file, encoding)).encode()
    is_plain_utf8 = encoding == "utf-8" and not file.head.startswith(b"\xef\xbb\xbf")
    chunks = file.chunks() if is_plain_utf8 else (text.encode() for text in text_chunks(file, encoding) if text)
    pending, line = b"", 1
    while (chunk := next(chunks, b"")) or pending:
        data = pending + (chunk or ending)
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ending[0]) + 1
        offsets = np.concatenate(([0], ends)).astype(np.int32)
        pending = data[offsets[-1] :]
        if (at := data.find(b"\0")) >= 0:
            raise not_text(file, line + data.count(ending, 0, at))
        if (long := np.diff(offsets, append=len(data)) > limits.LINE_CHARACTERS).any():
            raise too_long(file, line + int(long.argmax()))
        lines = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(data))
        try:
            lines.validate(full=True)
        except pa.ArrowInvalid as error:
            valid = data.decode(errors="surrogateescape").encode(errors="replace")
            at = int((np.frombuffer(valid, np.uint8) != np.frombuffer(data, np.uint8)).argmax())
            raise undecodable(file, line + data.count(ending, 0, at), encoding) from error
        if len(lines):
            yield line, lines
        line += len(lines)


class _Block:
    """Some lines of a table, cut into fields."""

    def __init__(self, file: InputFile, layout: TableLayout, first_line: int, lines: pa.StringArray) -> None:
        self.file, self.layout = file, layout
        fields = pc.split_pattern(lines, "|||", max_splits=layout.counts_field + 1)
        offsets = fields.offsets.to_numpy()
        self.fields = fields.values
        self.starts, self.sizes = offsets[:-1], np.diff(offsets)
        self.lines = np.arange(first_line, first_line + len(lines))

    def parse(self, report: Report) -> pa.RecordBatch:
        if (short := self.sizes <= self.layout.scores_field).any():
            blank = (self.sizes == 1) & (_lengths(self.field(0)) == 0)
            self.refuse(short & ~blank, "the row does not read “source ||| target ||| scores”")
            self.starts, self.sizes, self.lines = self.starts[~blank], self.sizes[~blank], self.lines[~blank]
        forward, backward = self.probabilities()
        count = self.joint_counts(forward)
        source, target = self.phrases(0), self.phrases(1)
        unusable = {"a phrase is empty": (_lengths(source) == 0) | (_lengths(target) == 0)}
        if self.layout.hierarchical:
            unusable["a glue rule, which holds no term"] = _matches(source, r"(^| )</?s>( |$)|\[X\]\[S\]")
            unusable["a rule with a gap, which cannot be a term"] = _matches(source, LABEL * 2) | _matches(
                target, LABEL * 2
            )
        columns = [pa.array(column, pa.float32(), mask=np.isnan(column)) for column in (forward, backward, count)]
        batch = pa.record_batch([source, target, *columns], schema=SCHEMA)
        skipped = np.zeros(len(batch), bool)
        for reason, rows in unusable.items():
            if (rows := rows & ~skipped).any():
                report.skip(reason, self.file.where(self.lines[rows.argmax()]), int(rows.sum()))
                skipped |= rows
        return batch.filter(~skipped) if skipped.any() else batch

    def field(self, at: int) -> pa.StringArray:
        """Null in the rows that end before it."""
        absent = self.sizes <= at
        return pc.ascii_trim_whitespace(
            self.fields.take(pa.array(self.starts + at, mask=absent if absent.any() else None))
        )

    def phrases(self, side: int) -> pa.StringArray:
        phrases = self.field(side)
        if self.layout.hierarchical:
            phrases = pc.replace_substring_regex(phrases, rf"(^| +){LABEL}$", "")
        if self.layout.factored[side]:
            phrases = pc.replace_substring_regex(phrases, r"([^ ])\|[^ ]*", r"\1")
        return phrases

    def numbers(self, at: int, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """All the numbers in a field, where each row's start among them, and how many each row has."""
        field = self.field(at)
        if (empty := _lengths(field) == 0).any():
            field = pc.if_else(empty, None, field)
        words = pc.ascii_split_whitespace(field)
        offsets = words.offsets.to_numpy()
        try:
            values = words.values.cast(pa.float32()).to_numpy()
        except pa.ArrowInvalid:
            values = np.array([_number(word) for word in words.values], np.float32)
        if not (finite := np.isfinite(values)).all():
            bad = int(finite.argmin())
            row = np.searchsorted(offsets, bad, side="right") - 1
            self.refuse(np.arange(len(field)) == row, f"the {name} {quoted(words.values[bad].as_py())} is not a number")
        return values, offsets[:-1], np.diff(offsets)

    def probabilities(self) -> tuple[np.ndarray, np.ndarray]:
        layout = self.layout
        values, starts, sizes = self.numbers(layout.scores_field, "score")
        self.refuse(sizes != layout.score_count, f"the row does not have {layout.score_count} scores, as the others do")
        columns = []
        for at in (layout.forward, layout.backward):
            column = np.full(len(starts), np.nan, np.float32) if at is None else values[starts + at]
            if layout.logarithms:
                column = np.exp(np.minimum(column, 1))
            # A glue rule's only score can be the phrase penalty.
            if layout.score_count > 1 or not layout.hierarchical:
                self.refuse((column < 0) | (column > ROUNDING), "a probability is not between 0 and 1")
            columns.append(np.minimum(column, 1))
        return columns[0], columns[1]

    def joint_counts(self, forward: np.ndarray) -> np.ndarray:
        """The counts are of the target, the source and, since 2012, the pair."""
        values, starts, sizes = self.numbers(self.layout.counts_field, "count")
        if (values < 0).any():
            self.refuse(
                np.bincount(np.repeat(np.arange(len(sizes)), sizes), values < 0, len(sizes)) > 0, "a count is negative"
            )
        count = np.full(len(starts), np.nan, np.float32)
        count[sizes >= 3] = values[starts[sizes >= 3] + 2]
        if (two := sizes == 2).any():
            joint = forward[two] * values[starts[two] + 1]
            count[two] = np.where(np.isclose(joint, joint.round(), rtol=1e-3), joint.round(), joint)
        return count

    def refuse(self, rows: np.ndarray, problem: str) -> None:
        if rows.any():
            raise self.file.error(
                self.lines[rows.argmax()], f"{problem}. Mend or remove the line, or write the table again."
            )


def _lengths(strings: pa.StringArray) -> np.ndarray:
    return np.diff(np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1, 4 * strings.offset))


def _matches(strings: pa.StringArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)


def _number(word: pa.StringScalar) -> float:
    try:
        return word.cast(pa.float32()).as_py()
    except pa.ArrowInvalid:
        return np.nan
