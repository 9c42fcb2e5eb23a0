"""An import is previewed, can be taken back whole, and never undoes people's work."""

import csv
import io

import pytest
from django.urls import reverse

from curation.termbase import imports as pages
from lexicon.data.resources import create_import, stage_resource
from lexicon.formats.records import Report
from lexicon.jobs.running import follow_job
from lexicon.termbase import edits, imports
from lexicon.termbase.merge import merge_concepts
from lexicon.termbase.undo import take_back
from termloom.cli import main
from tests.fixtures.concepts import concept_with, exported, import_glossary, term_id, terms, unmerge, whole_record
from tests.fixtures.projects import client_of

HEAD = "id,fr,fr status,en,en status,definition\n"
FIRST = HEAD + "A,clé,preferred,key,preferred,Opens\nB,serrure,preferred,lock,preferred,Closes\n"
SECOND = HEAD + "A,clef,preferred,key,preferred,Turns\nB,serrure,preferred,lock,preferred,Shuts\nC,mur,,wall,,\n"


@pytest.fixture
def add(empty_project, tmp_path):
    return lambda text: import_glossary(empty_project, tmp_path, text)


@pytest.fixture
def stage(empty_project, tmp_path):
    def staged(text):
        (tmp_path / "staged.csv").write_text(text, "utf-8")
        return stage_resource(empty_project, "glossary", {"main": tmp_path / "staged.csv"})

    return staged


def definitions(project):
    return dict(project.concepts.listed().values_list("identifier", "definition"))


@pytest.mark.parametrize("more", ["", "D,porte,preferred,door,preferred,\n"])
def test_after_a_merge_the_file_gives_the_survivor_nothing_of_the_others(empty_project, add, reviewer, more):
    add(FIRST)
    before, (key, lock) = exported(empty_project, format="json"), empty_project.concepts.order_by("pk")
    merge_concepts(empty_project, lock, key, reviewer)
    merged = whole_record(key)
    add(FIRST + more)
    assert whole_record(key) == merged
    assert (merged.definition, terms(key, "en")) == ("Opens", {"key": "preferred", "lock": "admitted"})
    unmerge(empty_project, lock, reviewer)
    assert exported(empty_project, format="json").startswith(before[:-4])


def test_an_unchanged_file_does_not_undo_a_later_one(empty_project, add):
    for text in (FIRST, SECOND, FIRST):
        add(text)
    assert definitions(empty_project) == {"A": "Turns", "B": "Shuts", "C": ""}


def test_an_import_is_taken_back_whole_but_for_later_work(empty_project, add, reviewer):
    add(FIRST)
    before = exported(empty_project, format="json")
    undo = take_back(add(SECOND).change_sets.get(), reviewer)
    assert exported(empty_project, format="json") == before
    redo = take_back(undo, reviewer)
    assert terms(concept_with(empty_project, "key"), "fr") == {"clef": "preferred", "clé": "admitted"}
    edits.revise_concept(empty_project, concept_with(empty_project, "lock"), reviewer, {"definition": "Mine"})
    take_back(redo, reviewer)
    assert definitions(empty_project) == {"A": "Opens", "B": "Mine"}


def test_a_file_that_was_taken_back_can_be_imported_again(empty_project, add, reviewer):
    take_back(add(FIRST).change_sets.get(), reviewer)
    assert definitions(empty_project) == {}
    assert "2 new" in add(FIRST).report["notes"][0]


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_import_that_stops_half_way_leaves_nothing(empty_project, add, stage, monkeypatch, is_killed):
    add(FIRST)
    before, resource = exported(empty_project, format="json"), stage(SECOND)
    monkeypatch.setattr(imports, "ENTRIES_AT_ONCE", 1)

    def cancel(stage, share):
        if empty_project.concepts.count() == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        if is_killed:
            patched.setattr(imports, "_discard_unfinished", lambda project: None)
        imports.import_glossary(resource, Report(), cancel)
    assert empty_project.concepts.count() == 2 + is_killed
    imports.discard_killed_imports()
    assert exported(empty_project, format="json") == before
    assert (empty_project.concepts.count(), empty_project.change_sets.count()) == (2, 1)


def test_a_dry_run_prints_the_changes_and_stores_nothing(empty_project, add, tmp_path, capsys):
    add(FIRST)
    before = exported(empty_project), empty_project.resources.count(), empty_project.terms.count()
    (tmp_path / "second.csv").write_text(SECOND, "utf-8")
    with pytest.raises(SystemExit) as stop:
        main(["import", "glossary", "sample", str(tmp_path / "second.csv"), "--dry-run"])
    rows = list(csv.reader(capsys.readouterr().out.splitlines()))
    assert not stop.value.code and rows[0][:7] == ["concept", "change", "what", "source", "target", "before", "after"]
    assert ["A", "changed", "term", "clé", "", "preferred", "admitted", "fr"] in rows
    assert ["C", "added", "term", "", "wall", "", "admitted", "en"] in rows
    assert (exported(empty_project), empty_project.resources.count(), empty_project.terms.count()) == before


@pytest.mark.parametrize("is_large", [False, True])
def test_only_the_ticked_changes_are_imported(empty_project, add, stage, reviewer, monkeypatch, is_large):
    add(FIRST)
    edits.revise_concept(empty_project, concept_with(empty_project, "lock"), reviewer, {"definition": "Mine"})
    resource, client = stage(SECOND), client_of(reviewer)
    address = reverse("glossary-changes", args=["sample", resource.pk])
    if is_large:
        monkeypatch.setattr(pages, "QUICK_UP_TO_BYTES", 0)
        assert "<progress" in client.get(address).text
        follow_job(empty_project.jobs.get(kind=pages.KIND))
    rows = client.get(address).context["rows"]
    keys = {(line.difference.after if line.difference else "new", is_ticked): line.key for line, is_ticked in rows}
    assert keys.keys() == {("preferred", True), ("admitted", True), ("Turns", True), ("Shuts", False), ("new", True)}
    form = {
        name: " ".join(key for (_, tick), key in keys.items() if tick == wanted)
        for name, wanted in (("ticked", True), ("unticked", False))
    }
    client.post(address, form | {"take": [keys["preferred", True], keys["Shuts", False]], "page": 1})
    assert [is_ticked for _, is_ticked in client.get(address).context["rows"]].count(True) == 2
    client.post(address, {"import": ""})
    follow_job(empty_project.jobs.get(kind="import", state="queued"))
    assert definitions(empty_project) == {"A": "Opens", "B": "Shuts"}
    assert terms(concept_with(empty_project, "key"), "fr") == {"clé": "preferred", "clef": "admitted"}


def test_a_definition_edited_on_a_later_row_is_taken(empty_project, add):
    add("id,French,English,definition\nA,clé,key,Opens\nA,clef,key,\n")
    first, _, second = exported(empty_project).decode("utf-8-sig").rpartition("Opens")
    add(first + "Turns" + second)
    assert definitions(empty_project) == {"A": "Turns"}


def test_the_note_on_a_deprecated_term_is_not_that_of_the_good_ones(empty_project, add, reviewer):
    add("id,French,English\nA,clé,key\nA,clé,wrench\n")
    concept = concept_with(empty_project, "key")
    edits.change_term(empty_project, concept, reviewer, term_id(concept, "wrench"), "deprecated")
    edits.change_term(empty_project, concept, reviewer, term_id(concept, "wrench"), "describe", {"usage_note": "Never"})
    rows = csv.DictReader(io.StringIO(exported(empty_project).decode("utf-8-sig")))
    assert [(row["note"], row["target_usage_note"]) for row in rows] == [("", ""), ("", "Never")]
    assert b"Never" not in exported(empty_project, format="omegat")
    assert client_of(reviewer).get("/api/v1/projects/sample/concepts/A/").json()["note"] == ""


def test_a_file_in_another_language_joins_the_concepts_that_lack_it(empty_project, add):
    add(FIRST)
    add("French,German\nclé,Schlüssel\n")
    assert terms(concept_with(empty_project, "key"), "de") == {"Schlüssel": "preferred"}


def test_an_import_that_waits_for_approval_changes_nothing_that_is_approved(empty_project, add, stage):
    add(FIRST)
    before, empty_project.needs_approval = exported(empty_project, format="json"), True
    empty_project.save()
    follow_job(create_import(stage(SECOND)))
    assert exported(empty_project, format="json") == before
    assert b"clef" in exported(empty_project, proposed=True) and b"wall" in exported(empty_project, proposed=True)
