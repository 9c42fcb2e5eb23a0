import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from lexicon.formats.glossaries.concepts import forms, reverse_concept
from lexicon.formats.records import ORIGINS, PARTS_OF_SPEECH, STATUSES, PairRecord, PairView, TermRecord
from lexicon.formats.writers.catalogue import FORMATS
from mlcore.errors import InputError
from tests.lexicon.formats.support import SAMPLES, export, glossary, needs_samples, write

AWKWARD = [
    "=SUM(A1)", "-fPIC", "#define", "@property", "＝全角", "'=quoted", "'", '"', 'say "hi", twice', "<b>", "<r>x</r>",
    "&amp;", "a | b; c", "back\\", "a => b", "مفتاح", "\u200fמפתח", "007", "1e3", "TRUE", "_x0041_", "a\tb", "a\nb",
    "a\r\nb", "a  b", "a\u2028b", "|||", "Termloom pair: x", "none", "source", "French", "sep=;", "😀", "<!ENTITY",
]  # fmt: skip
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=8).map(
    lambda text: text.strip() or "a"
)
CONCEPTS = [
    PairView(
        "1",
        (TermRecord("clef", "deprecated"), TermRecord("clé", "preferred", ("clés",))),
        (TermRecord("wrench", "deprecated"), TermRecord("-key"), TermRecord("key", "preferred")),
        (PairRecord("clés", "-key", "seed", 3),),
        definition="Opens\na lock",
        subject="locks",
        part_of_speech="noun",
        note="n",
        example="e",
    ),
    PairView("1", (TermRecord("clé"), TermRecord("#a, b => c\\")), (TermRecord("spanner\x0b2"),)),
]


@st.composite
def concepts(draw):
    found = []
    for concept_id in draw(st.lists(st.sampled_from(["1", "c1", "é 2"]) | TEXT, min_size=1, max_size=3, unique=True)):
        sides = []
        for _ in range(2):
            texts = draw(st.lists(TEXT, min_size=1, max_size=4, unique=True))
            count = draw(st.integers(1, len(texts)))
            inflections = [tuple(texts[count:]), (), (), ()]
            sides.append(
                tuple(TermRecord(texts[n], draw(st.sampled_from(STATUSES)), inflections[n]) for n in range(count))
            )
        ends = st.tuples(*(st.sampled_from(sorted(forms(side))) for side in sides))
        about = st.tuples(
            st.sampled_from(ORIGINS), st.none() | st.integers(0, 10**9), st.sampled_from([(), ("V", "specific")])
        )
        pairs = tuple(PairRecord(*pair, *draw(about)) for pair in draw(st.lists(ends, max_size=3, unique=True)))
        fields = {name: draw(st.just("") | TEXT) for name in ("definition", "subject", "note", "example")}
        speech = draw(st.sampled_from(["", *PARTS_OF_SPEECH]))
        found.append(PairView(concept_id, *sides, pairs, part_of_speech=speech, **fields))
    return found


@pytest.mark.parametrize("format", ["csv", "xlsx", "tbx2", "tbx3", "json"])
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(lexicon=concepts())
def test_export_then_import_gives_the_same_concepts_in_either_direction(format, lexicon):
    data, losses = export(format, lexicon)
    path = write(f"a.{FORMATS[format].extension}", data)
    assert (glossary(path)[0], losses) == (lexicon, [])
    assert glossary(path, "en fr")[0] == list(map(reverse_concept, lexicon))


@pytest.mark.parametrize("format", ["csv", "xlsx", "tbx2", "tbx3", "json"])
def test_every_awkward_term_survives_a_round_trip(format):
    lexicon = [
        PairView(text, (TermRecord(text),), (TermRecord("a", "preferred", (text,)),), note=text) for text in AWKWARD
    ]
    assert glossary(write("a", export(format, lexicon)[0]))[0] == lexicon


@needs_samples
@pytest.mark.parametrize(
    ("format", "schema"),
    [
        ("tbx2", "TBXBasiccoreStructV02.dtd"),
        ("tbx2", "TBXcoreStructV02.dtd"),
        ("tbx2", "TBXBasicRNGV02.rng"),
        ("tbx3", "TBXcoreStructV03.rng"),
    ],
)
def test_tbx_is_valid(format, schema):
    path = str(SAMPLES / "schemas" / schema)
    validator = etree.DTD(path) if schema.endswith(".dtd") else etree.RelaxNG(file=path)
    awkward = [PairView(text, (TermRecord(text),), (), note=text) for text in AWKWARD]
    validator.assertValid(etree.fromstring(export(format, CONCEPTS + awkward, "pt_BR zh-Hant")[0]))


@needs_samples
def test_tbx3_meets_the_schematron_rules():
    """lxml refuses the schema as a whole for its XPath 2, which the rules that apply here do not use."""
    document, checked = etree.fromstring(export("tbx3", CONCEPTS)[0]), 0
    names = {"tbx": "urn:iso:std:iso:30042:ed-2"}
    for rule in etree.parse(SAMPLES / "schemas" / "TBX-Basic_DCA.sch").iter("{*}rule"):
        nodes = "//" + rule.get("context")
        if document.xpath(nodes, namespaces=names):
            for test in (assertion.get("test") for assertion in rule.iterchildren("{*}assert")):
                assert not document.xpath(f"{nodes}[not({test})]", namespaces=names), test
                checked += 1
    assert checked >= 10


def test_tbx_uses_the_standard_statuses_and_reports_control_characters():
    data, losses = export("tbx3", CONCEPTS)
    assert set(etree.fromstring(data).xpath("//*[@type='administrativeStatus']/text()")) == {
        "preferredTerm-admn-sts",
        "admittedTerm-admn-sts",
        "deprecatedTerm-admn-sts",
    }
    assert "Control characters" in losses[0]


def test_tbx_cannot_be_empty():
    with pytest.raises(InputError, match="at least one"):
        export("tbx2", [])


def test_csv_opens_in_excel_with_no_formula():
    data, _ = export("csv", [PairView(text, (TermRecord(text),), (TermRecord("a"),)) for text in AWKWARD[:5]])
    assert data.startswith(b"\xef\xbb\xbfconcept,source,target,origin,frequency,")
    rows = list(csv.reader(io.StringIO(data.decode())))[1:]
    assert [row[1] for row in rows] == ["'=SUM(A1)", "'-fPIC", "#define", "'@property", "'＝全角"]


def test_xlsx_holds_a_formula_as_text():
    data, _ = export("xlsx", [PairView("1", (TermRecord("=SUM(A1)"),), (TermRecord("{=1}"),))])
    sheet = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml"))
    assert "=SUM(A1)" in [text.text for text in sheet.iter("{*}t")]
    assert not list(sheet.iter("{*}f"))


def test_deepl_has_each_source_once_with_the_preferred_translation():
    long = PairView("3", (TermRecord("é" * 513),), (TermRecord("long"),))
    data, losses = export("deepl", [*CONCEPTS, long])
    assert data.decode() == "clef\tkey\nclé\tkey\n#a, b => c\\\tspanner 2\n"
    for cause in ("two concepts", "1,024 bytes", "only the preferred one (2)", "control characters"):
        assert cause in " ".join(losses)


def test_omegat_offers_no_deprecated_translation_and_no_line_that_it_would_skip():
    data, losses = export("omegat", CONCEPTS)
    (declaration,), *rows = [line.split("\t") for line in data.decode().splitlines()]
    assert declaration == "# Glossary in tab-separated format -*- coding: utf-8 -*-"
    assert [row[:2] for row in rows[2:]] == [["clé", "key"], ["clé", "-key"], ["clé", "spanner 2"]]
    assert rows[2][2].startswith("Preferred; Avoid: wrench; Opens a lock")
    assert "starts with #" in losses[-1]


def test_solr_leads_with_the_preferred_term_and_escapes_its_syntax():
    assert export("solr", CONCEPTS)[0].decode().splitlines() == [
        "clé, clef, key, -key, wrench, clés",
        "clé, \\#a\\, b \\=> c\\\\, spanner 2",
    ]


@pytest.mark.parametrize(
    ("format", "start"), [("deepl", "wrench\tclé\n"), ("omegat", "wrench\tclé\t"), ("solr", "key, ")]
)
def test_tool_exports_work_in_the_other_direction_with_no_guard(format, start):
    text = export(format, [reverse_concept(CONCEPTS[0])], "en fr")[0].decode().split("-*-\n")[-1]
    assert text.startswith(start)
    assert "-key" in text and "'" not in text
