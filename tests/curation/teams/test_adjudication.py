import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.judgments.policy import change_team_policy, set_aside
from curation.judgments.replies import Reply
from curation.judgments.undoing import undo
from curation.models import Judgment, Referral
from curation.synonyms.answers import answer_question
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.merging import merge_sets
from curation.synonyms.seeds import discard_set
from curation.teams.adjudication import referral_counts, rule
from curation.teams.history import history_of
from tests.fixtures.browsers import accessibility_violations, press
from tests.fixtures.judging import exported
from tests.fixtures.projects import add_person, client_of, judge, member
from tests.fixtures.teams import address, make_set, validate

PAIR = ("répertoire", "folder")


@pytest.fixture
def folder(empty_project, admin):
    return make_set(empty_project, admin)


def test_two_annotators_disagree_a_reviewer_settles_it_and_the_export_follows(
    page_of, project, candidate_set, admin, reviewer
):
    ann, bob = add_person(project, "ann"), add_person(project, "bob")
    team = page_of(admin, address(project, "team"))
    team.get_by_text("Have several people judge").click()
    team.get_by_label("Percentage judged twice").fill("100")
    team.get_by_role("button", name="Save").click()
    team.get_by_text("Saved.").wait_for()

    def asked(page):
        return tuple(page.locator(".asked .term").all_inner_texts()[:2])

    first = page_of(ann, address(project, "review"))
    pair = asked(first)
    press(first, "y")
    assert pair in exported(project)

    second = page_of(bob, address(project, "review"))
    assert asked(second) == pair
    second.keyboard.press("g")
    assert second.get_by_role("heading", name="When in doubt").is_visible()
    second.keyboard.press("g")
    second.keyboard.press("c")
    second.keyboard.type("Only in older manuals\n")
    press(second, "n")
    assert pair not in exported(project)

    queue = page_of(reviewer, address(project, "home"))
    queue.get_by_role("link", name="Settle the open items").click()
    queue.locator(".given").wait_for()
    assert asked(queue) == pair and queue.locator(".concordance mark").count()
    assert " ".join(queue.locator(".given tbody").inner_text().split()) == "ann yes bob no Only in older manuals"
    assert not accessibility_violations(queue)
    press(queue, "n")
    assert pair not in exported(project)
    press(queue, "z")
    press(queue, "y")
    assert queue.get_by_text("Nothing waits here").first.is_visible()
    download = queue.request.get(address(project, "download-lexicon"), params={"format": "csv"}).text()
    assert f"{pair[0]},{pair[1]},confirmed" in download


def test_variants_answered_together_are_ruled_on_together(empty_project, folder, admin, annotator, reviewer):
    ids = [member(folder, *pair).pk for pair in (PAIR, ("dossiers", "folders"))]
    for person, answer in ((admin, "yes"), (annotator, "no")):
        answer_question(empty_project, assignment_for(folder, person), Reply(ids, answer))
    client = client_of(reviewer)
    assert [item.pk for item in client.get(address(empty_project, "adjudication")).context["group"]] == ids
    client.post(address(empty_project, "rule"), {"item": ids, "answer": "deprecated"})
    assert member(folder, *PAIR).outcome == {"label": "deprecated"} and not Referral.objects.exists()


def test_a_word_pair_is_ruled_on_with_its_labels(empty_project, admin, annotator, reviewer):
    validate(empty_project, admin, "passe", "password", "yes", label="I", corrected_source="mot de passe")
    item = validate(empty_project, annotator, "passe", "password", "no", comment="A fragment")
    client = client_of(reviewer)
    page = client.get(address(empty_project, "adjudication")).text
    assert all(text in page for text in ("mot de passe", "invalid", "A fragment"))
    client.post(address(empty_project, "rule"), {"item": item.pk, "reply": "pass"})
    assert Referral.objects.exists()
    given = {"item": item.pk, "reply": "both", "label": "I", "source": "mot de passe"}
    client.post(address(empty_project, "rule"), given)
    assert exported(empty_project) == {("mot de passe", "password")}


def test_a_reviewer_confirms_at_once_what_nobody_disputes(empty_project, folder, admin, annotator, reviewer):
    change_team_policy(empty_project, rule="reviewer")
    judge(folder, annotator, *PAIR, "yes")
    judge(folder, annotator, "annuaire", "directory", "deprecated")
    judge(folder, annotator, "dossiers", "folders", "yes")
    client = client_of(reviewer)
    listed = [item.pk for item, _ in client.get(address(empty_project, "adjudication")).context["agreed"]]
    judge(folder, admin, "dossiers", "folders", "no")
    for _ in range(2):
        client.post(address(empty_project, "confirm-answers"), {"item": listed})
    assert (len(listed), reviewer.judgments.count(), referral_counts(empty_project)) == (3, 2, {"conflict": 1})
    assert member(folder, "annuaire", "directory").outcome == {"label": "deprecated"}
    discard_set(empty_project, folder, admin)
    assert not referral_counts(empty_project)


def test_the_seed_and_mixed_sets_cannot_be_ruled_on(empty_project, folder, admin, reviewer):
    other = make_set(empty_project, admin, 2)
    for ids in ([folder.seed_id], [member(folder, *PAIR).pk, other.members.last().pk], [10**9], []):
        refused = client_of(reviewer).post(
            address(empty_project, "rule"), {"item": ids, "answer": "no"}, headers={"HX-Request": "true"}
        )
        assert refused.status_code == 422
    assert not Judgment.objects.exists()


def test_history_tells_what_became_of_each_answer_across_a_merge(empty_project, folder, admin, annotator, reviewer):
    other, careless = make_set(empty_project, admin, 0), add_person(empty_project, "careless")
    judge(other, annotator, *PAIR, "unsure")
    merge_sets(empty_project, other, folder, admin)
    judge(folder, annotator, *PAIR, "no")
    undo(judge(folder, annotator, *PAIR, "yes"))
    judge(folder, careless, *PAIR, "no")
    set_aside(empty_project, careless)
    rule(Judgment(project=empty_project, user=reviewer, answer="yes"), [member(folder, *PAIR)])
    entries = history_of(empty_project, member(folder, *PAIR))
    assert [(each.row.answer, each.state, each.by and each.by.number) for each in entries] == [
        ("unsure", "superseded", 2),
        ("no", "overruled", 6),
        ("yes", "withdrawn", 4),
        ("undo", "", None),
        ("no", "set aside", None),
        ("yes", "stands", None),
    ]
    page = client_of(reviewer).get(address(empty_project, "item-history", member(other, *PAIR).pk)).text
    assert 'overruled by <a href="#entry-6">' in page and "under the seed" in page


def test_no_page_needs_more_queries_for_more_people_and_answers(empty_project, folder, admin):
    change_team_policy(empty_project, rule="reviewer")
    client, item = client_of(admin), member(folder, *PAIR)
    pages = [address(empty_project, name) for name in ("team", "agreement", "adjudication")]
    pages.append(address(empty_project, "item-history", item.pk))

    def queries_after_adding(names, items):
        for person in [add_person(empty_project, name) for name in names]:
            for each in items:
                answer_question(empty_project, assignment_for(folder, person), Reply([each.pk], "yes"))
        with CaptureQueriesContext(connection) as queries:
            assert [client.get(page).status_code for page in pages] == [200] * 4
        return len(queries)

    assert queries_after_adding("ab", [item]) >= queries_after_adding("cde", folder.members.filter(seeded=None)[:4])
