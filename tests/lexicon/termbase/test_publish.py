"""What people's answers attest, beside edits and imports."""

import pytest

from lexicon.termbase import edits
from lexicon.termbase.publish import Attested, Publication, publish
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.undo import take_back
from tests.fixtures.concepts import concept_records, concept_with, import_glossary, term_id, terms, whole_record


@pytest.fixture
def keep(empty_project):
    def kept(source, target, publisher="kept:1", concept_id=None, **details):
        pair = Attested(Spelling("fr", source), Spelling("en", target), "seed", source_details=details)
        return publish(empty_project, [Publication(publisher, [pair], concept_id)])[0]

    return kept


@pytest.fixture
def undo(empty_project):
    return lambda publisher="kept:1": publish(empty_project, [Publication(publisher, [])])


def test_a_kept_pair_that_is_imported_with_an_id_stays_one_concept(empty_project, keep, tmp_path):
    concept_id = keep("clé", "key")
    for definition in ("Opens", "Turns"):
        import_glossary(empty_project, tmp_path, f"id,French,English,definition\n7,Clé,Key,{definition}\n")
        assert list(empty_project.concepts.listed().values_list("pk", "definition")) == [(concept_id, definition)]


def test_a_pair_that_is_kept_during_its_import_stays_one_concept(empty_project, keep, tmp_path, monkeypatch):
    def keep_between_batches(work, stage, progress):
        for record in work.records:
            yield [record]
            keep("clé", "key"), keep("mur", "wall", "kept:2")

    monkeypatch.setattr("lexicon.termbase.imports._Import.batches", keep_between_batches)
    import_glossary(empty_project, tmp_path, "id,French,English\n1,clé,key\n2,mur,wall\n")
    assert empty_project.concepts.listed().count() == 2


def test_an_entry_does_not_take_the_pair_of_a_second_concept(empty_project, keep, tmp_path):
    keep("clé", "key"), keep("clef", "key", "kept:2")
    report = import_glossary(empty_project, tmp_path, "id,French,English\n7,clé,key\n7,clef,key\n").report
    assert [[pair.source for pair in each.pairs] for each in concept_records(empty_project)] == [["clé"], ["clef"]]
    assert "merge the two" in report["notes"][-1]


def test_keep_undo_add_by_hand_and_keep_is_one_concept(empty_project, keep, undo, reviewer):
    first = keep("clé", "key")
    undo()
    by_hand = edits.create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})
    assert keep("clé", "key", concept_id=first) == by_hand.pk == empty_project.concepts.listed().get().pk


@pytest.mark.parametrize("edit", ["definition", "status", "term"])
def test_a_reviewers_edit_keeps_the_whole_pair_when_its_keep_is_undone(empty_project, keep, undo, reviewer, edit):
    concept = empty_project.concepts.get(pk=keep("clé", "key"))
    if edit == "definition":
        edits.revise_concept(empty_project, concept, reviewer, {"definition": "Opens a lock."})
    elif edit == "status":
        edits.change_term(empty_project, concept, reviewer, term_id(concept, "key"), "describe", {"usage_note": "Ours"})
    else:
        edits.add_term(empty_project, concept, reviewer, "en", "spanner", "deprecated")
    before = whole_record(concept).languages
    undo()
    assert whole_record(concept_with(empty_project, "clé")).languages == before


def test_an_edit_that_was_taken_back_holds_nothing(empty_project, keep, undo, reviewer):
    concept = empty_project.concepts.get(pk=keep("clé", "key"))
    take_back(edits.revise_concept(empty_project, concept, reviewer, {"definition": "Opens a lock."}), reviewer)
    undo()
    assert not concept_records(empty_project)


@pytest.mark.parametrize("in_the_file", [False, True])
def test_do_not_translate_goes_with_its_keep_unless_the_file_said_it(empty_project, keep, undo, tmp_path, in_the_file):
    import_glossary(empty_project, tmp_path, f"fr,fr do not translate,en\nHumira,{'yes' * in_the_file},Humira\n")
    keep("Humira", "Humira", do_not_translate=True)
    assert concept_records(empty_project)[0].source_terms[0].do_not_translate
    undo()
    assert concept_records(empty_project)[0].source_terms[0].do_not_translate == in_the_file


def test_a_corrected_spelling_holds_for_what_is_kept_later(empty_project, keep, reviewer):
    size = empty_project.concepts.get(pk=keep("corps", "Font Size"))
    edits.change_term(empty_project, size, reviewer, term_id(size, "Font Size"), "correct", "font size")
    keep("taille", "Font Size", "kept:2", size.pk)
    assert terms(size, "en") == {"font size": "preferred"}


def test_keeping_many_takes_few_queries(empty_project, django_assert_max_num_queries):
    pairs = (Attested(Spelling("fr", f"mot {n}"), Spelling("en", f"word {n}"), "seed") for n in range(200))
    with django_assert_max_num_queries(20):
        publish(empty_project, [Publication(f"kept:{n}", [pair]) for n, pair in enumerate(pairs)])
    assert empty_project.concepts.listed().count() == 200
