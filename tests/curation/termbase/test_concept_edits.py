import pytest

from curation.judgments.undoing import undo
from curation.models import CandidateSet
from curation.synonyms.answers import add_synonym
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.members import add_member
from curation.synonyms.merging import merge_sets, unmerge_set
from curation.synonyms.seeds import keep_set, proposals, start_set_from_pair
from lexicon.jobs.running import follow_job
from lexicon.termbase import edits
from lexicon.termbase.changes import StaleEdit
from lexicon.termbase.merge import merge_concepts, split_concept
from mlcore.errors import InputError
from tests.fixtures.concepts import (
    concept_record,
    concept_records,
    concept_with,
    exported,
    import_glossary,
    term_id,
    terms,
    unmerge,
)
from tests.fixtures.projects import build, judge


@pytest.fixture
def confirm(candidate_set, admin):
    return lambda source, target: judge(candidate_set, admin, source, target, "yes")


@pytest.fixture
def concept(candidate_set, confirm):
    confirm("répertoire", "directory")
    return candidate_set.concept


def test_statuses_and_base_forms_follow_the_judgments(project, concept, candidate_set, admin, confirm):
    add_synonym(project, assignment_for(candidate_set, admin), "dossiers", "folders")
    add_member(project, candidate_set, "annuaire", "phone book")
    judge(candidate_set, admin, "annuaire", "phone book", "deprecated")
    assert terms(concept, "target") == {
        "folder/folders": "preferred",
        "directory": "admitted",
        "phone book": "deprecated",
    }
    edits.change_term(project, concept, admin, term_id(concept, "folders"), "fold", None)
    undo(confirm("répertoire", "folder"))
    assert terms(concept, "target")["folders"] == "admitted"


def test_edits_survive_judgments_and_a_rebuild(project, concept, reviewer, confirm):
    edits.change_term(project, concept, reviewer, term_id(concept, "directory"), "preferred")
    edits.change_term(project, concept, reviewer, term_id(concept, "répertoire"), "remove")
    edits.change_term(project, concept, reviewer, term_id(concept, "dossier"), "correct", "Dossier")
    edits.add_term(project, concept, reviewer, "en", "dir", "deprecated")
    edits.revise_concept(project, concept, reviewer, {"definition": "Holds files."})
    confirm("répertoire", "folder")
    build(project)
    (record,) = concept_records(project)
    assert terms(concept, "source") == {"Dossier": "preferred"}
    assert terms(concept, "target") == {"directory": "preferred", "folder": "admitted", "dir": "deprecated"}
    assert [(pair.source, pair.target, pair.origin) for pair in record.pairs] == [
        ("Dossier", "folder", "seed"),
        ("Dossier", "directory", "manual"),
    ]
    assert record.definition == "Holds files."
    assert concept.changes.earliest("pk").differences == [
        ["term", "", "directory", "admitted", "preferred", "en"],
        ["term", "", "folder", "preferred", "admitted", "en"],
    ]
    edits.change_term(project, concept, reviewer, term_id(concept, "répertoire"), "restore")
    assert len(concept_record(concept).pairs) == 4


def test_a_deleted_concept_stays_out_until_it_is_restored(project, concept, reviewer, confirm):
    edits.delete_concept(project, concept, reviewer)
    confirm("annuaire", "directory")
    assert not concept_records(project)
    edits.restore_concept(project, concept, reviewer)
    assert [len(record.pairs) for record in concept_records(project)] == [3]


def test_a_stale_edit_is_refused_but_a_judgment_makes_none_stale(project, concept, reviewer, admin, confirm):
    confirm("répertoire", "folder")
    edits.revise_concept(project, concept, reviewer, {"note": "First"}, revision=0)
    with pytest.raises(StaleEdit, match="reviewer changed"):
        edits.revise_concept(project, concept, admin, {"note": "Second"}, revision=0)
    assert project.concepts.get().note == "First"


def test_later_judgments_follow_a_split_and_a_merge_puts_it_together(project, concept, reviewer, confirm):
    confirm("annuaire", "directory")
    with pytest.raises(InputError, match="Move at least one"):
        split_concept(project, concept, reviewer, [], [term_id(concept, "annuaire")])
    new = split_concept(project, concept, reviewer, [term_id(concept, "annuaire")], [term_id(concept, "directory")])
    add_member(project, concept.sets.get(), "annuaire", "phone book")
    confirm("annuaire", "phone book")
    assert (set(terms(new, "source")), set(terms(new, "target"))) == ({"annuaire"}, {"directory", "phone book"})
    assert set(terms(concept, "target")) == {"folder", "directory"}
    merge_concepts(project, new, concept, reviewer)
    assert [len(record.pairs) for record in concept_records(project)] == [4]


def test_undoing_a_merge_gives_each_concept_its_own_back(project, concept, reviewer, confirm):
    other = edits.create_concept(project, reviewer, {"fr": "chemise", "en": "binder"}, {"definition": "Of card"})
    third = edits.create_concept(project, reviewer, {"fr": "classeur", "en": "file"})
    edits.add_term(project, concept, reviewer, "en", "dir", "deprecated")
    before = concept_records(project)[1:]
    merge_concepts(project, concept, other, reviewer)
    merge_concepts(project, other, third, reviewer)
    confirm("annuaire", "directory")
    (merged,) = concept_records(project)
    assert (merged.id, merged.definition, len(merged.pairs)) == (third.identifier, "Of card", 5)
    assert terms(third, "target")["dir"] == "deprecated"
    unmerge(project, concept, reviewer)
    unmerge(project, other, reviewer)
    own, *others = concept_records(project)
    assert (others, len(own.pairs)) == (before, 3)


def test_merging_sets_carries_what_reviewers_wrote(project, candidate_set, admin):
    absorbed = start_set_from_pair(project.pair(), admin, "annuaire", "directory")
    edits.revise_concept(project, absorbed.concept, admin, {"definition": "A list"})
    merge_sets(project, absorbed, candidate_set, admin)
    assert [record.definition for record in concept_records(project)] == ["A list"]
    unmerge_set(project, absorbed, admin)
    assert [record.definition for record in concept_records(project)] == ["", "A list"]
    assert [pair.origin for pair in concept_record(absorbed.concept).pairs] == ["seed"]


def test_a_pair_is_added_by_hand_once_unless_a_definition_tells_a_homonym(empty_project, reviewer):
    edits.create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})
    with pytest.raises(InputError, match="already has both terms"):
        edits.create_concept(empty_project, reviewer, {"fr": "Clé", "en": "key"})
    edits.create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"}, {"definition": "Of a table"})
    assert empty_project.concepts.listed().count() == 2


def test_our_own_export_comes_back_without_freezing_anything(project, concept, confirm, tmp_path):
    judgment = confirm("annuaire", "directory")
    before = exported(project)
    import_glossary(project, tmp_path, before.decode())
    import_glossary(project, tmp_path, exported(project, statuses=["admitted"]).decode())
    assert exported(project) == before
    undo(judgment)
    assert "annuaire" not in terms(concept, "source")


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_glossarys_missing_synonyms_are_proposed_and_published_into_it(project, admin, tmp_path, rebuilt):
    import_glossary(project, tmp_path, "id,French,English\nG1,Répertoire,directory\nG2,souris,mouse\n")
    if rebuilt:
        build(project)
    else:
        follow_job(project.jobs.get(kind="propose-synonyms"))
    proposal = proposals(project.pair()).first()
    assert list(project.sets.filter(origin=CandidateSet.Origin.GLOSSARY)) == [proposal]
    keep_set(project, proposal, admin)
    judge(proposal, admin, "dossier", "folder", "yes")
    concept = concept_with(project, "dossier")
    assert (concept.identifier, terms(concept, "source")) == ("G1", {"Répertoire": "preferred", "dossier": "admitted"})
    assert [(pair.origin, pair.frequency) for pair in concept_record(concept).pairs] == [
        ("confirmed", 24),
        ("imported", 8),
    ]
