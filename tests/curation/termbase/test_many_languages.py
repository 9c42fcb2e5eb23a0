"""Every language of a concept is searched, edited, merged, split, exported and released alike."""

import csv
import io
import json

import pytest
from django.urls import reverse

from lexicon.projects.configuration import create_project
from lexicon.projects.languages import add_languages
from lexicon.termbase import approval, edits
from lexicon.termbase.bulk import edit_in_bulk
from lexicon.termbase.merge import merge_concepts, move_term, split_concept
from lexicon.termbase.search import find_concepts
from lexicon.termbase.snapshots import changes_for, compare, take_snapshot
from lexicon.termbase.undo import take_back
from mlcore.errors import InputError
from tests.curation.termbase.test_multilingual_tbx import check_valid
from tests.fixtures.concepts import concept_with, exported, import_glossary, term_id, terms, whole_record
from tests.fixtures.projects import client_of, import_file

GLOSSARY = (
    "id,part of speech,fr,en,de,es\n"
    "A,noun,soin,care,Pflege,cuidado\nA,,thérapie,therapy,Therapie,terapia\n"
    "B,noun,traitement,treatment,Behandlung,tratamiento\nC,,vanne,valve,,\n"
)


@pytest.fixture
def base(empty_project, tmp_path):
    """French into English and German. Spanish only came with the glossary."""
    add_languages(empty_project, ["de"])
    import_glossary(empty_project, tmp_path, GLOSSARY)
    return empty_project


def deepl(project, **options):
    return dict(line.split("\t") for line in exported(project, format="deepl", **options).decode().splitlines())


def test_any_language_is_searched(base):
    assert [each.identifier for each in find_concepts(base, "TERAP")] == ["A"]
    assert not find_concepts(base, "terapia", language="de")
    assert [each.identifier for each in find_concepts(base, lacking="de")] == ["C"]


def test_a_merge_leaves_one_preferred_term_in_each_language(base, reviewer):
    care = concept_with(base, "care")
    merge_concepts(base, concept_with(base, "treatment"), care, reviewer)
    preferred = [[t.text for t in each.terms if t.status == "preferred"] for each in whole_record(care).languages]
    assert preferred == [["soin"], ["care"], ["Pflege"], ["cuidado"]]


def test_a_split_of_admitted_terms_has_preferred_ones_and_a_forgotten_term_can_follow(base, reviewer):
    care = concept_with(base, "care")
    new = split_concept(base, care, reviewer, [term_id(care, text) for text in ("thérapie", "therapy", "Therapie")])
    assert (whole_record(new).part_of_speech, terms(new, "de")) == ("noun", {"Therapie": "preferred"})
    assert deepl(base, target="en")["thérapie"] == "therapy"
    move = move_term(base, care, reviewer, term_id(care, "terapia"), new)
    assert (terms(care, "es"), terms(new, "es")) == ({"cuidado": "preferred"}, {"terapia": "preferred"})
    assert deepl(base, target="es")["thérapie"] == "terapia"
    take_back(move, reviewer)
    assert (terms(care, "es"), terms(new, "es")) == ({"cuidado": "preferred", "terapia": "admitted"}, {})


def test_any_two_languages_export_as_a_pair(base):
    assert deepl(base, source="es", target="de")["tratamiento"] == "Behandlung"
    assert deepl(base, source="de")["Pflege"] == "soin"
    rows = list(csv.DictReader(io.StringIO(exported(base, source="de", target="en").decode("utf-8-sig"))))
    assert ("Behandlung", "treatment") in {(row["source"], row["target"]) for row in rows}
    assert b"soin" not in exported(base, format="tbx3", source="de", target="en")
    with pytest.raises(InputError, match="Name one of these as the target: en, de"):
        exported(base)


@pytest.mark.parametrize(
    ("format", "suffix"), [("tbx2", "tbx"), ("tbx3", "tbx"), ("xlsx", "xlsx"), ("json", "json"), ("multiterm", "xml")]
)
@pytest.mark.parametrize("plain", [False, True])
def test_a_multilingual_file_holds_every_language_and_reads_back(base, reviewer, tmp_path, format, suffix, plain):
    care = concept_with(base, "care")
    edits.change_term(base, care, reviewer, term_id(care, "terapia"), "deprecated")
    edits.revise_concept(base, care, reviewer, {"definition:de": "Hilfe"})
    (path := tmp_path / f"all.{suffix}").write_bytes(exported(base, format=format, plain=plain))
    if suffix == "tbx":
        check_valid(format, path.read_bytes())
    before = exported(base, format="json")
    assert "0 new, 0 updated" in import_file(base, "glossary", path).report["notes"][0]
    assert exported(base, format="json") == before
    import_file(other := create_project("other", "de", "es"), "glossary", path)
    there = concept_with(other, "care")
    assert all(terms(there, code) == terms(care, code) for code in ("fr", "en", "de", "es"))
    assert whole_record(there).language("de").definition == "Hilfe"


def test_a_deliverable_has_none_of_our_own_notes_and_columns(base):
    assert (
        exported(base, target="de", plain=True).decode("utf-8-sig").startswith("concept,part of speech,fr,fr status,")
    )
    assert b"imported" in exported(base, format="tbx3") and b"imported" not in exported(base, format="tbx3", plain=True)


def test_a_term_can_be_kept_out_of_machine_translation(base, reviewer):
    edit_in_bulk(base, reviewer, [concept_with(base, "valve").pk], "no_machine_translation")
    assert "vanne" not in deepl(base, target="en") and b"vanne" in exported(base, format="omegat", target="en")


def test_a_release_tells_each_language_only_of_its_own_terms(base, reviewer):
    first, care, valve = take_snapshot(base, "1"), concept_with(base, "care"), concept_with(base, "valve")
    edit_in_bulk(base, reviewer, list(base.concepts.values_list("pk", flat=True)), "subject", "Health")
    edits.prefer_only(base, care, reviewer, "de", "Fürsorge", ["Pflege"])
    edits.add_term(base, valve, reviewer, "de", "Ventil")
    edits.delete_concept(base, concept_with(base, "treatment"), reviewer)
    approval.propose_term(base, approval.Author(reviewer), valve, "de", "Klappe")
    second = take_snapshot(base, "2")

    def changes(language):
        return [(each.change, each.source, each.term, each.old) for each in changes_for(base, language, first, second)]

    assert changes("de") == [
        ("replaced", "soin", "Fürsorge", "Pflege"),
        ("new", "vanne", "Ventil", ""),
        ("withdrawn", "traitement", "", "Behandlung"),
    ]
    assert changes("en") == [("withdrawn", "traitement", "", "treatment")]
    merge_concepts(base, valve, care, reviewer)
    assert compare(base, second) and not changes_for(base, "es", second)


def test_the_page_counts_each_language_and_shows_those_that_are_picked(base, reviewer):
    approval.propose_term(base, approval.Author(reviewer), concept_with(base, "valve"), "de", "Ventil")
    client, address = client_of(reviewer), reverse("lexicon", args=["sample"])
    page = client.get(address).text
    assert "3 of 3 translated, 2 approved" in page and "Pflege" in page and "cuidado" not in page
    client.get(address, {"in": "es"})
    assert "cuidado" in (page := client.get(address).text) and "Pflege" not in page


def test_the_api_names_any_language_and_hides_proposals_unless_asked(base, reviewer):
    client, address = client_of(reviewer), "/api/v1/projects/sample/concepts/"
    approval.propose_term(base, approval.Author(reviewer), concept_with(base, "valve"), "de", "Ventil")
    assert client.get(address, {"q": "Ventil"}).json()["results"] == []
    (found,) = client.get(address, {"q": "Ventil", "proposed": "true", "target": "de"}).json()["results"]
    assert [(term["text"], term["proposed"]) for term in found["target_terms"]] == [("Ventil", True)]

    def patch(**term):
        return client.patch(f"{address}C/", json.dumps({"terms": [term]}), "application/json")

    assert patch(language="de", text="Ventil").json()["other_languages"][0]["terms"][0]["text"] == "Ventil"
    assert "en, de" in patch(side="target", text="tap").json()["detail"]


def test_a_bulk_edit_spares_unticked_rows_needs_a_subject_and_is_taken_back(base, reviewer):
    client, address = client_of(reviewer), reverse("edit-concepts", args=["sample"])
    form = {"all": 3, "unticked": concept_with(base, "valve").pk, "change": "subject", "subject": "Health"}
    client.post(address, form)
    assert "Type the subject first" in client.post(address, form | {"subject": " "}, follow=True).text
    assert list(base.concepts.order_by("pk").values_list("subject", flat=True)) == ["Health", "Health", ""]
    client.post(reverse("change", args=["sample", base.change_sets.latest("pk").pk]))
    assert not base.concepts.exclude(subject="")
