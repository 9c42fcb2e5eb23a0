from dataclasses import replace

from lexicon.termbase.editing import correct_term, set_status
from lexicon.termbase.keeping import KeptTerm, keep_terms, withdraw_terms
from lexicon.termbase.records import concept_records
from tests.fixtures.concepts import term_id, terms

SCAN = KeptTerm("1", "IRM", "MRI", 7, ("Une IRM.", "An MRI."), full_form=("imagerie", "resonance imaging"))


def test_a_kept_term_is_a_concept_with_its_example_and_full_form(empty_project):
    scan, name = keep_terms(empty_project, [SCAN, KeptTerm("2", "Humira", "Humira", do_not_translate=True)])
    assert terms(scan, "target") == {"MRI": "preferred", "resonance imaging": "admitted"}
    assert set(scan.terms.filter(term__side="target").values_list("term_type", "example")) == {
        ("abbreviation", "An MRI."),
        ("full form", ""),
    }
    assert [row.do_not_translate for row in name.terms.all()] == [True, True]


def test_keeping_again_replaces_and_withdrawing_leaves_only_edits(empty_project, reviewer):
    scan, other = keep_terms(empty_project, [SCAN, KeptTerm("2", "foie", "liver")])
    again = replace(SCAN, target="MR scan", full_form=("", ""), concept_id=scan.pk)
    assert keep_terms(empty_project, [again]) == [scan]
    assert terms(scan, "target") == {"MR scan": "preferred"}
    set_status(empty_project, other, reviewer, term_id(other, "liver"), "deprecated")
    withdraw_terms(empty_project, ["1", "2"])
    assert [[term.text for term in each.target_terms] for each in concept_records(empty_project)] == [["liver"]]


def test_a_corrected_spelling_holds_for_what_is_kept_later(empty_project, reviewer):
    (size,) = keep_terms(empty_project, [KeptTerm("1", "corps", "Font Size")])
    correct_term(empty_project, size, reviewer, term_id(size, "Font Size"), "font size")
    keep_terms(empty_project, [KeptTerm("2", "taille", "Font Size", concept_id=size.pk)])
    (record,) = concept_records(empty_project)
    assert {(pair.source, pair.target) for pair in record.pairs} == {("corps", "font size"), ("taille", "font size")}


def test_keeping_many_takes_few_queries(empty_project, django_assert_max_num_queries):
    with django_assert_max_num_queries(40):
        keep_terms(empty_project, [KeptTerm(str(n), f"mot {n}", f"word {n}") for n in range(200)])
    assert empty_project.concepts.listed().count() == 200
