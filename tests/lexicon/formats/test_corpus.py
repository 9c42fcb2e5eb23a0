import zipfile

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.language_codes import language_name, normalize_tag
from lexicon.formats.markup import plain_text
from lexicon.formats.records import Report
from mlcore.errors import InputError
from tests.lexicon.formats.support import FRENCH, corpus, options, tmx, tsv, unit, write, zipped

KEY = unit(("fr", "clé"), ("en", "key"))
CATALOGUE = """msgid ""
msgstr "Language: fr\\nContent-Type: text/plain; charset=ISO-8859-1\\n"

msgctxt "menu"
msgid "&Open"
msgstr "&Ouvrir l’été"

msgid "%d key"
msgid_plural "%d keys"
msgstr[0] "%d clé"
msgstr[1] "%d clés"

#, fuzzy
msgid "Close"
msgstr "Clore"

msgid "Blank"
msgstr "  "

#~ msgid "Old"
#~ msgstr "Vieux"
"""


def xliff(body, languages='source-language="en-US" target-language="fr-FR"'):
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file {languages}><body>{body}</body></file></xliff>'


def linked(links, tokens="la clé &amp; ||| the key\n", **corrections):
    files = CorpusFiles(write("tokens", tokens), alignments=write("links", links))
    return list(read_corpus(files, options(**corrections), Report()))


@pytest.mark.parametrize(
    "content",
    [
        tmx(unit(("EN-us", "key"), ("de", "Schlüssel"), ("fre-CA", "clé"))),
        tmx(KEY.replace("xml:lang", "lang"), prolog='<!DOCTYPE tmx SYSTEM "tmx11.dtd">'),
        tmx(KEY.replace("<seg>", "<prop>other</prop><seg>")),
        tmx(unit(("fr", "<bpt>&lt;b&gt;</bpt>cl<ept>&lt;/b&gt;</ept>é<ph>x</ph>"), ("en", "<hi>key</hi>&#11;"))),
        tmx(KEY, prolog='<?xml version="1.0" encoding="UTF-16"?>').encode("utf-16"),
        tmx(KEY, prolog='<?xml version="1.0" encoding="macintosh"?>').encode("mac-roman"),
        xliff('<trans-unit id="1"><source><g id="1">key</g></source><target>{1&gt;clé&lt;1}</target></trans-unit>'),
        '<xliff srcLang="fr" trgLang="en"><file><unit><segment><source>clé</source><target>key</target></segment>'
        "<ignorable><source>x</source><target>x</target></ignorable></unit></file></xliff>",
        "clé ||| key\n",
        zipped({"a/b.tmx": tmx(KEY), "README.txt": "a\tb", "__MACOSX/._b.tmx": "x"}),
        zipped({"train.fr": "clé\n", "train.en": "key\n"}),
    ],
    ids=range(11),
)
def test_every_dialect_gives_the_bare_pair(content):
    assert corpus(write("a.dat", content))[0] == [("clé", "key")]


def test_two_regions_of_one_language_are_told_apart():
    path = write("a.tmx", tmx(unit(("en-GB", "colour"), ("en-US", "color"))))
    assert corpus(path, "en-US en-GB")[0] == [("color", "colour")]


def test_a_file_with_its_own_codes_can_be_read():
    path = write("a.tmx", tmx(unit(("x-one", "clé"), ("en", "key"))))
    with pytest.raises(InputError, match="holds only x-one, en"):
        corpus(path)
    assert corpus(path, source_code="x-one")[0] == [("clé", "key")]


def test_trados_sentences_pair_by_their_marks():
    mark = '<mrk mtype="seg" mid="{}">{}</mrk>'.format
    body = (
        f'<trans-unit id="u"><seg-source>{mark(1, "One")}{mark(2, "Two")}{mark(3, "Three")}</seg-source>'
        f"<target>{mark(2, 'Deux')}{mark(1, 'Un')}{mark(3, '')}</target></trans-unit>"
        '<trans-unit translate="no"><source>a</source><target>a</target></trans-unit>'
    )
    report = Report()
    segments = list(read_corpus(CorpusFiles(write("a.sdlxliff", xliff(body))), options(), report))
    assert [segment[:4] for segment in segments] == [
        ("Un", "One", "a.sdlxliff", "u/1"),
        ("Deux", "Two", "a.sdlxliff", "u/2"),
    ]
    assert report.skipped == 2


def test_a_catalogue_gives_only_confirmed_translations_in_either_direction():
    path = write("a.po", CATALOGUE, "cp1252")
    pairs, report = corpus(path)
    assert (pairs, report.skipped) == ([("Ouvrir l’été", "Open"), ("… clé", "… key")], 3)
    assert corpus(path, "en fr")[0] == [pair[::-1] for pair in pairs]


def test_a_compiled_catalogue_gives_the_same_pairs():
    text = CATALOGUE.replace("ISO-8859-1", "UTF-8")
    compiled = write("a.mo", polib.pofile(text).to_binary())
    assert sorted(corpus(compiled)[0]) == sorted(corpus(write("a.po", text))[0])


def test_an_archive_says_what_it_left_out():
    path = write("a.zip", zipped({"a.tsv": tsv(FRENCH), "b.tmx": tmx(unit(("de", "x"))), "c.zip": zipped({"d": "x"})}))
    pairs, report = corpus(path)
    assert pairs == FRENCH
    assert "a.zip/b.tmx has no text in French" in report.notes[0]
    assert "a.zip/c.zip is an archive within an archive" in report.notes[1]


def test_a_large_workbook_damaged_inside_an_archive_is_named():
    inner = zipped({"xl/workbook.xml": "a" * 2**21 + "sound"}, zipfile.ZIP_STORED)
    outer = zipped({"b.xlsx": inner}, zipfile.ZIP_STORED).replace(b"sound", b"wrong")
    with pytest.raises(InputError, match=r"a\.zip/b\.xlsx is damaged"):
        corpus(write("a.zip", outer))


def test_unequal_line_counts_are_caught_but_blank_last_lines_are_not_counted():
    first = write("a", "un\ndeux\n")
    assert len(corpus(CorpusFiles(first, write("b", "one\ntwo\n\n")))[0]) == 2
    with pytest.raises(InputError, match="a has 2 lines and b has 3"):
        corpus(CorpusFiles(first, write("b", "one\ntwo\nthree\n")))


def test_only_line_feeds_divide_parallel_lines():
    files = CorpusFiles(write("a", "un\rbis\u2028ter\ndeux\n"), write("b", "one\ntwo\n"))
    assert corpus(files)[0] == [("un bis ter", "one"), ("deux", "two")]


@pytest.mark.parametrize("links", ["0-0 1-1\n", "1-1 2-2 3p2\r\n"])
def test_links_come_out_zero_based_and_sure(links):
    (segment,) = linked(links)
    assert (segment.source, segment.source_tokens, segment.links) == ("la clé &", "la clé &amp;", "0-0 1-1")


def test_reversing_a_corpus_reverses_its_links():
    assert linked("0-0 1-2\n", "the key ||| la belle clé\n", reverse=True)[0].links == "0-0 2-1"


@pytest.mark.parametrize(("links", "cause"), [("0-0 1-7", "line 1: the link 1-7 points"), ("0:0", "not a list")])
def test_bad_links_are_refused(links, cause):
    with pytest.raises(InputError, match=cause):
        linked(links)


def test_the_original_is_shown_in_place_of_the_tokens():
    files = CorpusFiles(write("a", "l' été ||| summer\n"), original=write("b.tsv", "L’été\tSummer\n"))
    (segment,) = read_corpus(files, options(), Report())
    assert (segment.source, segment.source_tokens) == ("L’été", "l' été")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tmx", tmx(KEY)[:-9], "line 4: the XML is broken or cut short"),
        ("a.tmx", "clé\tkey\n", "is not XML"),
        ("a.xlf", xliff("<trans-unit><source>key</source><target/></trans-unit>"), "untranslated"),
        ("a.po", CATALOGUE.replace('"Clore"', '"Clore'), "line 15: this is not valid PO"),
        ("a.po", CATALOGUE.replace("Language: fr", "Language: de"), "translation into German"),
        ("a.mo", b"\xde\x12\x04\x95" + b"\xff" * 30, "damaged MO"),
        ("a.txt", "a ||| b ||| 1\n", "Import it as phrase-table"),
        ("a.zip", zipped({"a.png": b"\0"}), "holds no corpus"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        corpus(write(name, content))


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ('Open <a href="%(url)s">the file</a><br/>now', "Open the file now"),
        ("Delete %1$s and {name} in <path>", "Delete … and … in …"),
        ("{n, plural, one {# file} other {# files}}", "… files"),
        ("保存(&S)", "保存"),
        ("R&amp;D at 50% of a < b", "R&D at 50% of a < b"),
        ("\x1b[32mgreen\x1b[0m\\n", "green"),
        ("<br/>", "…"),
    ],
)
def test_markup_and_placeholders_are_taken_out(text, prose):
    assert plain_text(text) == prose


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["<b>", "</b>", "%s", "{0}", "<x id='1'/>", "%(n)d", "${a}", "word"]), min_size=1))
def test_only_the_words_survive_any_mix_of_markup(pieces):
    assert plain_text(" ".join(pieces)).replace("…", "").split() == ["word"] * pieces.count("word")


@pytest.mark.parametrize(("text", "tag"), [("ja_JP", "ja-JP"), ("jpn", "ja"), ("Portuguese (Brazil)", "pt-BR")])
def test_languages_can_be_given_in_any_usual_form(text, tag):
    assert normalize_tag(text) == tag


@pytest.mark.parametrize(("tag", "name"), [("ja", "Japanese"), ("zh-Hant-TW", "Chinese (Traditional, Taiwan)")])
def test_languages_are_named_in_english(tag, name):
    assert language_name(tag) == name
