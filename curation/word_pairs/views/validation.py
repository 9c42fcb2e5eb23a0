"""The validation screen. Every answer brings the next pair, so that the page never reloads."""

from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from curation.judgments import screens
from curation.judgments.cases import answers_on
from curation.judgments.replies import WORD_PAIR_REPLIES
from curation.judgments.screens import judging_action
from curation.judgments.standing import ruling_among
from curation.judgments.undoing import last_undoable
from curation.models import Answer, CurrentAnswer, Item, Judgment
from curation.word_pairs.answers import answer_word_pair, start_set_from_word_pair
from curation.word_pairs.evidence import evidence_for
from curation.word_pairs.handing_out import next_word_pair
from curation.word_pairs.ranked import open_selection, require_selection
from curation.word_pairs.variants import item_for
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of
from mlcore.errors import InputError

SCREEN = screens.Screen("word_pairs/validate.html", "word_pairs/screen.html")
ANSWER_FILTERS = {"": "All", Answer.YES: "Valid", Answer.NO: "Invalid", Answer.UNSURE: "Passed"}


def _word_pair(request: ProjectRequest, item_id: int) -> Item:
    item = get_object_or_404(request.project.items.filter(candidate_set=None).with_terms(), pk=item_id)
    request.pair = request.project.pair_of(item)
    return item


def _screen(request: ProjectRequest, item: Item | None = None, withdrawn: Judgment | None = None) -> HttpResponse:
    """Ask about `item` or, if none is given, about the next pair. What the person had typed for it is filled in."""
    project, user, is_chosen = request.project, request.user, item is not None
    context: dict[str, Any] = {}
    if item := item or next_word_pair(request.pair, user):
        context |= evidence_for(project.pair_of(item), item)
        context["earlier"] = earlier = item.answers.filter(user=user).select_related("judgment").first()
        if typed := withdrawn or (earlier and earlier.judgment):
            context |= {"comment": typed.comment, "typed": typed}
        if is_chosen and request.role.includes(Role.REVIEWER):
            context["ruling"] = ruling_among(answers_on(project, [item])[item.pk])
    else:
        context["is_induced"] = open_selection(request.pair) is not None
    context |= screens.last_answer(last_undoable(project, user, word_pairs=True))
    return SCREEN.show(request, reverse("validate", args=[project.slug]), context)


def _chosen(request: ProjectRequest, source: str, target: str) -> Item:
    if item := Item.objects.filter(candidate_set=None).matching(request.pair, source, target).with_terms().first():
        return item
    if request.pair.pair_key(source, target) not in require_selection(request.pair).ranked.numbers:
        raise InputError("That pair is not among the induced word pairs. Choose one from the list.")
    return item_for(
        request.pair, *require_selection(request.pair).ranked.head_of(request.pair.pair_key(source, target))
    )


@project_view(Role.ANNOTATOR)
def validate(request: ProjectRequest) -> HttpResponse:
    source, target = request.GET.get("source"), request.GET.get("target")
    return _screen(request, _chosen(request, source, target) if source and target else None)


@judging_action(Role.ANNOTATOR)
def answer(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = _word_pair(request, item_id)
    screens.submit(
        screens.posted_reply(request, [item.pk]),
        lambda reply: answer_word_pair(reply.judgment(request.project, request.user, WORD_PAIR_REPLIES), item),
    )
    return _screen(request)


@project_view(Role.ANNOTATOR, "POST")
def undo(request: ProjectRequest, judgment_id: int) -> HttpResponse:
    judgment = screens.undo_own(request, judgment_id, candidate_set=None)
    return _screen(request, _word_pair(request, judgment.rows.get().item_id), judgment)


@project_view(Role.ANNOTATOR, "POST")
def find_synonyms(request: ProjectRequest, item_id: int) -> HttpResponse:
    candidate_set = start_set_from_word_pair(request.project, request.user, _word_pair(request, item_id))
    return redirect("review-set", request.project.slug, candidate_set.pk)


@project_view(Role.ANNOTATOR)
def answers(request: ProjectRequest) -> HttpResponse:
    _project, wanted, text = request.project, request.GET.get("answer", ""), request.GET.get("q", "").strip()
    rows = CurrentAnswer.objects.filter(user=request.user, item__in=request.pair.items.filter(candidate_set=None))
    if wanted:
        rows = rows.filter(answer=wanted)
    if text:
        source, target = request.pair.pair_key(text, text)
        rows = rows.filter(Q(item__source__key__contains=source) | Q(item__target__key__contains=target))
    rows = rows.select_related("judgment", "item__source", "item__target").order_by("-judgment")
    context = {"page": page_of(request, rows), "filters": ANSWER_FILTERS, "wanted": wanted}
    return render(request, "word_pairs/answers.html", context)
