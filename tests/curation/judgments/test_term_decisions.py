"""Terms, Translations, Review and the term base never disagree, and nobody's decision is dropped."""

import pytest

from curation.judgments import term_decisions
from curation.judgments.policy import change_team_policy
from curation.judgments.term_cases import recompute_term_keys
from curation.judgments.term_choices import TranslationChoice
from curation.judgments.term_decisions import KeyReused, decide_translations, recent_decisions, undo_decision
from curation.judgments.term_states import cell_states, kept_terms, term_states
from curation.judgments.undoing import last_undoable, undo
from curation.synonyms.handing_out import has_work
from curation.synonyms.seeds import start_set_from_pair
from curation.terms.seeding import variation
from lexicon.models import Concept, ConceptTerm, Membership
from lexicon.termbase.edits import TermEdit, create_concept, delete_concept, restore_concept, revise_concept
from lexicon.termbase.merge import merge_concepts
from mlcore.errors import InputError
from tests.fixtures.approvals import client_decides
from tests.fixtures.decisions import homes, keep, look_for_synonyms, say, state, term_base
from tests.fixtures.judging import exported
from tests.fixtures.projects import add_person, import_file, judge


@pytest.fixture
def several(empty_project):
    empty_project.pairs.create(target="de")
    empty_project.refresh_from_db()
    return empty_project


def cell(project, user, concept, language, answer, text="", **details):
    return decide_translations(project, user, [TranslationChoice(concept.pk, language, answer, text, **details)])


def concept_of(term):
    return Concept.objects.listed().get(terms__term__text=term, terms__removed=False)


def glossary(project, folder, text):
    (folder / "glossary.csv").write_text(text, "utf-8")
    import_file(project, "glossary", folder / "glossary.csv")


def test_each_undo_goes_one_step_back_in_the_same_concept(empty_project, annotator):
    project = empty_project
    first = keep(project, annotator, "clavier", en="keyboard")
    second = keep(project, annotator, "claviers", "clavier", en="keypad")
    third = keep(project, annotator, "clavier", en="clavier", untranslated=True)
    assert term_base(project) == {("clavier", "clavier")} and state(project, "clavier").untranslated
    for outcome, expected in ((third, {("clavier", "keypad")}), (second, {("clavier", "keyboard")}), (first, set())):
        assert undo_decision(outcome.judgment).judgment == undo_decision(outcome.judgment).judgment
        assert term_base(project) == expected and not ConceptTerm.objects.filter(do_not_translate=True)
    assert project.concepts.count() == 1 and not term_states(project, None)


def test_a_key_counts_once_even_after_an_undo_and_cannot_be_reused(empty_project, annotator):
    project = empty_project
    judgment = keep(project, annotator, "clavier", en="keyboard", key="a").judgment
    assert keep(project, annotator, "clavier", en="keyboard", key="a") == (judgment, {}, [])
    with pytest.raises(KeyReused):
        say(project, annotator, "reject", "clavier", key="a")
    with pytest.raises(KeyReused):
        keep(project, annotator, "clavier", en="keypad", key="a")
    undo_decision(judgment)
    keep(project, annotator, "clavier", en="keyboard", key="a")
    assert not term_base(project) and not last_undoable(project, annotator, word_pairs=True)


def test_a_decision_and_its_undo_are_stored_whole_or_not_at_all(empty_project, annotator, monkeypatch):
    project, terms, settle = empty_project, [f"mot {number}" for number in range(600)], term_decisions.settle_terms
    judgment = say(project, annotator, "keep", *terms).judgment
    monkeypatch.setattr(term_decisions, "settle_terms", lambda *given: settle(*given) or 1 / 0)
    for killed in (lambda: undo_decision(judgment), lambda: say(project, annotator, "reject", *terms)):
        with pytest.raises(ZeroDivisionError):
            killed()
        assert project.concepts.listed().count() == kept_terms(project).count() == 600
    assert recent_decisions(project, annotator, on_translations=False) == [(judgment.key, "keep", 600, "mot 0")]


def test_a_keep_that_matches_a_colleagues_outlasts_their_undo(empty_project, annotator):
    project, colleague = empty_project, add_person(empty_project, "colleague")
    first = keep(project, colleague, "clavier", en="keyboard")
    assert not keep(project, annotator, "clavier", en="keyboard").refusals
    assert say(project, colleague, "reject", "clavier").refusals
    undo_decision(first.judgment)
    assert term_base(project) == {("clavier", "keyboard")} and state(project, "clavier", annotator).by == "annotator"


def test_only_a_reviewer_who_has_seen_a_colleagues_decision_changes_it(empty_project, annotator, reviewer):
    project, colleague = empty_project, add_person(empty_project, "colleague")
    first = keep(project, colleague, "clavier", en="keyboard").judgment
    say(project, colleague, "skip", "serveur")
    for _ in range(2):  # a retry is refused too
        assert list(say(project, annotator, "reject", "clavier", "serveur", seen=first.pk, key="a").refusals) == [0]
    assert "colleague has kept it" in say(project, reviewer, "reject", "clavier").refusals[0]
    overruling = say(project, reviewer, "reject", "clavier", seen=first.pk).judgment
    assert keep(project, colleague, "clavier", en="keyboard", seen=overruling.pk).refusals and not term_base(project)
    Membership.objects.filter(user=reviewer).update(role="annotator")
    with pytest.raises(InputError, match="only a reviewer"):
        undo_decision(overruling)


def test_an_annotator_is_told_neither_a_colleagues_answer_nor_their_name(several, annotator, reviewer):
    keep(several, reviewer, "clavier", en="keyboard")
    say(several, reviewer, "reject", "serveur")
    say(several, reviewer, "skip", "souris")
    keep(several, annotator, "dossier", en="folder")
    cell(several, reviewer, concept_of("dossier"), "de", "keep", "Ordner")
    clavier, serveur, dossier = term_states(several, annotator, languages=["en", "de"])
    assert clavier == type(clavier)("clavier", "taken") and serveur == clavier._replace(text="serveur")
    assert dossier.translations == {"en": "folder"}
    assert cell_states(several, annotator)[dossier.concept, "de"] == ("taken", (), None, "", None)
    refusals = [say(several, annotator, *each).refusals[0] for each in (("reject", "clavier"), ("keep", "serveur"))]
    assert refusals[0].replace("clavier", "serveur") == refusals[1] and "a colleague" in refusals[1]


def test_a_term_with_judged_synonyms_stays_on_undo_and_goes_whole_on_rejection(project, admin):
    kept = keep(project, admin, "dossier", en="folder").judgment
    look_for_synonyms(project)
    judge(project.sets.active().get(), admin, "répertoire", "folder", "yes")
    both = {("dossier", "folder"), ("répertoire", "folder")}
    change_team_policy(project, blind=True)
    assert [each.text for each in term_states(project, add_person(project, "blind"))] == ["dossier"]
    assert "have been judged" in keep(project, admin, "dossier", en="file").refusals[0]
    assert "stays as it is" in undo_decision(kept).notices[0]
    assert (state(project, "dossier").state, exported(project)) == ("kept", both)

    rejection, _, (notice,) = say(project, admin, "reject", "dossier")
    assert "with its synonyms" in notice
    assert (state(project, "dossier").state, exported(project)) == ("rejected", set())
    assert not has_work(project.pair(), admin) and variation(project.pair()) == (0, 0, 0)
    undo_decision(rejection)
    assert (state(project, "dossier").state, exported(project)) == ("kept", both)


def test_an_undone_keep_takes_its_unanswered_set_along(project, admin):
    kept = keep(project, admin, "dossier", en="folder").judgment
    keep(project, admin, "fusée", en="rocket")
    assert variation(project.pair()) == (2, 0, 2) and not has_work(project.pair(), admin)
    look_for_synonyms(project)
    candidate_set = project.sets.active().get()
    assert variation(project.pair()) == (2, 1, 0) and candidate_set.concept == concept_of("dossier")
    undo_decision(kept)
    assert term_base(project) == {("fusée", "rocket")} and not has_work(project.pair(), admin)
    keep(project, admin, "dossier", en="folder")
    look_for_synonyms(project)
    assert project.sets.active().get() == candidate_set


def test_a_seed_corrected_in_review_takes_the_kept_pairs_place(project, admin):
    keep(project, admin, "dossier", en="folder")
    look_for_synonyms(project)
    seeded = project.sets.active().get()
    correction = judge(seeded, admin, "dossier", "folder", "corrected", source="dossier", target="file")
    assert term_base(project) == {("dossier", "file")} and state(project, "dossier").translations == {"en": "file"}
    undo(correction)
    assert term_base(project) == {("dossier", "folder")}


def test_an_edited_concept_outlasts_an_undo_and_leaves_whole_with_a_rejection(empty_project, annotator, reviewer):
    project = empty_project
    kept = keep(project, annotator, "clavier", en="keyboard").judgment
    concept = concept_of("clavier")
    revise_concept(project, concept, reviewer, {"definition": "Keys."}, [TermEdit("en", "keyboard", {"example": "A."})])
    assert undo_decision(kept).notices and concept_of("clavier").definition == "Keys."
    assert "only a reviewer" in say(project, annotator, "reject", "clavier").refusals[0]
    assert say(project, reviewer, "reject", "clavier", seen=state(project, "clavier").decision).judgment.is_ruling
    assert not project.concepts.listed() and state(project, "clavier").state == "rejected"
    restore_concept(project, concept, reviewer)
    assert (state(project, "clavier").state, exported(project)) == ("kept", {("clavier", "keyboard")})


def test_a_deleted_concept_is_no_longer_kept_and_can_be_kept_again(project, admin, annotator):
    keep(project, annotator, "dossier", en="folder")
    look_for_synonyms(project)
    revise_concept(project, concept := concept_of("dossier"), admin, {"definition": "For files."})
    delete_concept(project, concept, admin)
    assert state(project, "dossier").state == "rejected" and variation(project.pair()) == (0, 0, 0)
    assert keep(project, annotator, "dossier", en="folder").refusals
    again = keep(project, admin, "dossier", en="folder").judgment
    assert state(project, "dossier").state == "kept" and concept_of("dossier").definition == "For files."
    undo_decision(again)
    assert state(project, "dossier").state == "rejected" and not exported(project)


def test_rejecting_one_term_of_a_merged_concept_leaves_the_other(empty_project, admin):
    project = empty_project
    keep(project, admin, "dossier", en="folder")
    keep(project, admin, "répertoire", en="directory")
    merge_concepts(project, concept_of("répertoire"), concept_of("dossier"), admin)
    say(project, admin, "reject", "répertoire")
    assert [each.state for each in term_states(project, None)] == ["kept", "rejected"]
    assert {source for source, _ in exported(project)} == {"dossier"}
    keep(project, admin, "répertoire", en="directory")
    assert concept_of("répertoire") == concept_of("dossier") and state(project, "répertoire").state == "kept"


def test_an_imported_concept_gets_back_what_it_was_before_a_keep(empty_project, admin, tmp_path):
    project = empty_project
    glossary(project, tmp_path, "concept,source,target\nk1,clavier,keyboard\n")
    assert "in the term base" in say(project, admin, "reject", "clavier").refusals[0]
    kept = keep(project, admin, "clavier", en="clavier", untranslated=True).judgment
    assert state(project, "clavier").untranslated and project.concepts.listed().count() == 1
    undo_decision(kept)
    assert state(project, "clavier").state == "known" and not ConceptTerm.objects.filter(do_not_translate=True)


def test_one_pair_is_never_in_two_concepts(project, admin, tmp_path):
    keep(project, admin, "clavier", en="keyboard")
    glossary(project, tmp_path, "concept,source,target\nk1,clavier,keyboard\n")
    undo_decision(keep(project, admin, "serveur", en="server").judgment)
    create_concept(project, admin, {"fr": "serveur", "en": "server"})
    keep(project, admin, "serveur", en="server")
    folder = start_set_from_pair(project.pair(), admin, "dossier", "folder")
    judge(folder, admin, "répertoire", "folder", "yes")
    assert start_set_from_pair(project.pair(), admin, "répertoire", "folder") == folder
    keep(project, admin, "répertoire", en="folder")
    assert len(homes(project)) == 4 and set(map(len, homes(project).values())) == {1}


def test_a_term_is_kept_once_and_translated_once_for_each_language(several, admin, annotator):
    kept = keep(several, admin, "clavier").judgment
    concept = concept_of("clavier")
    german = cell(several, annotator, concept, "de", "keep", "Tastatur", example="Die Tastatur.").judgment
    cell(several, annotator, concept, "en", "reject", "key")
    cell(several, admin, concept, "en", "keep", "keyboard")
    assert state(several, "clavier").translations == {"de": "Tastatur", "en": "keyboard"}
    assert concept.terms.get(term__text="Tastatur").example == "Die Tastatur."
    assert "meanwhile" in cell(several, admin, concept, "de", "keep", "Keyboard").refusals[0]
    assert "been translated" in undo_decision(kept).notices[0]

    cell(several, admin, concept, "en", "reject", "keypad")
    assert cell_states(several, None, only_rejected=True)[concept.pk, "en"][:2] == ("accepted", {"key", "keypad"})
    emptied = cell(several, admin, concept, "de", "reject", seen=german.pk).judgment
    assert term_base(several) == {("clavier", "keyboard")}
    undo_decision(emptied)
    assert homes(several) == {("clavier", "keyboard"): {concept.pk}, ("clavier", "Tastatur"): {concept.pk}}


def test_homonyms_of_a_glossary_are_translated_apart(several, admin):
    fruit, lawyer = (create_concept(several, admin, {"fr": "avocat"}, {"definition": each}) for each in "ab")
    cell(several, admin, fruit, "en", "keep", "avocado")
    second = cell(several, admin, lawyer, "en", "keep", "lawyer").judgment
    assert homes(several) == {("avocat", "avocado"): {fruit.pk}, ("avocat", "lawyer"): {lawyer.pk}}
    undo_decision(second)
    assert term_base(several) == {("avocat", "avocado")} and state(several, "avocat").state == "known"


def test_no_decision_reverses_an_approvers_word(empty_project, admin):
    project = empty_project
    kept = keep(project, admin, "clavier", en="keyboard").judgment
    concept = concept_of("clavier")
    client_decides(concept.terms.get(term__text="keyboard"), "approve")
    assert say(project, admin, "reject", "clavier").refusals and cell(project, admin, concept, "en", "reject").refusals
    assert keep(project, admin, "clavier", en="keypad").refusals and undo_decision(kept).notices
    assert exported(project) == {("clavier", "keyboard")}


def test_a_decision_is_found_after_a_language_module_has_changed_its_key(empty_project, admin):
    keep(empty_project, admin, "clavier", en="keyboard")
    empty_project.term_items.update(key="old")
    keep(empty_project, admin, "clavier", en="keypad")
    recompute_term_keys(empty_project)
    say(empty_project, admin, "reject", "claviers")
    assert empty_project.term_items.count() == 1 and not term_base(empty_project)
