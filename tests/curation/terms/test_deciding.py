import random

import pytest

from curation.judgments.undoing import undo
from curation.models import CandidateSet, DecidedTerm
from curation.synonyms.handing_out import has_work
from curation.synonyms.members import add_members, walk_from
from curation.synonyms.scores import rescore
from curation.synonyms.seeds import proposals
from curation.terms import deciding
from curation.terms.deciding import undo_term_decision, undoable_decisions
from curation.terms.seeding import JOB_KIND, seed_where_due, variation
from lexicon.jobs.queue import cancel_job
from lexicon.models import ConceptTerm, Membership
from mlcore.errors import InputError
from mlcore.progress import silent
from mlcore.records import Candidate
from tests.fixtures.projects import add_person, build, client_of, import_file, judge
from tests.fixtures.teams import address
from tests.fixtures.terms import decide, listed, look_for_synonyms, standing, term_base


def test_keeping_any_inflection_makes_a_concept_in_dictionary_form_with_an_example_and_no_set(project, annotator):
    sets = project.sets.count()
    decision, notices, _ = decide(project, annotator, "keep", "Imprimantes")
    assert (decision.user, notices, term_base(project)) == (annotator, [], {("imprimante", "printer")})
    assert "printer" in ConceptTerm.objects.get(term__text="printer").example
    assert "imprimante" not in listed(project) and listed(project, state="kept") == ["imprimante"]
    assert project.sets.count() == sets


def test_a_correction_stays_in_the_concept_and_each_undo_goes_one_step_back(project, annotator):
    first = decide(project, annotator, "keep", "clavier").decision
    concept = project.concepts.get()
    second = decide(project, annotator, "keep", "clavier", target="keypads", selected=("target",)).decision
    assert (term_base(project), project.concepts.get()) == ({("clavier", "keypad")}, concept)
    third = decide(project, annotator, "keep", "clavier", untranslated=True).decision
    assert term_base(project) == {("clavier", "clavier")} and concept.terms.filter(do_not_translate=True).exists()
    for decision, expected in ((third, {("clavier", "keypad")}), (second, {("clavier", "keyboard")}), (first, set())):
        assert undo_term_decision(decision).decision == undo_term_decision(decision).decision
        assert term_base(project) == expected and not concept.terms.filter(do_not_translate=True).exists()
    assert "clavier" in listed(project) and DecidedTerm.objects.count() == 3


def test_a_key_counts_once_even_after_an_undo_and_cannot_be_reused(project, annotator):
    decision = decide(project, annotator, "keep", "clavier", "serveur", key="a").decision
    assert decide(project, annotator, "keep", "clavier", "serveur", key="a")[:2] == (decision, [])
    with pytest.raises(InputError, match="another decision"):
        decide(project, annotator, "reject", "dossier", key="a")
    undo_term_decision(decision)
    decide(project, annotator, "keep", "clavier", "serveur", key="a")
    assert (standing(project), decision.rows.count()) == ({}, 2)


def test_a_large_decision_that_was_interrupted_is_finished_by_its_retry(project, annotator, monkeypatch):
    terms, let_stand = ["clavier", "serveur", "dossier"], deciding.let_stand
    monkeypatch.setattr(deciding, "TERMS_IN_A_TRANSACTION", 2)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(deciding, "let_stand", lambda *given: let_stand(*given) if len(given[1]) == 2 else 1 / 0)
        decide(project, annotator, "keep", *terms, key="a")
    decision = decide(project, annotator, "keep", *terms, key="a").decision
    assert (len(term_base(project)), decision.rows.count()) == (3, 3)
    undo_term_decision(decision)
    assert not term_base(project)


def test_only_a_reviewer_who_has_seen_a_colleagues_decision_changes_it(project, annotator, reviewer):
    colleague = add_person(project, "colleague")
    first = decide(project, colleague, "keep", "clavier").decision
    decide(project, colleague, "skip", "serveur")
    (notice,) = decide(project, annotator, "reject", "clavier", "serveur", seen=first.pk).notices
    assert "colleague has kept it" in notice and "only a reviewer" in notice
    assert "meanwhile" in decide(project, reviewer, "reject", "clavier").notices[0]
    assert standing(project) == {"clavier": "keep", "serveur": "reject"}

    overruling = decide(project, reviewer, "reject", "clavier", seen=first.pk).decision
    assert decide(project, colleague, "keep", "clavier", seen=overruling.pk).notices and not term_base(project)
    Membership.objects.filter(user=reviewer).update(role="annotator")
    with pytest.raises(InputError, match="only a reviewer"):
        undo_term_decision(overruling)


def test_random_decisions_and_undos_leave_just_the_latest_standing(project, annotator):
    rng, made = random.Random(1), []
    for _ in range(40):
        if made and rng.random() < 0.35:
            undo_term_decision(made.pop(rng.randrange(len(made)))[0])
        else:
            terms, answer = (
                rng.sample(["clavier", "serveur", "dossier"], rng.randint(1, 2)),
                rng.choice(["keep", "reject"]),
            )
            target, before = rng.choice(["one", "two"]), {t: v for _, said in made for t, v in said.items()}
            said = (answer, target if answer == "keep" else "")
            decision = decide(project, annotator, answer, *terms, target=target).decision
            made.append((decision, {term: said for term in terms if before.get(term) != said}))
        expected = {term: said for _, decided in made for term, said in decided.items()}
        assert standing(project) == {term: answer for term, (answer, _) in expected.items()}
        assert term_base(project) == {(term, target) for term, (_, target) in expected.items() if target}
    assert list(undoable_decisions(project, annotator)) == [decision for decision, said in made[::-1] if said]


def test_after_new_data_only_new_terms_are_offered_and_old_decisions_stay_in_view(project, admin, tmp_path):
    decide(project, admin, "reject", *[term for term in listed(project) if term != "clavier"])
    decide(project, admin, "keep", "clavier")
    decide(project, admin, "keep", "fusée", target="rocket")
    path = tmp_path / "more.tsv"
    frames = [("Ouvrez", "Open"), ("Gardez", "Keep"), ("Trouvez", "Find"), ("Ajoutez", "Add")]
    nouns = [("ordinateur", "computer"), ("claviers", "keyboards")]
    path.write_text("".join(f"{a} votre {s}.\t{b} your {t}.\n" for a, b in frames for s, t in nouns), "utf-8")
    import_file(project, "corpus", path)
    build(project)
    assert "ordinateur" in listed(project) and not {"clavier", "claviers", "dossier"} & set(listed(project))
    assert listed(project, state="kept") == ["clavier", "fusée"]
    assert listed(project, state="kept", file="more.tsv") == ["clavier"]


def test_a_kept_term_goes_to_review_only_if_there_is_something_to_ask(project, admin):
    decision = decide(project, admin, "keep", "dossier").decision
    decide(project, admin, "keep", "fusée", target="rocket")
    assert variation(project) == (2, 0, 2) and not has_work(project.pair(), admin)
    assert not proposals(project.pair()).filter(seed__source__text="dossier").exists()
    look_for_synonyms(project)
    candidate_set = project.sets.active().get()
    assert variation(project) == (2, 1, 0) and has_work(project.pair(), admin)
    ((_, variants),) = client_of(admin).get(address(project, "synonyms")).context["rows"]
    assert variants == [("source", "répertoire", 8)]
    assert candidate_set.concept == project.term_items.get(text="dossier").concept

    undo_term_decision(decision)
    assert term_base(project) == {("fusée", "rocket")} and not has_work(project.pair(), admin)
    decide(project, admin, "keep", "dossier")
    look_for_synonyms(project)
    assert project.sets.active().get() == candidate_set


def test_the_list_of_varied_terms_leaves_out_unlikely_members(project, admin):
    decide(project, admin, "keep", "dossier")
    look_for_synonyms(project)
    slip = Candidate("dossier", "tomorrow", frequency=1, step=1)
    add_members(project, project.sets.active().get(), [*walk_from(project.pair(), "dossier"), slip], walked=True)
    rescore(project.pair(), silent)
    ((_, variants),) = client_of(admin).get(address(project, "synonyms")).context["rows"]
    assert [text for _, text, _ in variants] == ["répertoire"]


def test_judged_synonyms_never_leave_the_term_base_with_their_term(project, admin):
    decision = decide(project, admin, "keep", "dossier").decision
    look_for_synonyms(project)
    judge(project.sets.active().get(), admin, "répertoire", "folder", "yes")
    assert "have been judged" in decide(project, admin, "reject", "dossier").notices[0]
    assert "stays in the term base" in undo_term_decision(decision).notices[0]
    assert term_base(project) == {("dossier", "folder"), ("répertoire", "folder")}
    assert {"dossier", "répertoire"} == set(listed(project, state="known"))
    assert project.sets.filter(state=CandidateSet.State.ACTIVE).count() == 1


def test_a_seed_corrected_in_review_takes_the_kept_pairs_place(project, admin):
    decide(project, admin, "keep", "dossier")
    look_for_synonyms(project)
    correction = judge(
        project.sets.active().get(), admin, "dossier", "folder", "corrected", source="dossier", target="file"
    )
    assert term_base(project) == {("dossier", "file")}
    undo(correction)
    assert term_base(project) == {("dossier", "folder")}


def test_the_search_for_synonyms_is_queued_once_and_not_again_after_a_cancel(project, admin):
    jobs = project.jobs.filter(kind=JOB_KIND)
    decide(project, admin, "keep", "dossier")
    seed_where_due()
    seed_where_due()
    cancel_job(jobs.get())
    seed_where_due()
    assert jobs.count() == 1
    decide(project, admin, "keep", "clavier")
    seed_where_due()
    assert jobs.count() == 2
