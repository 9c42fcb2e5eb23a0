"""The Review screen. Every action answers with the next question, so that the page never reloads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from curation.judgments import screens
from curation.judgments.cases import answers_on
from curation.judgments.ledger import Ledger
from curation.judgments.replies import Reply
from curation.judgments.screens import judging_action, posted_items
from curation.judgments.standing import ruling_among
from curation.judgments.undoing import last_undoable
from curation.models import Answer, Assignment, CandidateSet, Judgment, ReviewPolicy
from curation.synonyms import handing_out
from curation.synonyms.answers import add_synonym, answer_question
from curation.synonyms.handing_out import Turn, has_work, take_turns
from curation.synonyms.merging import tied_sets
from curation.synonyms.questions import Question, own_standing, question_on
from curation.synonyms.scores import Member, members_among
from curation.synonyms.seeds import proposals
from curation.synonyms.views.lookups import assignment_of
from lexicon.data.concordances import lines_for
from lexicon.formats.language_codes import language_name
from lexicon.models import Project, Role
from lexicon.views.access import ProjectRequest, project_view, whole_number

SCREEN = screens.Screen("review/review.html", "review/screen.html")


def _question_context(request: ProjectRequest, turn: Turn, question: Question) -> dict[str, Any]:
    project, standing, candidate_set = request.project, turn.standing, turn.assignment.candidate_set
    confirmed, inferred = standing.with_answer(Answer.YES), standing.inferred()
    items = members_among(project, candidate_set, [*question.items, *confirmed, *inferred])
    seed, first = items[standing.seed_id], items[question.items[0]]
    context = {
        "question": question,
        "set": candidate_set,
        "assignment": turn.assignment,
        "seed": seed,
        "item": first,
        "group": [items[pk] for pk in question.items],
        "confirmed": [items[pk] for pk in confirmed if pk != seed.pk],
        "earlier_answer": standing.answers.get(first.pk),
        "answered": len(standing.answers) - 1,
        "unasked": standing.review.unasked,
        "lines": lines_for(request.pair, first.source, first.target),
        "seed_lines": lines_for(request.pair, seed.source, seed.target),
    }
    if question.why == Judgment.Why.CHOSEN:
        own = request.user.answers.filter(item=first.pk).select_related("judgment").first()
        context["comment"] = own.judgment.comment if own else ""
        if request.role.includes(Role.REVIEWER):
            context["ruling"] = ruling_among(answers_on(project, [first.pk])[first.pk])
    if question.shows_hints:
        context |= {"reason": standing.reason(first.pk), "probability": question.scores[0]}
    if not question.blind:
        context["inferred"] = [items[pk] for pk in inferred if pk not in question.items]
    return context


def _seed_of(project: Project, turn: Turn) -> Member:
    return members_among(project, turn.assignment.candidate_set, [turn.standing.seed_id])[turn.standing.seed_id]


def _ending(request: ProjectRequest, turn: Turn) -> dict[str, Any]:
    """What to say of a set that has no more questions."""
    standing, candidate_set = turn.standing, turn.assignment.candidate_set
    is_blind = ReviewPolicy.of(request.project).blind
    inferred = [] if is_blind else list(standing.inferred())
    items = members_among(request.project, candidate_set, inferred)
    return {
        "inferred": [items[pk] for pk in inferred],
        "set": candidate_set,
        "seed": _seed_of(request.project, turn),
        "confirmed": len(standing.with_answer(Answer.YES)) - 1,
        "unasked": standing.review.unasked,
        "expected": None if is_blind else round(standing.review.expected_remaining),
        # Ties come from verdicts, which would tell an annotator what colleagues have answered.
        "ties": tied_sets(request.project, candidate_set) if request.role.includes(Role.REVIEWER) else [],
    }


def _idle_context(request: ProjectRequest) -> dict[str, Any]:
    project, user = request.project, request.user
    elsewhere = [code for code in request.languages if code != request.pair.target]
    return {
        "is_own_language": request.pair.target in request.languages,
        "waiting_in": [(code, language_name(code)) for code in elsewhere if has_work(project.pair(code), user)],
        "has_proposals": proposals(request.pair).exists(),
        "has_unsure": user.answers.filter(answer=Answer.UNSURE, item__pair=request.pair).exists(),
    }


def _screen(request: ProjectRequest, turns: Sequence[Turn], **given: Any) -> HttpResponse:
    """Say which sets have just been finished, and ask the last turn's question."""
    project, context = request.project, dict[str, Any]()
    if finished := [each for each in turns if not each.question]:
        context["ended"] = _ending(request, finished[0])
        context["passed_over"] = [_seed_of(project, each) for each in finished[1:]]
    if turns and (question := turns[-1].question):
        context |= _question_context(request, turns[-1], question)
    else:
        context |= _idle_context(request)
    if "last" not in given:
        context |= screens.last_answer(last_undoable(project, request.user))
    return SCREEN.show(
        request,
        reverse("review", args=[project.slug]),
        context | {name: value for name, value in given.items() if value},
    )


def _turns(request: ProjectRequest, assignment: Assignment, ledger: Ledger | None = None) -> list[Turn]:
    is_active = assignment.candidate_set.state == CandidateSet.State.ACTIVE
    return take_turns(request.pair, request.user, assignment if is_active else None, ledger)


def _carry_on(
    request: ProjectRequest, assignment: Assignment, ledger: Ledger | None = None, **given: Any
) -> HttpResponse:
    if not request.htmx and request.method == "POST":
        return redirect("review-set", request.project.slug, assignment.candidate_set_id)
    return _screen(request, _turns(request, assignment, ledger), **given)


def _ask_about(request: ProjectRequest, assignment: Assignment, items: list[int], **given: Any) -> HttpResponse:
    standing = own_standing(Ledger(request.project, assignment.candidate_set), assignment)
    handing_out.show(assignment, question := question_on(standing, items))
    return _screen(request, [Turn(assignment, standing, question)], **given)


@project_view(Role.ANNOTATOR)
def review(request: ProjectRequest) -> HttpResponse:
    return _screen(request, take_turns(request.pair, request.user))


@project_view(Role.ANNOTATOR)
def review_set(request: ProjectRequest, set_id: int) -> HttpResponse:
    """Carry on with one set or, given `item`, ask about that member."""
    assignment = assignment_of(request, set_id)
    if not (item_id := whole_number(request.GET.get("item"))):
        return _carry_on(request, assignment)
    return _ask_about(request, assignment, [get_object_or_404(assignment.candidate_set.members, pk=item_id).pk])


@judging_action(Role.ANNOTATOR)
def answer(request: ProjectRequest, set_id: int) -> HttpResponse:
    assignment = assignment_of(request, set_id)
    ledger, reply = Ledger(request.project, assignment.candidate_set), screens.posted_reply(request)
    judgment = screens.submit(reply, partial(answer_question, request.project, assignment, ledger=ledger))
    following = handing_out.next_unsure(request.pair, request.user) if request.POST.get("then") == "unsure" else None
    if following and following.pk not in posted_items(request):
        onward = reverse("review-set", args=[request.project.slug, following.candidate_set_id])
        return redirect(f"{onward}?item={following.pk}&then=unsure")
    if judgment.key != reply.key or judgment.is_repeat:
        return _carry_on(request, assignment)
    first = members_among(request.project, assignment.candidate_set, reply.items)[reply.items[0]]
    return _carry_on(request, assignment, ledger, last=judgment, last_item=first)


@project_view(Role.ANNOTATOR, "POST")
def undo(request: ProjectRequest, judgment_id: int) -> HttpResponse:
    judgment = screens.undo_own(request, judgment_id, candidate_set__isnull=False)
    assignment = assignment_of(request, judgment.candidate_set_id or 0)
    is_active = assignment.candidate_set.state == CandidateSet.State.ACTIVE
    if not request.htmx or not is_active or judgment.how == Judgment.How.BULK:
        return _carry_on(request, assignment)
    turn = handing_out.take_turn(request.project, assignment)
    items = list(judgment.rows.order_by("pk").values_list("item", flat=True))
    items = items if judgment.how == Judgment.How.GROUP else items[:1]
    if turn.question and turn.question.items[0] == items[0]:
        return _screen(request, [turn], comment=judgment.comment)
    # The next key is meant for the withdrawn question, so it must not land on another.
    if turn.standing.position.keys() >= set(items):
        return _ask_about(request, assignment, items, comment=judgment.comment)
    return _carry_on(request, assignment)


@project_view(Role.ANNOTATOR, "POST")
def split(request: ProjectRequest, set_id: int) -> HttpResponse:
    assignment = assignment_of(request, set_id)
    handing_out.split_group(assignment, posted_items(request))
    return _carry_on(request, assignment, comment=request.POST.get("comment", ""))


@project_view(Role.ANNOTATOR, "POST")
def go_on(request: ProjectRequest, set_id: int) -> HttpResponse:
    assignment = assignment_of(request, set_id)
    handing_out.go_on(assignment, "stop" not in request.POST)
    return _carry_on(request, assignment)


@judging_action(Role.ANNOTATOR)
def add_pair(request: ProjectRequest, set_id: int) -> HttpResponse:
    assignment, typed = assignment_of(request, set_id), replace(screens.posted_reply(request, []), answer=Answer.YES)

    def add(reply: Reply) -> Judgment:
        return add_synonym(
            request.project, assignment, typed.source, typed.target, key=reply.key, comment=typed.comment
        )

    screens.submit(typed, add)
    if request.htmx:
        return _carry_on(request, assignment)
    messages.success(request, f"Added “{typed.source} / {typed.target}”.")
    return redirect("set", request.project.slug, assignment.candidate_set_id)
