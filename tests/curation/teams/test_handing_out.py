import random

import pytest
from django.utils import timezone

from curation.judgments.overlap import judges_wanted, judges_wanted_in_query
from curation.judgments.policy import change_review_policy, change_team_policy, set_aside
from curation.judgments.replies import Reply
from curation.models import Assignment, CandidateSet, Item, Referral, ReviewPolicy
from curation.models.work import ABANDONED_AFTER, UNANSWERED_FOR
from curation.synonyms.answers import add_synonym, answer_in_bulk, answer_question
from curation.synonyms.handing_out import assignment_for, has_work, next_turn, split_group, take_turn
from curation.teams.people import remove_member
from tests.fixtures.judging import Form
from tests.fixtures.projects import add_person, client_of, member
from tests.fixtures.teams import address, make_set, truthful, work_through


@pytest.fixture
def folder(empty_project, admin):
    return make_set(empty_project, admin)


@pytest.fixture
def ann(empty_project):
    return add_person(empty_project, "ann")


@pytest.fixture
def bob(empty_project):
    return add_person(empty_project, "bob")


def test_without_overlap_each_set_goes_to_one_person(empty_project, folder, admin, ann, bob):
    other = make_set(empty_project, admin, 2)
    handed = [next_turn(empty_project.pair(), person).assignment.candidate_set for person in (ann, bob, ann)]
    assert handed == [folder, other, folder]
    assert next_turn(empty_project.pair(), admin) is None


def test_abandoned_work_returns_to_the_pool_without_what_was_answered(empty_project, folder, ann, bob):
    change_review_policy(empty_project, procedure="all")
    begun = work_through(empty_project, ann, most=3)
    assert not has_work(empty_project.pair(), bob)
    Assignment.objects.update(touched_at=timezone.now() - ABANDONED_AFTER)
    rest = work_through(empty_project, bob)
    assert sorted(begun + rest) == sorted(folder.members.filter(seeded=None).values_list("pk", flat=True))
    assert not has_work(empty_project.pair(), ann)


def test_the_work_of_someone_removed_or_set_aside_returns_at_once(empty_project, folder, admin, ann, bob):
    change_review_policy(empty_project, procedure="all")
    work_through(empty_project, ann, most=1)
    remove_member(ann.memberships.get(), admin)
    assert work_through(empty_project, bob)
    assert not has_work(empty_project.pair(), admin)
    set_aside(empty_project, bob)
    assert work_through(empty_project, admin)


def test_a_second_judge_gets_what_the_first_was_asked_shuffled(empty_project, folder, admin, ann, bob):
    change_team_policy(empty_project, judges_required=2)
    change_review_policy(empty_project, procedure="all")
    first = work_through(empty_project, ann)
    second = work_through(empty_project, bob, lambda item: "no")
    assert len(first) > 4 and sorted(second) == sorted(first) and second != first
    assert not Item.objects.filter(pk__in=first, verdict="pending")
    assert not any(has_work(empty_project.pair(), person) for person in (ann, bob, admin))


@pytest.mark.parametrize("seed", range(3))
def test_however_three_judges_take_turns_every_answered_member_gets_a_verdict(empty_project, folder, seed):
    rng = random.Random(seed)
    change_team_policy(empty_project, judges_required=3, rule="majority")
    people = [add_person(empty_project, name) for name in "abcd"]
    while working := [person for person in people if has_work(empty_project.pair(), person)]:
        work_through(empty_project, rng.choice(working), lambda item: rng.choice([truthful(item), "no"]), most=2)
    answered = folder.members.filter(answers__isnull=False).distinct()
    assert answered and {item.answers.count() for item in answered} == {3}
    assert not answered.filter(verdict="pending") and folder.assignments.count() == 3


def test_a_judge_who_had_finished_is_recalled_for_what_a_colleague_adds(empty_project, folder, ann, bob):
    change_team_policy(empty_project, judges_required=2)
    work_through(empty_project, ann)
    work_through(empty_project, bob)
    add_synonym(empty_project, assignment_for(folder, bob), "classeur", "folder")
    assert work_through(empty_project, ann, lambda item: "yes") == [member(folder, "classeur", "folder").pk]
    assert member(folder, "classeur", "folder").verdict == "yes"


def test_requiring_more_judges_hands_out_finished_sets_and_their_bulk_decisions(empty_project, folder, ann, bob):
    ids = list(folder.members.filter(seeded=None).values_list("pk", flat=True))
    answer_in_bulk(empty_project, assignment_for(folder, ann), Reply(ids, "no"))
    assert next_turn(empty_project.pair(), ann) is None and not has_work(empty_project.pair(), bob)
    change_team_policy(empty_project, judges_required=2)
    assert sorted(work_through(empty_project, bob, lambda item: "no")) == sorted(ids)
    assert not Referral.objects.exists()


def test_a_second_judge_can_split_a_group_and_a_reload_shows_the_same_question(empty_project, admin, ann, bob):
    mail = make_set(empty_project, admin, 2)
    change_team_policy(empty_project, overlap_share=1)
    variants = [
        add_synonym(empty_project, assignment_for(mail, ann), "traceurs", each) for each in ("plotter", "plotters")
    ]
    ids = sorted(judgment.rows.get().item_id for judgment in variants)
    turn = next_turn(empty_project.pair(), bob)
    assert sorted(turn.question.items) == ids and next_turn(empty_project.pair(), bob).question == turn.question
    split_group(turn.assignment, ids)
    [first] = take_turn(empty_project, turn.assignment).question.items
    answer_question(empty_project, turn.assignment, Reply([first], "no"))
    assert sorted([first, *take_turn(empty_project, turn.assignment).question.items]) == ids


def test_someone_who_opens_a_finished_set_reviews_it_as_if_alone(empty_project, folder, ann, bob):
    first = work_through(empty_project, ann)
    assert take_turn(empty_project, assignment_for(folder, bob)).question.items[0] in first


@pytest.mark.parametrize("share", [0, 0.1, 0.25, 1])
def test_the_share_judged_twice_is_met_even_by_few_sets(empty_project, share):
    policy = ReviewPolicy(overlap_share=share)
    CandidateSet.objects.bulk_create(CandidateSet(project=empty_project, pair=empty_project.pair()) for _ in range(40))
    wanted = dict(CandidateSet.objects.values_list("pk", judges_wanted_in_query(policy)))
    assert wanted == {pk: judges_wanted(policy, pk) for pk in wanted}
    assert abs(list(wanted.values()).count(2) - 40 * share) <= 2


def test_opening_a_set_holds_no_place_and_one_handed_out_in_vain_soon_returns(empty_project, folder, admin, ann, bob):
    pair = empty_project.pair()
    assert take_turn(empty_project, assignment_for(folder, admin)).question
    assert next_turn(pair, ann) and not has_work(pair, bob)
    Assignment.objects.update(touched_at=timezone.now() - UNANSWERED_FOR)
    assert work_through(empty_project, bob, most=1)
    Assignment.objects.update(touched_at=timezone.now() - UNANSWERED_FOR)
    assert not has_work(pair, ann)


def test_someone_who_has_left_is_not_recalled_and_their_place_goes_to_another(empty_project, folder, admin, ann, bob):
    change_team_policy(empty_project, judges_required=2)
    work_through(empty_project, ann)
    work_through(empty_project, bob)
    remove_member(ann.memberships.get(), admin)
    add_synonym(empty_project, assignment_for(folder, bob), "classeur", "folder")
    assert work_through(empty_project, admin)


def test_review_hands_out_only_a_members_languages(empty_project, folder, admin, ann, bob):
    empty_project.pairs.create(target="de")
    empty_project.refresh_from_db()
    english = empty_project.pair("en")
    assert next_turn(english, ann)
    Form(admin, empty_project, "member-languages", ann.pk).send(languages=["de"])
    assert next_turn(english, ann) is None and not has_work(english, ann) and has_work(english, bob)
    page = client_of(admin).get(address(empty_project, "team")).text
    assert '<span class="badge">German</span>' in page and "undefined" not in page
    Form(admin, empty_project, "member-languages", ann.pk).send(languages=["de", "en"])
    assert ann.memberships.get().languages == [] and has_work(english, ann)
