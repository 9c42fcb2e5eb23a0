"""Nothing in an imported TBX file is dropped."""

from collections import Counter
from functools import cache

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

from lexicon.formats.xml_stream import XML_LANG, local_name
from lexicon.projects.configuration import create_project
from lexicon.termbase import edits
from tests.curation.termbase.test_other_tools import FORBIDDING
from tests.fixtures.concepts import exported, import_glossary, term_id
from tests.fixtures.projects import import_file
from tests.lexicon.formats.support import HAS_SAMPLES, SAMPLES, needs_samples

TEXT = st.sampled_from(["a & <b>", "x | y; z", "=1", "مفتاح", "日本語", "Termloom", "true", "back\\"])
AUXILIARY = [
    ("descrip", "Entry status"), ("descrip", "definition"), ("descrip", "context"), ("admin", "source"),
    ("admin", "customerSubset"), ("admin", "Owner"), ("note", None), ("xref", "xGraphic"), ("ref", "crossReference"),
    ("descripGrp", "explanation"), ("descripGrp", "definition"), ("transacGrp", "transactionType"),
]  # fmt: skip
TERM_NOTES = {
    "termType": ["acronym", "fullForm"], "grammaticalGender": ["feminine"], "grammaticalNumber": ["plural"],
    "administrativeStatus": ["supersededTerm-admn-sts"], "usageNote": ["Rare"], "register": ["slang"],
    "caseSensitive": ["true", "false"], "partOfSpeech": ["verb", "noun"],
}  # fmt: skip
SCHEMAS = {"tbx2": ["TBXcoreStructV02.dtd", "TBXBasiccoreStructV02.dtd"], "tbx3": ["TBXcoreStructV03.rng"]}


def add(parent, name, text, **attributes):
    etree.SubElement(parent, name, {key: value for key, value in attributes.items() if value}).text = text


def add_fields(draw, holder):
    for name, category in draw(st.lists(st.sampled_from(AUXILIARY), max_size=3)):
        text = f"{draw(TEXT)} {len(list(holder.getroottree().iter()))}"
        if name == "descripGrp":
            add(group := etree.SubElement(holder, name), "descrip", text, type=category)
            add(group, "admin", draw(TEXT), type="source")
        elif name == "transacGrp":
            add(group := etree.SubElement(holder, name), "transac", "origination", type=category)
            add(group, "date", "2020-02-29")
        else:
            add(holder, name, text, type=category, target={"xref": "https://example.org/a", "ref": "c0"}.get(name))


@st.composite
def term_bases(draw):
    root = etree.Element("martif", type="TBX")
    body = etree.SubElement(etree.SubElement(root, "text"), "body")
    for number in range(draw(st.integers(1, 3))):
        add_fields(draw, entry := etree.SubElement(body, "termEntry", id=f"c{number}"))
        codes = draw(st.sets(st.sampled_from(["fr", "en", "ja", "pt-BR"]), min_size=1))
        for code in sorted(codes | {"fr", "en"} if number == 0 else codes):
            add_fields(draw, section := etree.SubElement(entry, "langSet", {XML_LANG: code}))
            for text in draw(st.lists(TEXT, min_size=1, max_size=2, unique=True)):
                add(holder := etree.SubElement(section, "tig"), "term", text)
                for category in draw(st.lists(st.sampled_from(sorted(TERM_NOTES)), max_size=3, unique=True)):
                    add(holder, "termNote", draw(st.sampled_from(TERM_NOTES[category])), type=category)
                add_fields(draw, holder)
    return etree.tostring(root, encoding="unicode")


def facts(document):
    """Each value, with its entry, language, term and category."""
    found = Counter()
    for entry in etree.fromstring(document).iter("{*}termEntry", "{*}conceptEntry"):
        for leaf in (each for each in entry.iter("{*}*") if not len(each) and (each.text or "").strip()):
            category = leaf.get("type") or local_name(leaf)
            language = "".join(each.get(XML_LANG) for each in leaf.iterancestors("{*}langSet", "{*}langSec"))
            term = "".join(
                each.findtext(".//{*}term") for each in leaf.iterancestors("{*}tig", "{*}ntig", "{*}termSec")
            )
            first = leaf.getparent()[0] if local_name(leaf.getparent()) == "descripGrp" else leaf
            defines = first.get("type") == "definition"
            # A definition on a term becomes its language's, and TBX has an example only on a term.
            place = (language, " ".join(term.split()) if not defines else "")
            found[entry.get("id"), place if category != "context" else (), category, " ".join(leaf.text.split())] += 1
    return found


@cache
def validator(name):
    path = str(SAMPLES / "schemas" / name)
    return etree.DTD(path) if name.endswith(".dtd") else etree.RelaxNG(file=path)


def check_valid(format, document):
    for name in SCHEMAS[format] if HAS_SAMPLES else ():
        validator(name).assertValid(etree.fromstring(document))


@settings(
    max_examples=15,
    phases=[Phase.generate],
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(content=term_bases(), format=st.sampled_from(["tbx2", "tbx3", "json"]))
def test_every_term_and_field_comes_out_again_and_validates(db, tmp_path, content, format):
    with transaction.atomic():
        first, second = create_project("first", "fr", "en"), create_project("second", "en", "fr")
        import_glossary(first, tmp_path, content, "in.tbx")
        passed_on = exported(first, format=format).decode()
        import_glossary(second, tmp_path, passed_on, f"on.{format[:4].rstrip('23')}")
        for project, edition in ((first, "tbx2"), (second, "tbx3")):
            written = exported(project, format=edition)
            assert (lost := list(facts(content) - facts(written))) == [], lost
            check_valid(edition, written)
        assert "0 new, 0 updated" in import_glossary(first, tmp_path, content, "again.tbx").report["notes"][0]
        transaction.set_rollback(True)


@needs_samples
@pytest.mark.parametrize(
    ("name", "target"), [("v3_basic_dca.tbx", "es"), ("v2_ibm.tbx", "fr"), ("v2_omegat.tbx", "hu")]
)
def test_real_term_bases_come_out_whole(db, name, target):
    project, path = create_project("real", "en", target), SAMPLES / "tbx" / name
    import_file(project, "glossary", path)
    written = exported(project, format="tbx2")
    lost = {fact[1:] for fact in facts(path.read_bytes())} - {fact[1:] for fact in facts(written)}
    assert all(f"Termloom field: {category} | {text}" in written.decode() for _, category, text in lost)
    check_valid("tbx2", written)


def test_an_edit_is_not_contradicted_by_the_fields_that_it_was_imported_with(empty_project, reviewer, tmp_path):
    content = FORBIDDING["Phrase TBX"].replace(
        "<termEntry>", '<termEntry><descrip type="conceptDefinition">Old</descrip>'
    )
    import_glossary(empty_project, tmp_path, content, "phrase.tbx")
    concept = empty_project.concepts.get()
    edits.change_term(empty_project, concept, reviewer, term_id(concept, "répertoire"), "preferred")
    edits.revise_concept(empty_project, concept, reviewer, {"definition": "New"})
    found = {fact[1:] for fact in facts(exported(empty_project, format="tbx2"))}
    assert {(("fr", "répertoire"), "forbidden", "false"), (("fr", "dossier"), "preferred", "false")} <= found
    assert [text for _, category, text in found if "efinition" in category] == ["New"]
