from curation.judgments.term_decisions import undo_decision
from curation.synonyms.handing_out import has_work
from curation.synonyms.members import add_members, walk_from
from curation.synonyms.scores import rescore
from curation.synonyms.seeds import proposals
from curation.terms.seeding import JOB_KIND, seed_where_due, variation
from lexicon.jobs.queue import cancel_job
from lexicon.models import ConceptTerm
from mlcore.progress import silent
from mlcore.records import Candidate
from tests.fixtures.decisions import look_for_synonyms, term_base
from tests.fixtures.projects import build, client_of, import_file
from tests.fixtures.teams import address
from tests.fixtures.terms import decide, listed


def test_keeping_any_inflection_makes_a_concept_in_dictionary_form_with_an_example_and_no_set(project, annotator):
    sets = project.sets.count()
    decision, notices, _ = decide(project, annotator, "keep", "Imprimantes")
    assert (decision.user, notices, term_base(project)) == (annotator, {}, {("imprimante", "printer")})
    assert "printer" in ConceptTerm.objects.get(term__text="printer").example
    assert "imprimante" not in listed(project) and listed(project, state="kept") == ["imprimante"]
    assert project.sets.count() == sets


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
    assert "ordinateur" in listed(project, new=True) and not listed(project, new=True, state="rejected")
    assert listed(project, state="kept") == ["clavier", "fusée"]
    assert listed(project, state="kept", file="more.tsv") == ["clavier"]


def test_a_kept_term_goes_to_review_only_if_there_is_something_to_ask(project, admin):
    decision = decide(project, admin, "keep", "dossier").judgment
    decide(project, admin, "keep", "fusée", target="rocket")
    assert variation(project.pair()) == (2, 0, 2) and not has_work(project.pair(), admin)
    assert not proposals(project.pair()).filter(seed__source__text="dossier").exists()
    look_for_synonyms(project)
    candidate_set = project.sets.active().get()
    assert variation(project.pair()) == (2, 1, 0) and has_work(project.pair(), admin)
    ((_, variants),) = client_of(admin).get(address(project, "synonyms")).context["rows"]
    assert variants == [("source", "répertoire", 8)]
    assert candidate_set.concept == project.term_items.get(text="dossier").concept

    undo_decision(decision)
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
