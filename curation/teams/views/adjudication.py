"""The Adjudication screen, and an item's history."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import urlencode

from curation.judgments import screens
from curation.judgments.cases import answers_on, surviving_item
from curation.judgments.screens import judging_action, posted_items
from curation.judgments.undoing import undoable
from curation.models import Answer, Item, Judgment, Referral
from curation.teams import adjudication as queue
from curation.teams.history import history_of
from curation.teams.views.questions import question_context, replies_on
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view, whole_number
from mlcore.errors import InputError

Reason = Referral.Reason
SCREEN = screens.Screen("teams/adjudication.html", "teams/adjudication_screen.html")
RULINGS = (Answer.YES, Answer.NO, Judgment.Label.DEPRECATED)
UPCOMING = 12
CONFIRMED_AT_ONCE = 50


def _item(request: ProjectRequest, item_id: int) -> Item:
    return surviving_item(get_object_or_404(request.project.items.with_terms(), pk=item_id))


def _posted(request: ProjectRequest) -> list[Item]:
    ids = posted_items(request)
    found = request.project.items.with_terms().in_bulk(ids)
    if not ids or len(found) != len(set(ids)):
        raise InputError("Tick one or more items of this project.")
    return [found[pk] for pk in dict.fromkeys(ids)]


def _agreed_nearby(request: ProjectRequest, item: Item, reason: str) -> list[tuple[Item, list[Any]]]:
    """Items of the same set, or word pairs, that wait for the same reason and on which nobody disagrees."""
    waiting = request.project.items.filter(referral__reason=reason, candidate_set=item.candidate_set, pk__gte=item.pk)
    items = list(waiting.with_terms().order_by("pk")[:CONFIRMED_AT_ONCE])
    answers = answers_on(request.project, items)
    return [(each, answers[each.pk]) for each in items if queue.unanimous(answers[each.pk])]


def _screen(request: ProjectRequest, *, start: int = 0, item: Item | None = None, comment: str = "") -> HttpResponse:
    """Put `item` to the reviewer or else the first in the queue from `start` on, going round at its end."""
    project, counts = request.project, queue.referral_counts(request.project)
    reason = request.GET.get("queue", "")
    if reason not in Reason.values or (request.method == "POST" and not counts.get(reason)):
        reason = next((each for each in Reason.values if counts.get(each) and each != Reason.SHORT), Reason.CONFLICT)
    address = f"{reverse('adjudication', args=[project.slug])}?{urlencode({'queue': reason})}"
    waiting = (
        queue.referrals(project).filter(reason=reason).select_related("item__source", "item__target").order_by("item")
    )
    upcoming = [referral.item for referral in waiting.filter(item__gte=start)[:UPCOMING] or waiting[:UPCOMING]]
    context: dict[str, Any] = {
        "reason": reason,
        "queues": [(value, label, counts.get(value, 0)) for value, label in Reason.choices],
        "upcoming": upcoming,
    }
    if item := item or next(iter(upcoming), None):
        context |= question_context(request, item, with_context=True)
        context |= {"group": queue.asked_together(item), "answers": answers_on(project, [item])[item.pk]}
        own = [each.judgment for each in context["answers"] if each.user == request.user and each.judgment.is_ruling]
        context["comment"] = comment or (own[0].comment if own else "")
        context["skip_to"] = item.pk + 1
        if reason in (Reason.CONFIRM, Reason.SHORT):
            context["agreed"] = _agreed_nearby(request, item, reason)
    context |= screens.last_answer(undoable(project, request.user).filter(is_ruling=True).first())
    return SCREEN.show(request, address, context)


@project_view(Role.REVIEWER)
def adjudication(request: ProjectRequest) -> HttpResponse:
    chosen = whole_number(request.GET.get("item"))
    item = _item(request, chosen) if chosen else None
    return _screen(request, start=chosen or whole_number(request.GET.get("from")), item=item)


@judging_action(Role.REVIEWER)
def rule(request: ProjectRequest) -> HttpResponse:
    items = _posted(request)
    allowed = replies_on(items[0], RULINGS)
    screens.submit(
        screens.posted_reply(request),
        lambda reply: queue.rule(reply.judgment(request.project, request.user, allowed), items),
    )
    return _screen(request, start=items[0].pk)


@project_view(Role.REVIEWER, "POST")
def confirm(request: ProjectRequest) -> HttpResponse:
    items = _posted(request)
    queue.confirm(request.project, request.user, items)
    return _screen(request, start=items[0].pk)


@project_view(Role.REVIEWER, "POST")
def undo(request: ProjectRequest, judgment_id: int) -> HttpResponse:
    ruling = screens.undo_own(request, judgment_id, is_ruling=True)
    return _screen(request, item=_item(request, ruling.rows.earliest("pk").item_id), comment=ruling.comment)


@project_view(Role.REVIEWER)
def history(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = _item(request, item_id)
    return render(request, "teams/history.html", {"item": item, "entries": history_of(request.project, item)})
