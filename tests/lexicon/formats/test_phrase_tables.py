import gzip
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lexicon.formats.memories.moses import convert_phrase_table
from lexicon.formats.records import Report
from mlcore.errors import InputError
from tests.lexicon.formats.support import options, write

ROW = "clé ||| key ||| 0.5 0.1 0.25 0.2 ||| 0-0 ||| 4 8 2 ||| |||\n"


def convert(content, languages="fr en", **corrections):
    report = Report()
    convert_phrase_table(write("table", content), Path("out"), options(languages, **corrections), report)
    return [tuple(row.values()) for row in pq.read_table("out").to_pylist()], report


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (ROW, 2),
        (gzip.compress(ROW.encode()), 2),
        (ROW.encode("cp1252"), 2),
        (("\n" + ROW + "\n").replace("\n", "\r\n").encode("utf-16"), 2),
        ("clé ||| key ||| 0.5 0.1 0.25 0.2 2.718", None),
        ("clé ||| key ||| (0) ||| (0) ||| 0.5 0.1 0.25 0.2 2.718", None),
        ("clé ||| key ||| 0.5 0.1 0.25 0.2 2.718 ||| ||| 4 8", 2),
        ("clé|N ||| key|N ||| 0.5 0.1 0.25 0.2 ||| 0-0 ||| 4 8 2e+00 ||| a 1 ||| {{Tree x}}", 2),
        ("clé [X] ||| key [X] ||| 0.5 0.1 0.25 0.2 ||| 0-0 ||| 4 8 2", 2),
        ("clé ||| key ||| -0.693147 -2 -1.386294 -1", None),
    ],
    ids=range(10),
)
def test_every_generation_gives_the_same_row(content, count):
    assert convert(content)[0] == [("clé", "key", pytest.approx(0.25), pytest.approx(0.5), count)]


def test_counts_find_the_probabilities_behind_extra_scores():
    rows, _ = convert(ROW.replace("0.5 0.1", "0.9 0.5 0.1") * 3)
    assert rows[0][2:4] == (0.25, 0.5)


def test_empty_phrases_and_rules_with_gaps_are_skipped():
    text = "".join(f"{a} [X] ||| {b} [X] ||| 1 1 1 1\n" for a, b in [("a", "b"), ("a [X][X]", "[X][X]"), ("a", "")])
    rows, report = convert(text)
    assert (len(rows), report.skipped) == (1, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"cle ||| key\n", "the row does not read"),
        (b"a ||| b ||| 0.5 x 0.2 0.1\n", "the score “x” is not a number"),
        (b"a ||| b ||| 0.5 nan 0.2 0.1\n", "the score “nan” is not a number"),
        (b"a ||| b ||| 0.5 0.2\n", "the row does not have 4 scores"),
        (b"a ||| b ||| 7 0.1 0.2 0.1\n", "a probability is not between 0 and 1"),
        (b"a ||| b ||| 1 1 1 1 ||| ||| 1 -1 1\n", "a count is negative"),
        (b"\xff ||| b ||| 1 1 1 1\n", "this is not valid utf-8"),
        (b"\0 ||| b ||| 1 1 1 1\n", "there is binary data"),
    ],
)
def test_a_bad_row_deep_in_a_table_is_named_and_leaves_no_file(line, cause):
    with pytest.raises(InputError, match=f"line 40001: {cause}"):
        convert(ROW.encode() * 40_000 + line + ROW.encode(), check_languages=False)
    assert not Path("out").exists()


def test_rows_survive_the_cuts_between_blocks():
    rows, _ = convert("".join(f"é{n} ||| k{n} ||| 1 1 1 1 ||| 0-0 ||| 1 1 {n}\n" for n in range(50_000)))
    assert rows == [(f"é{n}", f"k{n}", 1, 1, n) for n in range(50_000)]


def test_a_table_in_the_other_direction_needs_reverse():
    text = "key ||| 鍵 ||| 1 1 1 1\n"
    with pytest.raises(InputError, match="--reverse"):
        convert(text, "ja en")
    rows, report = convert(text, "ja en", reverse=True)
    assert (rows[0][:2], report.sample) == (("key", "鍵"), [("鍵", "key")])


@pytest.mark.parametrize(("text", "cause"), [("[X] ||| a ||| b ||| p=1", "cdec"), ("a\tb", "not a phrase table")])
def test_look_alikes_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        convert(text)
