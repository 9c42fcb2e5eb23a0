import pytest

from lexicon.formats.glossaries.reader import read_dictionary
from lexicon.formats.records import Report, TermRecord
from lexicon.formats.tables.judgments import read_judgments
from mlcore.errors import InputError
from tests.lexicon.formats.support import glossary, options, workbook, write

V2 = """<martif><text><body><termEntry id="c7"><descripGrp><descrip type="definition">Opens
  a lock</descrip></descripGrp>
<langSet xml:lang="EN-us"><tig><term>key</term><termNote type="partOfSpeech">Noun</termNote></tig></langSet>
<langSet xml:lang="fr"><ntig><termGrp><term>clé</term></termGrp></ntig>
<tig><term>clef</term><termNote type="administrativeStatus">supersededTerm-admn-sts</termNote></tig></langSet>
</termEntry></body></text></martif>"""
V3_DCT = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="urn:m"><text><body><conceptEntry id="c7">
<m:definition>Opens a lock</m:definition><langSec xml:lang="fr"><termSec><term>clé</term></termSec>
<termSec><term>clef</term><m:administrativeStatus>notRecommended</m:administrativeStatus></termSec></langSec>
<langSec xml:lang="en"><termSec><term>key</term><m:partOfSpeech>noun</m:partOfSpeech></termSec></langSec>
</conceptEntry></body></text></tbx>"""
ROWS = [
    ("ID", "English", "French", "Source status", "POS", "Definition"),
    ("c7", "key", "clé", "", "n.", "Opens a lock"),
    ("c7", "key", "clef", "Ｆｏｒｂｉｄｄｅｎ", "", ""),
]
HEADER = "seed_source,seed_target,source,target,synonym\n"


@pytest.mark.parametrize(
    "content",
    [V2, V3_DCT, workbook(Terms=ROWS), *("\n".join(map(gap.join, ROWS)) for gap in (";", ", ", "\t"))],
    ids=range(6),
)
def test_every_format_gives_the_same_concept(content):
    (concept,), _ = glossary(write("terms", content))
    assert concept.source_terms == (TermRecord("clé"), TermRecord("clef", "deprecated"))
    assert concept.target_terms == (TermRecord("key"),)
    assert (concept.id, concept.definition, concept.part_of_speech) == ("c7", "Opens a lock", "noun")


@pytest.mark.parametrize("content", [V2, "fr,fr,en\nclé,clef,key\n", "fr,en\nclé | clef,key\n"], ids=range(3))
def test_a_dictionary_pairs_every_synonym_and_counts_the_entry_once(content):
    report = Report()
    pairs = [segment[:2] for segment in read_dictionary(write("terms", content), options(), report)]
    assert (pairs, report.rows) == ([("clé", "key"), ("clef", "key")], 1)


def test_a_hash_is_a_comment_only_in_an_omegat_file():
    text = "# coding: utf-8\n#définir\t#define\nclé\tkey\tfor locks\n"
    (concept,), report = glossary(write("a.txt", text))
    assert (concept.note, report.skipped) == ("for locks", 1)
    assert glossary(write("a.tsv", text))[0][0].target_terms[0].text == "#define"


@pytest.mark.parametrize("shown", ["1200", "1,200", "1.200", "1\u202f200", "1200.0", "1,2E+03", "１２００"])
def test_a_frequency_is_read_however_a_spreadsheet_shows_it(shown):
    (concept,), _ = glossary(write("a.csv", f"fr;en;frequency\nclé;key;{shown}\n"))
    assert concept.pairs[0].frequency == 1200


def test_values_that_cannot_be_read_are_reported():
    _, report = glossary(write("a.csv", "fr,en,frequency,status\nclé,key,often,odd\n"))
    assert "the status “odd” is not known" in report.notes[0]
    assert "line 2: the frequency “often”" in report.notes[1]


def test_semicolons_inside_cells_do_not_outvote_the_header():
    (concept,), _ = glossary(write("a.csv", "fr, en, note\n" + "clé, key, a; b\n"))
    assert concept.note == "a; b"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (V2.replace('"fr"', '"de"').replace("EN-us", "es"), "no text in French"),
        ('{"a": 1}', "not a lexicon that Termloom exported"),
        ('{"a": 1,\n', "line 2: the JSON is broken"),
        ("concept,source,target,origin,frequency\n1,clé,key,guess,1\n", "line 2: the origin “guess”"),
    ],
    ids=range(4),
)
def test_a_bad_glossary_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        glossary(write("terms", content))


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "設定,settings,構成,-config,1\n設定,settings,表,table,0\n",
        "Round 2;;;;\r\n\r\nSEED SOURCE; Seed-Target ;Source;Target;Synonym\r\n設定;settings;構成;'-config;TRUE\r\n"
        ";;;;\r\n設定;settings;表;table;0,00\r\n".encode("cp932"),
        workbook(
            Sheet=[
                HEADER.strip().split(","),
                ["設定", "settings", "構成", "-config", 1],
                ["設定", "settings", "表", "table", False],
            ]
        ),
    ],
    ids=range(3),
)
def test_judgments_read_alike_however_they_were_saved(content):
    rows = read_judgments(write("a", content), options=options("ja en")).rows
    assert [(row.seed_source, row.source, row.target, row.synonym) for row in rows] == [
        ("設定", "構成", "-config", True),
        ("設定", "表", "table", False),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("seed_source,source,target,synonym\na,b,c,1\n", "line 1: the header lacks seed_target"),
        (HEADER, "no rows"),
        (HEADER + "a,b,c,d,maybe\n", "line 2: synonym is “maybe”"),
        (HEADER + "a,b,c,d,0.5\n", "line 2: synonym is “0.5”"),
        (HEADER + "a,b,,d,1\n", "line 2: source is empty"),
        (HEADER + "a,b,c,d,e,1\n", "line 2: the row has more cells"),
    ],
    ids=range(6),
)
def test_a_bad_judgment_names_its_line(content, cause):
    with pytest.raises(InputError, match=cause):
        read_judgments(write("a.csv", content))


def test_rows_to_be_scored_need_no_answer():
    table = read_judgments(write("a.csv", "seed_source,seed_target,source,target,x\na,b,c,d,e\n"), need_answers=False)
    assert (table.rows[0].synonym, table.rows[0].cells) == (None, list("abcde"))
