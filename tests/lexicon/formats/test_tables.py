import csv
import gzip
import io

import pytest

from lexicon.formats.corpus import CorpusFiles
from mlcore.errors import InputError
from tests.lexicon.formats.support import FRENCH, JAPANESE, corpus, tsv, workbook, workbook_with, write


def saved(rows, delimiter=",", ending="\r\n", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("pairs", "languages", "encoding"),
    [
        *((JAPANESE, "ja en", name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp")),
        (JAPANESE, "ja fr", "cp932"),
        *((FRENCH, "fr en", name) for name in ("utf-8", "utf-16", "cp1252")),
        ([("Открыть файл", "Open file"), ("Сеть", "Network")], "ru en", "cp1251"),
        ([("打开文件", "Open file"), ("设置", "Settings")], "zh en", "gbk"),
        ([("開啟檔案", "Open file"), ("設定", "Settings")], "zh-TW en", "cp950"),
    ],
)
def test_files_as_excel_saves_them_give_the_clean_rows(pairs, languages, encoding, delimiter):
    header = [f" {code.upper()} " for code in languages.split()]
    rows = [["Manual, version 2", ""], ["", ""], header, pairs[0], ["", ""], pairs[1], ["", ""]]
    found, report = corpus(write("a.csv", saved(rows, delimiter), encoding), languages)
    assert (found, report.skipped) == (pairs, 0)


@pytest.mark.parametrize(
    "content",
    [
        tsv(FRENCH),
        tsv(FRENCH).replace("\n", "\r"),
        tsv(FRENCH).rstrip(),
        gzip.compress(tsv(FRENCH).encode()),
        saved(FRENCH, "\t"),
        saved(FRENCH, quoting=csv.QUOTE_ALL),
        "sep=;\r\n" + saved(FRENCH, ";"),
        saved([("English", "Français"), *(pair[::-1] for pair in FRENCH)]),
        saved([("ID", "Source text", "Translation"), *((n, *pair) for n, pair in enumerate(FRENCH))]),
        saved([(n, *pair) for n, pair in enumerate(FRENCH)]),
        workbook(
            Cover=[["Made in", "2024"]], Text=[[], [None, "Title"], *([None, *r] for r in [("fra", "en-GB"), *FRENCH])]
        ),
    ],
    ids=range(11),
)
def test_layout_does_not_change_the_rows(content):
    assert corpus(write("a.dat", content))[0] == FRENCH


@pytest.mark.parametrize("line", ["«a»\t#define", "½\t@x", "№\tfile\ncafé\t-fPIC"])
def test_utf8_is_never_taken_for_a_code_page(line):
    assert corpus(write("a.tsv", line))[1].encoding == "utf-8"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
@pytest.mark.parametrize("shift", range(3))
def test_encoding_is_found_when_the_first_megabyte_ends_inside_a_character(encoding, shift):
    text = "あ" + "a" * shift + "\tfirst\n" + ("環境変数" * 2000 + "\tvariable\n") * 70
    pairs, report = corpus(write("a.tsv", text, encoding), "ja en")
    assert (len(pairs), report.encoding) == (71, encoding)


def test_a_file_of_three_bytes_is_read():
    assert corpus(write("a.tsv", "a\tb"))[0] == [("a", "b")]


def test_each_of_two_files_is_read_in_its_own_code_page():
    files = CorpusFiles(write("a", "設定\n", "cp932"), write("b", "réglage\n", "cp1252"))
    assert corpus(files, "ja fr")[0] == [("設定", "réglage")]


def test_quotation_marks_in_bare_tsv_are_text():
    pairs = [('"Oui", dit-il.', '"Yes'), ("Non", 'No"')]
    assert corpus(write("a.tsv", tsv(pairs)))[0] == pairs


def test_markup_leaves_tsv_as_it_leaves_csv():
    rows = [("Un <b>mot</b> %s", "A <b>word</b> {0}")]
    assert corpus(write("a.tsv", tsv(rows)))[0] == corpus(write("a.csv", saved(rows)))[0] == [("Un mot …", "A word …")]


def test_the_user_can_correct_every_guess():
    path = write("a.txt", "fr!x!en\nété!x!summer\n", "cp850")
    pairs, _ = corpus(path, encoding="cp850", delimiter="!", source_column=0, target_column=2, header=False)
    assert pairs == [("fr", "en"), ("été", "summer")]


def test_another_sheet_can_be_chosen():
    path = write("a.xlsx", workbook(One=[("fr", "en"), ("un", "one")], Two=[("fr", "en"), ("deux", 2.0)]))
    assert "only the sheet “One” was read" in corpus(path)[1].notes[0]
    assert corpus(path, sheet="Two")[0] == [("deux", "2")]


def test_skipped_rows_are_counted_with_their_lines():
    _, report = corpus(write("a.tsv", "un\tone\ndeux\t\ntrois\tthree\na\tb\tc\n"))
    assert (report.rows, report.skipped) == (2, 2)
    assert {example.split(":")[0] for example in report.skipped_examples} == {"a.tsv, line 2", "a.tsv, line 4"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", "", "is empty"),
        ("a.csv", ",,\n,,\n", "only blank rows"),
        ("a.tsv", "one column\nonly\n", "line 1: no row has text in two columns"),
        ("a.csv", "ja,en\n", "holds no entries"),
        ("a.csv", "German,English\nHaus,house\n", r"no text in Japanese \(ja\)"),
        ("a.csv", "id,Japanese,definition\n1,家,a building\n", r"no text in English \(en\)"),
        ("a.csv", 'ja,en\n家,house\n犬,"dog\n猫,cat\n', "line 3: a quoted cell is not closed"),
        ("a.tsv", "家\thouse\n犬\tdog\n".encode() + b"\x81\tcat\n", "line 3: this is not valid utf-8"),
        ("a.tsv", b"a\tb\n\0\1\2\3\4c\td", "binary data"),
        ("a.tsv", tsv(pair[::-1] for pair in JAPANESE), "look swapped"),
        ("a.gz", gzip.compress(tsv(JAPANESE).encode())[:-9], "cut short"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "old or password-protected"),
        ("a.xlsx", workbook_with("<row><c></row>"), "damaged workbook"),
    ],
    ids=range(13),
)
def test_a_bad_file_names_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        corpus(write(name, content), "ja en")
