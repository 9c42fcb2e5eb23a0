import random
from itertools import permutations

import pytest
from django.utils import timezone

from curation.judgments.policy import bring_back, change_team_policy, set_aside
from curation.judgments.replies import Reply
from curation.judgments.undoing import undo
from curation.judgments.verdicts import decide
from curation.models import CandidateSet, CurrentAnswer, Judgment, Referral, ReviewPolicy
from curation.synonyms.answers import answer_in_bulk, answer_question
from curation.synonyms.handing_out import assignment_for, next_turn
from curation.synonyms.inference import verdict_standing
from curation.synonyms.learning import judged_sets
from curation.teams.adjudication import rule
from lexicon.models import ConceptPair, Job
from mlcore.errors import InputError
from tests.fixtures.judging import at_once
from tests.fixtures.projects import add_person, judge, member
from tests.fixtures.teams import make_set, validate

PAIR = ("répertoire", "folder")
ANSWERS = {"y": "yes", "n": "no", "u": "unsure"}


@pytest.mark.parametrize(
    ("rule_name", "required", "given", "verdict"),
    [
        ("agree", 1, "", "pending"),
        ("agree", 1, "y", "yes"),
        ("agree", 1, "u", "pending"),
        ("agree", 1, "nu", "no"),
        ("agree", 1, "yn", "disputed"),
        ("agree", 2, "y", "pending"),
        ("agree", 2, "yu", "pending"),
        ("agree", 2, "nn", "no"),
        ("agree", 2, "yyn", "disputed"),
        ("majority", 3, "y", "pending"),
        ("majority", 3, "yn", "pending"),
        ("majority", 3, "yy", "yes"),
        ("majority", 3, "ynn", "no"),
        ("majority", 3, "ynu", "disputed"),
        ("majority", 3, "yuu", "pending"),
        ("majority", 2, "yn", "disputed"),
        ("reviewer", 1, "yy", "pending"),
        ("reviewer", 1, "yn", "disputed"),
        ("reviewer", 1, "yyN", "no"),
        ("agree", 3, "Y", "yes"),
    ],
)
def test_answers_add_up_the_same_in_any_order(rule_name, required, given, verdict):
    """A capital is a ruling."""
    policy, now = ReviewPolicy(rule=rule_name, judges_required=required), timezone.now()
    for order in permutations(given):
        answers = [
            CurrentAnswer(
                answer=ANSWERS[each.lower()], judgment=Judgment(pk=pk, created_at=now, is_ruling=each.isupper())
            )
            for pk, each in enumerate(order, 1)
        ]
        assert decide(answers, policy) == verdict


@pytest.fixture
def folder(empty_project, admin):
    return make_set(empty_project, admin)


def state(candidate_set):
    item = member(candidate_set, *PAIR)
    published = ConceptPair.objects.filter(source=item.source, target=item.target).exists()
    return item.verdict, Referral.objects.filter(item=item).values_list("reason", flat=True).first(), published


def test_the_lexicon_the_expansion_and_training_follow_the_verdict(empty_project, folder, admin, annotator, reviewer):
    def learnt():
        return [list(judged.labels.values()) for judged in judged_sets(empty_project.pair())]

    item = member(folder, *PAIR)
    change_team_policy(empty_project, judges_required=2)
    judge(folder, annotator, *PAIR, "yes")
    assert (state(folder), learnt()) == (("pending", "short", False), [])
    judge(folder, admin, *PAIR, "yes")
    assert (state(folder), learnt()) == (("yes", None, True), [[True]])
    judge(folder, admin, *PAIR, "no")
    assert (state(folder), learnt()) == (("disputed", "conflict", False), [])
    standing = verdict_standing(empty_project, folder)
    assert item.pk not in [*standing.inferred(), *standing.with_answer("yes")]
    ruling = rule(Judgment(project=empty_project, user=reviewer, answer="no"), [item])
    assert (state(folder), learnt()) == (("no", None, False), [[False]])
    undo(ruling)
    assert state(folder) == ("disputed", "conflict", False)


def test_a_change_of_policy_settles_everything_again(empty_project, folder, annotator):
    judge(folder, annotator, *PAIR, "yes")
    word_pair = validate(empty_project, annotator, "clavier", "keyboard", "yes", label="V")
    change_team_policy(empty_project, rule="reviewer")
    word_pair.refresh_from_db()
    assert (state(folder), word_pair.verdict) == (("pending", "confirm", False), "pending")
    change_team_policy(empty_project, rule="majority")
    assert state(folder) == ("yes", None, True)
    for bad in ({"rule": "dice"}, {"judges_required": 0}, {"overlap_share": 1.5}):
        with pytest.raises(InputError):
            change_team_policy(empty_project, **bad)


def test_a_large_project_is_settled_by_a_worker(empty_project, folder, annotator, monkeypatch):
    judge(folder, annotator, *PAIR, "yes")
    monkeypatch.setattr("curation.judgments.policy.SETTLED_AT_ONCE", 1)
    change_team_policy(empty_project, judges_required=2)
    assert (Job.objects.get(kind="verdicts").state, state(folder)[0]) == ("queued", "yes")


def test_judgments_set_aside_stay_on_record_and_can_come_back(empty_project, folder, admin, annotator):
    judge(folder, admin, *PAIR, "yes")
    judge(folder, annotator, *PAIR, "no")
    set_aside(empty_project, annotator)
    assert (state(folder), annotator.judgments.count()) == (("yes", None, True), 1)
    bring_back(empty_project, annotator)
    assert state(folder) == ("disputed", "conflict", False)


def test_doubts_and_tied_labels_are_referred(empty_project, folder, admin, annotator, reviewer):
    judge(folder, annotator, *PAIR, "unsure")
    assert state(folder) == ("pending", "unsure", False)
    validate(empty_project, admin, "clavier", "keyboard", "yes", label="V")
    item = validate(empty_project, annotator, "clavier", "keyboard", "yes", label="P")
    assert (item.verdict, item.referral.reason) == ("yes", "labels")
    item = validate(empty_project, reviewer, "clavier", "keyboard", "yes", label="P")
    assert item.outcome == {"label": "P"} and not Referral.objects.filter(item=item)


def test_a_reviewers_bulk_decision_is_a_ruling_where_reviewers_decide(empty_project, folder, reviewer):
    change_team_policy(empty_project, rule="reviewer")
    answer_in_bulk(empty_project, assignment_for(folder, reviewer), Reply([member(folder, *PAIR).pk], "yes"))
    assert state(folder) == ("yes", None, True)


@pytest.mark.django_db(transaction=True)
def test_concurrent_answers_give_the_same_verdicts_as_in_sequence(empty_project, admin):
    change_team_policy(empty_project, judges_required=3, rule="majority")
    people = [add_person(empty_project, f"judge{number}") for number in range(4)]
    in_sequence, concurrent = make_set(empty_project, admin, size=11), make_set(empty_project, admin, size=11)

    def answer_all(set_id, person):
        candidate_set, rng = CandidateSet.objects.get(pk=set_id), random.Random(person.username)
        assignment = assignment_for(candidate_set, person)
        for item in candidate_set.members.filter(seeded=None).order_by("pk"):
            reply = Reply([item.pk], rng.choice(["yes", "yes", "yes", "no", "deprecated", "unsure"]))
            answer_question(candidate_set.project, assignment, reply)

    def result(candidate_set):
        items = candidate_set.members.order_by("pk").values_list("verdict", "outcome", "referral__reason")
        pairs = ConceptPair.objects.filter(publisher=f"set:{candidate_set.pk}")
        return list(items), sorted(pairs.values_list("source", "target", "mistranslation"))

    for person in people:
        answer_all(in_sequence.pk, person)
    at_once(lambda person: answer_all(concurrent.pk, person), people)
    assert result(concurrent) == result(in_sequence)
    assert len({verdict for verdict, *_ in result(concurrent)[0]}) >= 3
    assert CurrentAnswer.objects.filter(item__candidate_set=concurrent).count() == 40


@pytest.mark.django_db(transaction=True)
def test_people_who_press_start_together_get_different_sets(empty_project, admin):
    sets = [make_set(empty_project, admin, concept).pk for concept in range(4)]
    change_team_policy(empty_project, blind=True)
    people = [add_person(empty_project, f"judge{number}") for number in range(4)]
    handed = at_once(lambda person: next_turn(empty_project.pair(), person).assignment.candidate_set_id, people)
    assert sorted(handed) == sets
