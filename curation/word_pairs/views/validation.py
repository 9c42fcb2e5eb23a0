"""The validation screen. Every answer brings the next pair, so that the page never reloads."""

from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import replace_url

from curation.judgments.recording import last_undoable
from curation.models import Answer, CurrentAnswer, Item, Judgment
from curation.models.judgments import new_key
from curation.word_pairs.answers import answer_word_pair, judgment_from_fields, start_set_from_word_pair, undo_word_pair
from curation.word_pairs.evidence import evidence_for
from curation.word_pairs.handing_out import next_word_pair
from curation.word_pairs.ranked import open_selection, require_selection
from curation.word_pairs.variants import item_for
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of
from mlcore.errors import InputError

ANSWER_FILTERS = {"": "All", Answer.YES: "Valid", Answer.NO: "Invalid", Answer.UNSURE: "Passed"}


def _word_pair(request: ProjectRequest, item_id: int) -> Item:
    return get_object_or_404(request.project.items.filter(candidate_set=None).with_terms(), pk=item_id)


def _screen(request: ProjectRequest, item: Item | None = None) -> HttpResponse:
    """Ask about `item` or, if none is given, about the next pair."""
    project, user = request.project, request.user
    if request.method == "POST" and not request.htmx:
        return redirect("validate", project.slug)
    context: dict[str, Any] = {"key": new_key()}
    if item := item or next_word_pair(project, user):
        context |= evidence_for(project, item)
        context["earlier"] = item.answers.filter(user=user).select_related("judgment").first()
    else:
        context["is_induced"] = open_selection(project) is not None
    if last := last_undoable(project, user, word_pairs=True):
        context |= {"last": last, "last_item": Item.objects.with_terms().get(rows__judgment=last)}
    if not request.htmx:
        return render(request, "word_pairs/validate.html", context)
    return replace_url(render(request, "word_pairs/screen.html", context), reverse("validate", args=[project.slug]))


def _chosen(request: ProjectRequest, source: str, target: str) -> Item:
    project = request.project
    if item := Item.objects.filter(candidate_set=None).matching(project, source, target).with_terms().first():
        return item
    if project.pair_key(source, target) not in require_selection(project).ranked.numbers:
        raise InputError("That pair is not among the induced word pairs. Choose one from the list.")
    return item_for(project, source, target)


@project_view(Role.ANNOTATOR)
def validate(request: ProjectRequest) -> HttpResponse:
    source, target = request.GET.get("source"), request.GET.get("target")
    return _screen(request, _chosen(request, source, target) if source and target else None)


@project_view(Role.ANNOTATOR, "POST")
def answer(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = _word_pair(request, item_id)
    answer_word_pair(judgment_from_fields(request.project, request.user, request.POST), item)
    return _screen(request)


@project_view(Role.ANNOTATOR, "POST")
def undo(request: ProjectRequest, judgment_id: int) -> HttpResponse:
    own = request.project.judgments.filter(user=request.user, candidate_set=None, how=Judgment.How.SINGLE)
    judgment = get_object_or_404(own.filter(is_ruling=False).exclude(answer=Answer.UNDO), pk=judgment_id)
    return _screen(request, undo_word_pair(judgment))


@project_view(Role.ANNOTATOR, "POST")
def find_synonyms(request: ProjectRequest, item_id: int) -> HttpResponse:
    candidate_set = start_set_from_word_pair(request.project, request.user, _word_pair(request, item_id))
    return redirect("review-set", request.project.slug, candidate_set.pk)


@project_view(Role.ANNOTATOR)
def answers(request: ProjectRequest) -> HttpResponse:
    project, wanted, text = request.project, request.GET.get("answer", ""), request.GET.get("q", "").strip()
    rows = CurrentAnswer.objects.filter(user=request.user, item__in=project.items.filter(candidate_set=None))
    if wanted:
        rows = rows.filter(answer=wanted)
    if text:
        source, target = project.pair_key(text, text)
        rows = rows.filter(Q(item__source__key__contains=source) | Q(item__target__key__contains=target))
    rows = rows.select_related("judgment", "item__source", "item__target").order_by("-judgment")
    context = {"page": page_of(request, rows), "filters": ANSWER_FILTERS, "wanted": wanted}
    return render(request, "word_pairs/answers.html", context)
