import sys
import zipfile

import pytest

from lexicon.formats import limits
from lexicon.formats.tables.judgments import read_judgments
from mlcore.errors import InputError
from tests.fixtures.benchmarks import run_benchmark
from tests.lexicon.formats.support import corpus, glossary, tmx, unit, workbook_with, write, zipped


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_a_file_past_any_limit_is_refused_under_a_memory_cap():
    result = run_benchmark("read_limits")
    assert {line.split("\t")[0] for line in result.stdout.splitlines()} == {"refused"}, result.stdout + result.stderr
    assert result.returncode == 0


def test_files_at_the_limits_are_read():
    line = "a" * (limits.LINE_CHARACTERS - 2) + ",b\n"
    assert corpus(write("a.csv", "fr,en\n" + line))[1].rows == 1
    depth = limits.XML_DEPTH - 5
    deep = tmx(unit(("fr", "<hi>" * depth + "clé" + "</hi>" * depth), ("en", "key")))
    assert corpus(write("a.tmx", deep))[0] == [("clé", "key")]


def test_the_limit_on_a_unit_is_not_a_limit_on_the_file(monkeypatch):
    monkeypatch.setattr(limits, "XML_UNIT_NODES", 20_000)
    assert corpus(write("a.tmx", tmx(unit(("fr", "clé"), ("en", "key")) * 5000)))[1].rows == 5000


def test_a_workbook_of_shared_strings_is_read():
    rows = '<row r="3"><c r="B3" t="s"><v>1</v></c><c r="C3" t="s"><v>0</v></c></row>'
    strings = '<sst uniqueCount="2"><si><t>key</t></si><si><t>clé</t></si></sst>'
    pairs, report = corpus(write("a.xlsx", workbook_with(rows, strings)))
    assert (pairs, report.source_column) == ([("clé", "key")], 1)


def test_a_named_dtd_is_never_loaded():
    write("own.dtd", '<!ENTITY word "loaded">')
    path = write("a.tmx", tmx(unit(("fr", "clé &word;"), ("en", "key")), prolog='<!DOCTYPE tmx SYSTEM "own.dtd">'))
    assert corpus(path)[0] == [("clé &word;", "key")]


def test_packing_methods_that_cannot_be_bounded_are_refused():
    with pytest.raises(InputError, match="unusual packing method"):
        corpus(write("a.zip", zipped({"a.tsv": "a\tb"}, zipfile.ZIP_BZIP2)))


@pytest.mark.parametrize("read", [read_judgments, glossary])
def test_rows_that_are_held_in_memory_are_limited(read, monkeypatch):
    monkeypatch.setattr(limits, "GATHERED_ROWS", 2)
    with pytest.raises(InputError, match="line 4: the file passes the limit of 2 rows"):
        read(write("a.csv", "seed_source,seed_target,source,target,synonym\n" + "a,b,c,d,1\n" * 3))
