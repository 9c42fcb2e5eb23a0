import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.formats import limits
from lexicon.formats.documents.pairs import read_document
from lexicon.formats.documents.pdf import paragraphs_from
from lexicon.formats.documents.pdf_direction import Glyph, in_reading_order
from lexicon.formats.documents.pdf_lines import read_pages
from lexicon.formats.documents.pdf_records import Line, Page
from lexicon.formats.documents.reflow import Hyphens, join_lines
from lexicon.formats.records import Report
from mlcore.errors import InputError
from tests.lexicon.formats.office_files import PICTURE, pdf, printed
from tests.lexicon.formats.support import write

FIRST = [
    "Article 1",
    "",
    "Each state shall make active corrup-",
    "tion a crime, and give its anti-",
    "corruption body what it needs to act",
]
SECOND = ["against corruption.", "", "Article 2", "", "An anti-corruption body is free."]
PARAGRAPHS = [
    "Article 1",
    "Each state shall make active corruption a crime, and give its anti-corruption body what it needs to act against "
    "corruption.",
    "Article 2",
    "An anti-corruption body is free.",
]


def margins(number):
    return printed([f"Official Journal L {number}"], top=800) + printed([f"Page {number} of 2"], top=40)


def paragraphs(data, report=None):
    return paragraphs_from("a.pdf", read_pages(data), "en", report or Report())


def test_headers_footers_and_broken_words_are_taken_out():
    path = write("a.pdf", pdf(margins(1) + printed(FIRST), printed(SECOND) + margins(2)))
    assert read_document(path, "en") == "\n\n".join(PARAGRAPHS)


def test_a_paragraph_runs_on_into_the_next_column():
    page = printed(FIRST, left=40) + printed(SECOND, left=320) + printed(["- 1 -"], top=40, left=280)
    assert paragraphs(pdf(page)) == PARAGRAPHS


def test_a_page_that_is_turned_reads_the_same():
    turned = b"0 1 -1 0 842 0 cm " + printed(FIRST + SECOND, top=700) + printed(["7"], top=270)
    assert paragraphs(pdf(turned, entries=b"/Rotate 90")) == PARAGRAPHS


def test_a_footnote_waits_for_the_end_of_the_sentence():
    pages = printed(FIRST) + printed(["1 See the annex."], top=150, size=8), printed(SECOND)
    assert paragraphs(pdf(*pages)) == [*PARAGRAPHS[:2], "1 See the annex.", *PARAGRAPHS[2:]]


def test_headings_that_begin_each_page_are_not_taken_for_a_header():
    pages = [printed([f"Article {number}", "", text], top=755) for number, text in enumerate(["One.", "Two.", "Six."])]
    assert paragraphs(pdf(*pages)) == ["Article 0", "One.", "Article 1", "Two.", "Article 2", "Six."]


def test_a_scan_is_refused_by_name_and_a_scanned_page_is_noted():
    with pytest.raises(InputError, match=r"contract\.pdf is a scan"):
        read_document(write("contract.pdf", pdf(PICTURE, PICTURE + printed(["Copy"]))), "en")
    report = Report()
    assert paragraphs(pdf(printed(FIRST + SECOND), PICTURE), report) == PARAGRAPHS
    assert "left out (2)" in report.notes[0]


def test_a_reader_past_its_limit_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "PDF_MEMORY_BYTES", 1)
    with pytest.raises(InputError, match="takes more than the limit"):
        read_document(write("a.pdf", pdf(printed(FIRST) * 2000)), "en")


@pytest.mark.parametrize(
    ("language", "lines", "text"),
    [
        ("en", ["a pharmaco-", "kinetic study"], "a pharmacokinetic study"),
        ("en", ["a long-", "term study with-", "out end"], "a long-term study without end"),
        ("en", ["COVID-", "19 in non-", "EU states"], "COVID-19 in non-EU states"),
        ("de", ["Ein-", "und Ausfuhr bei Lungen-", "embolie"], "Ein- und Ausfuhr bei Lungenembolie"),
        ("ja", ["環境変", "数を表示"], "環境変数を表示"),
        ("ko", ["환경", "변수"], "환경 변수"),
    ],
)
def test_lines_are_joined_as_their_language_writes(language, lines, text):
    assert join_lines(lines, Hyphens(lines, language).joint) == text


PLACES = st.floats(200, 600)
LINES = st.builds(Line, st.sampled_from(["alpha", "Beta.", "gamma,"]), PLACES, PLACES, PLACES, st.floats(0, 30))


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(LINES, min_size=1, max_size=6), min_size=1, max_size=3))
def test_no_layout_loses_or_repeats_a_line_of_the_body(pages):
    found = paragraphs_from("a.pdf", [Page(842, False, lines) for lines in pages], "xx", Report())
    assert sorted(" ".join(found).split()) == sorted(line.text for lines in pages for line in lines)


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        (["דגנ", "COVID-19", "12.5", "ןוסיח"], "חיסון 12.5 COVID-19 נגד"),
        (["The", "word", "ןוסיח", "means", "a", "vaccine"], "The word חיסון means a vaccine"),
    ],
)
def test_right_to_left_lines_are_read_by_the_places_of_their_letters(shown, read):
    glyphs = [Glyph(letter, 5 * at, 5 * at + 5) for at, letter in enumerate(" ".join(shown))]
    assert in_reading_order(glyphs, 10) == in_reading_order(glyphs[::-1], 10) == read
