import pytest

from lexicon.data.resources import remove_resource
from lexicon.models import Resource
from lexicon.termbase import edits
from lexicon.termbase.merge import merge_concepts
from mlcore.errors import InputError
from tests.fixtures.concepts import concept_records, concept_with, exported, import_glossary, term_id, terms

GLOSSARY = "id,French,English,definition\n7,dossier,folder,Holds files\n7,répertoire,directory,\n8,souris,mouse,\n"
WITHOUT_IDS = "French,English,definition\nclé,key,Of a lock\nclé,key,Of a table\nsouris,mouse,\nsouris,mouse,\n"


@pytest.fixture
def add(empty_project, tmp_path):
    return lambda text: import_glossary(empty_project, tmp_path, text)


def ids(project):
    return [record.id for record in concept_records(project)]


def test_entries_keep_their_ids_and_the_first_term_is_preferred(empty_project, add):
    add(GLOSSARY)
    assert ids(empty_project) == ["7", "8"]
    assert terms(concept_with(empty_project, "dossier"), "target") == {"folder": "preferred", "directory": "admitted"}


@pytest.mark.parametrize(("text", "count"), [(GLOSSARY, 2), (WITHOUT_IDS, 3)])
def test_importing_twice_changes_nothing(empty_project, add, text, count):
    add(text)
    before = exported(empty_project)
    assert f"0 new, 0 updated, {count} unchanged" in add(text).report["notes"][0]
    assert exported(empty_project) == before


def test_a_later_version_updates_what_no_reviewer_has_set(empty_project, add, reviewer):
    add(GLOSSARY)
    folder, mouse = concept_with(empty_project, "dossier"), concept_with(empty_project, "souris")
    edits.revise_concept(empty_project, folder, reviewer, {"definition": "Ours"})
    edits.change_term(empty_project, folder, reviewer, term_id(folder, "directory"), "remove")
    notes = add(GLOSSARY.replace("mouse,", "Mouse,Points") + "8,mulot,mouse,\n").report["notes"]
    assert "kept against the file: 1." in notes[1]
    assert [record.definition for record in concept_records(empty_project)] == ["Ours", "Points"]
    assert terms(folder, "target") == {"folder": "preferred"}
    assert terms(mouse, "source") == {"souris": "preferred", "mulot": "admitted"}


def test_an_entry_without_an_id_finds_its_concept_when_its_definition_or_case_changes(empty_project, add):
    add("French,English\nsouris,mouse\n")
    add("French,English,definition\nSouris,Mouse,Points\n")
    (record,) = concept_records(empty_project)
    assert (record.definition, len(record.source_terms), len(record.pairs)) == ("Points", 1, 1)


def test_another_glossarys_equal_id_is_another_concept(empty_project, add):
    add(GLOSSARY)
    for more in ("", "9,mur,wall\n"):
        notes = add("id,French,English\n7,écran,screen\n" + more).report["notes"]
    assert len(ids(empty_project)) == 4
    assert "belongs to a concept with other terms" in notes[1]


def test_merged_and_deleted_concepts_do_not_come_back(empty_project, add, reviewer):
    add(GLOSSARY + "9,écran,screen,\n")
    folder, mouse, screen = empty_project.concepts.order_by("pk")
    merge_concepts(empty_project, mouse, folder, reviewer)
    edits.delete_concept(empty_project, screen, reviewer)
    add(GLOSSARY + "9,écran,screen,\n")
    assert ids(empty_project) == ["7"]


def test_inferred_pairs_and_overlong_terms_are_left_out(empty_project, add):
    rows = "c1,dossier,folder,seed,9\nc1,annuaire,folder,inferred,2\nc2," + "x" * 301 + ",long,seed,1\n"
    report = add("concept,source,target,origin,frequency\n" + rows).report
    assert terms(empty_project.concepts.get(), "source") == {"dossier": "preferred"}
    assert list(report["skipped_reasons"]) == ["a term is longer than the limit of 300 characters"]


def test_a_fault_late_in_the_file_leaves_nothing(empty_project, add):
    with pytest.raises(InputError, match="origin"):
        add("concept,source,target,origin,frequency\nc1,dossier,folder,seed,9\nc2,souris,mouse,guessed,1\n")
    assert not empty_project.concepts.exists()


def test_removing_the_file_keeps_its_concepts(empty_project, add):
    remove_resource(add(GLOSSARY))
    assert (empty_project.resources.get().state, ids(empty_project)) == (Resource.State.REMOVED, ["7", "8"])
