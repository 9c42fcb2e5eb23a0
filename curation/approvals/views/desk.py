"""What the approver's list and the inbox share: a page of cards, and the answers to them."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.approvals.answers import Answer, answer_question, comment_on_question, find_question
from curation.approvals.cards import cards_for
from curation.approvals.desks import Desk, names_touched
from curation.approvals.questions import name_in
from lexicon.termbase.undo import take_back
from lexicon.views.access import whole_number
from mlcore.errors import InputError

CARDS_AT_ONCE = 20
STALE = "Somebody changed or decided this after you opened the page, so your answer was not saved."


def progress_of(desk: Desk) -> dict[str, Any]:
    done, left = desk.decided().count(), desk.count()
    return {"desk": desk, "done": done, "left": left, "total": done + left}


def _waiting(desk: Desk, after: str) -> dict[str, Any]:
    """The list shrinks as it is answered, so the next page is named by the last concept, and not by a number."""
    places = desk.waiting()
    if after:
        frequency, _, concept = after.partition("-")
        places = [place for place in places if place[:2] > (-whole_number(frequency), whole_number(concept))]
    names: list[str] = []
    for (rarity, concept_id), own in groupby(places, lambda place: place[:2]):
        names += [place.name for place in own]
        if CARDS_AT_ONCE <= len(names) < len(places):
            return {"cards": cards_for(desk, names), "after": f"{-rarity}-{concept_id}"}
    return {"cards": cards_for(desk, names)}


def _decided(desk: Desk, after: str) -> dict[str, Any]:
    changes = desk.decided().filter(pk__lt=whole_number(after)) if after else desk.decided()
    shown, cards, told = list(changes[: CARDS_AT_ONCE + 1]), [], set[str]()
    for card in cards_for(desk, [name for change in shown[:CARDS_AT_ONCE] for name in names_touched(change)]):
        # A change has one card, which shows both the old term and the new.
        if card.act and card.question.name not in told:
            cards.append(card)
            told.update(standing.question.name for standing in card.standings)
    more = shown[CARDS_AT_ONCE - 1].pk if len(shown) > CARDS_AT_ONCE else ""
    return {"cards": cards, "after": more, "shows_decided": True}


def listed(request: HttpRequest, desk: Desk) -> dict[str, Any]:
    chosen = _decided if request.GET.get("show") == "decided" else _waiting
    return progress_of(desk) | chosen(desk, request.GET.get("after", ""))


def _carry_out(request: HttpRequest, desk: Desk) -> tuple[list[str], str]:
    """The questions that may take the card's place, and what to say if the answer did not count."""
    given = request.POST
    stamp, action = given.get("question", ""), given.get("action", "")
    if action == "undo":
        act = get_object_or_404(desk.acts(), pk=whole_number(given.get("act")))
        take_back(act, desk.user)
        return [name_in(stamp), *(name for change in act.changes.all()[:1] for name in names_touched(change))], ""
    if not (question := find_question(desk, stamp)):
        raise Http404
    if action == "comment":
        comment_on_question(desk, question, given.get("text", ""))
        return [question.name], ""
    counts = answer_question(desk, stamp, Answer(action, given.get("text", ""), "may_stay" in given))
    return [question.name], "" if counts else STALE


def answered(request: HttpRequest, desk: Desk, address: str) -> HttpResponse:
    """The page's script gets the card as it now stands. A plain form is sent back to the list at `address`."""
    is_script = "X-Part" in request.headers
    try:
        names, problem = _carry_out(request, desk)
    except InputError as error:
        if is_script:
            return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=422)
        names, problem = [], str(error)
    if not is_script:
        if problem:
            messages.error(request, problem)
        return redirect(address)
    if not (cards := sorted(cards_for(desk, names), key=lambda card: card.evidence is None)):
        raise Http404
    context = {"card": cards[0], "problem": problem, "address": address}
    return render(request, "approvals/answered.html", progress_of(desk) | context)
