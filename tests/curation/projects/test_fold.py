"""Folding one project into another."""

import csv

import pytest
from django.db import connection
from django.urls import reverse

from curation.judgments.policy import change_team_policy
from curation.models import Judgment, ReviewPolicy, SetAside, StopTerm, Verdict
from curation.projects.fold import RENAMED, fold_project, plan_fold
from curation.word_pairs.answers import answer_word_pair
from curation.word_pairs.variants import item_for
from lexicon.data.builds import build_is_due
from lexicon.models import ConceptPair, LanguagePair, Membership, Project, Term, TermBase
from lexicon.projects.configuration import create_project
from lexicon.projects.transfer import unique_within_a_project
from lexicon.termbase.records import records_by_id
from lexicon.termbase.revisions import changed_since, revision_of
from lexicon.termbase.snapshots import take_snapshot
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.concepts import exported, import_glossary, unmerge
from tests.fixtures.projects import add_person, client_of, import_file
from tests.fixtures.sample import write_sample

GERMAN = "id,en,de,definition\n1,pump,Pumpe,\n2,file,Datei,Stored data.\n3,seal,Dichtung,\n4,seal,Robbe,\n"
FRENCH = "id,en,fr,definition\n1,hose,tuyau,\n7,pump,pompe,Moves water.\n8,file,lime,A tool.\n9,seal,joint,\n"


@pytest.fixture
def german(db, tmp_path):
    import_glossary(project := create_project("german", "en", "de"), tmp_path, GERMAN)
    return project


@pytest.fixture
def french(db, tmp_path):
    import_glossary(project := create_project("french", "en", "fr"), tmp_path, FRENCH)
    return project


def concepts(project):
    records = records_by_id(Project.objects.get(pk=project.pk)).values()
    return {each.id: " ".join(term.text for own in each.languages for term in own.terms) for each in records}


def doubts(into, other):
    return {f"{m.own.concept}={m.other.concept}": m for m in plan_fold(into, other) if m.doubt}


def test_every_table_in_which_rows_can_collide_has_been_thought_about():
    """A row that collides is left behind, which is right only if the project's own says the same."""
    joined = {LanguagePair, Term, Membership, ReviewPolicy, TermBase}
    assert set(unique_within_a_project()) == {*RENAMED, *joined, StopTerm, SetAside}


def test_sure_concepts_join_and_doubtful_ones_are_asked_about(german, french):
    take_snapshot(german, "1.0"), take_snapshot(french, "1.0")
    asked, revision = doubts(german, french), revision_of(german)
    homonym = "The term stands in several concepts."
    assert {name: m.doubt for name, m in asked.items()} == {
        "2=8": "Their definitions differ.",
        "3=9": homonym,
        "4=9": homonym,
    }
    with pytest.raises(InputError, match="no answer"):
        fold_project(german, french, None, {})
    with pytest.raises(InputError, match="“seal” can be the same as only one"):
        fold_project(german, french, None, {match.name: True for match in asked.values()})
    assert fold_project(german, french, None, {m.name: name == "3=9" for name, m in asked.items()})[:2] == (2, 1)
    connection.check_constraints()
    assert concepts(german) == {
        "1": "pump Pumpe pompe",
        "2": "file Datei",
        "3": "seal Dichtung joint",
        "4": "seal Robbe",
        "1-french": "hose tuyau",
        "8": "file lime",
    }
    assert german.concepts.get(identifier="1").definition == "Moves water."
    assert german.concepts.get(identifier="8").pk in changed_since(german, revision)
    assert [(each.slug, each.targets) for each in Project.objects.all()] == [("german", ["de", "fr"])]
    assert "file\tlime" in exported(german, format="deepl", snapshot="1.0 (french)").decode()
    unmerge(german, german.concepts.get(identifier="7"), None)
    assert (concepts(german)["1"], concepts(german)["7"]) == ("pump Pumpe", "pump pompe")


def test_another_preferred_term_in_either_language_is_a_doubt(german, tmp_path):
    import_glossary(
        other := create_project("more", "en", "de"),
        tmp_path,
        "id,en,de\na,pump,Pumpe\nb,file,Akte\nc,gasket,Dichtung\n",
    )
    found = {(m.own.concept.identifier, m.other.concept.identifier): m.doubt for m in plan_fold(german, other)}
    assert found == {
        ("1", "a"): "",
        ("2", "b"): "They prefer different terms in German.",
        ("3", "c"): "They prefer different terms in English.",
    }


def test_projects_of_one_language_pair_share_their_data_and_word_pairs(project, admin, annotator, tmp_path):
    other = create_project("more", "fr", "en", admin=admin)
    resource = import_file(other, "corpus", write_sample(tmp_path / "more.tsv", seed=1))
    for each, user, answers in ((project, admin, ("yes", "yes")), (other, annotator, ("yes", "no"))):
        for answer, pair in zip(answers, (("serveur", "server"), ("hôte", "server")), strict=True):
            judgment = Judgment(project=each, user=user, answer=answer, label="V" * (answer == "yes"), key=pair[0])
            answer_word_pair(judgment, item_for(each.pair(), *pair))
    fold_project(project, other, admin, {}, rest_apart=True)
    connection.check_constraints()
    verdicts = dict(project.items.filter(candidate_set=None).values_list("source__text", "verdict"))
    assert verdicts == {"serveur": Verdict.YES, "hôte": Verdict.DISPUTED} and project.judgments.count() == 4
    assert list(ConceptPair.objects.live(project).values_list("source__text", flat=True)) == ["serveur"]
    assert project.pair().readings.get(resource=resource).table.exists() and build_is_due(project.pair())


def test_people_keep_their_languages_and_get_the_higher_role(german, french):
    both = add_person(german, "both")
    french.memberships.create(user=both, role="reviewer")
    add_person(german, "anna"), add_person(french, "marie"), add_person(french, "chief", "admin")
    fold_project(german, french, None, {}, rest_apart=True)
    assert {each.user.username: (each.role, each.languages) for each in german.memberships.all()} == {
        "both": ("reviewer", []),
        "anna": ("annotator", ["de"]),
        "marie": ("annotator", ["fr"]),
        "chief": ("admin", []),
    }


def test_a_fold_that_would_change_verdicts_or_mix_sources_is_refused(german, french):
    answer_word_pair(
        Judgment(project=french, user=add_person(french, "marie"), answer="no"), item_for(french.pair(), "a", "b")
    )
    change_team_policy(german, judges_required=2)
    for other, reason in (
        (french, "verdicts would change"),
        (create_project("x", "fr", "de"), "same source"),
        (german, "itself"),
    ):
        with pytest.raises(InputError, match=reason):
            fold_project(german, other, None, {}, rest_apart=True)


def test_the_page_is_for_an_admin_of_both_and_keeps_the_answers_of_a_refused_form(german, french):
    client, address = client_of(admin := add_person(german, "ann", "admin")), reverse("fold", args=["german", "french"])
    french.memberships.create(user=admin, role="reviewer")
    assert client.get(address).status_code == client.post(address, {"rest": "apart"}).status_code == 404
    french.memberships.update(role="admin")
    assert address in client.get(reverse("settings", args=["german"])).text
    answer = {f"same-{doubts(german, french)['2=8'].name}": "yes"}
    page = client.post(address, answer)
    assert "no answer" in page.text and 'value="yes" required checked' in page.text
    assert "Concepts merged: 2. Kept apart: 1." in client.post(address, answer | {"rest": "apart"}, follow=True).text
    assert concepts(german)["2"] == "file Datei lime"
    assert [extra["value"] for extra in german.concepts.get(identifier="2").extras] == ["A tool."]


def test_the_command_prints_its_questions_and_reads_them_back(german, french, tmp_path, capsys):
    def fold(*options):
        with pytest.raises(SystemExit) as stop:
            main(["fold", "german", "french", *map(str, options)])
        return stop.value.code

    assert "Nothing was folded" in fold() and Project.objects.count() == 2
    header, *rows = csv.reader(capsys.readouterr().out.splitlines())
    with (tmp_path / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(["yes" if "Dichtung" in row[2] else "no", *row[1:]] for row in rows)])
    assert not fold("--answers", tmp_path / "answers.csv")
    assert concepts(german)["3"] == "seal Dichtung joint"
