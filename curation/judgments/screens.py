"""What the judging screens share: reading a reply, storing it once, undo, and answering with the next screen."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect, replace_url

from curation.judgments.losses import PairsWouldLeave
from curation.judgments.replies import Reply, as_stamp
from curation.judgments.rulings import Overtaken
from curation.judgments.undoing import obstacle_to_undo, undo
from curation.models import Answer, Item, JudgedItem, Judgment
from curation.models.judgments import new_key
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, View, go_back, project_view, whole_number


class Screen(NamedTuple):
    page: str
    """Extends judgments/base.html."""
    part: str
    """What every action replaces."""

    def show(self, request: ProjectRequest, address: str, context: dict[str, Any]) -> HttpResponse:
        """`address` is what a reload opens."""
        context = {"part": self.part, **form_stamp(), **context}
        if request.htmx:
            return replace_url(render(request, "judgments/screen.html", context), address)
        if request.method == "GET":
            return render(request, self.page, context)
        if notice := context.get("notice"):
            messages.warning(request, notice)
        return redirect(address)


def form_stamp() -> dict[str, str]:
    """For judgments/stamp.html, which every form that answers includes."""
    return {"key": new_key(), "seen": as_stamp(timezone.now())}


def posted_items(request: ProjectRequest) -> list[int]:
    return [whole_number(text) for text in request.POST.getlist("item")]


def posted_reply(request: ProjectRequest, items: Sequence[int] | None = None) -> Reply:
    return Reply.from_fields(request.POST, posted_items(request) if items is None else items)


def _is_their_last_word(judgment: Judgment) -> bool:
    rows = JudgedItem.objects.filter(item__in=judgment.rows.values("item"), judgment__user=judgment.user_id)
    standing = rows.filter(judgment__undone_by=None, judgment__gte=judgment.pk).exclude(answer=Answer.UNDO)
    return set(standing.values_list("judgment", flat=True)) == {judgment.pk}


def submit(reply: Reply, give: Callable[[Reply], Judgment]) -> Judgment:
    """Have `give` record a form's reply. After a lost response or Back, a form comes again with the same key.

    If it says what still stands, it counts once. Otherwise it is a new answer, and replaces any to the same question.
    """
    earlier = []
    while (judgment := give(reply)).is_repeat:
        if reply.is_recorded_in(judgment) and _is_their_last_word(judgment):
            break
        earlier.append(judgment)
        reply = replace(reply, key=hashlib.sha256(reply.key.encode()).hexdigest()[:32])
    for each in earlier:
        is_same_question = each.how != Judgment.How.BULK and [each.rows.earliest("pk").item_id] == reply.items[:1]
        if is_same_question and not obstacle_to_undo(each):
            undo(each)
    return judgment


def undo_own(request: ProjectRequest, judgment_id: int, **conditions: Any) -> Judgment:
    """Withdraw one of the person's answers, and return it."""
    own = request.project.judgments.filter(user=request.user, subject=Judgment.Subject.PAIRS, **conditions)
    judgment = get_object_or_404(own.exclude(answer=Answer.UNDO), pk=judgment_id)
    undo(judgment)
    return judgment


def last_answer(judgment: Judgment | None) -> dict[str, Any]:
    """For judgments/last.html: the answer that Z would take back."""
    items = Item.objects.with_terms().filter(rows__judgment=judgment).order_by("rows__pk")
    return {"last": judgment, "last_item": items.first() if judgment else None}


def accepted_losses(request: ProjectRequest) -> int:
    """How many pairs the person has agreed to see leave the term base."""
    return whole_number(request.POST.get("leaving"))


def _ask_to_accept(request: ProjectRequest, loss: PairsWouldLeave) -> HttpResponse:
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {
        "part": "judgments/leaving.html",
        "leaving": loss.count,
        "back": go_back(request)["Location"],
        "fields": [(name, value) for name, value in fields if name not in ("csrfmiddlewaretoken", "leaving")],
    }
    return render(request, "judgments/screen.html" if request.htmx else "judgments/leaving_page.html", context)


def judging_action(role: Role) -> Callable[[View], View]:
    """A POST that stops to show the person what they did not know: a colleague's ruling, or pairs that would leave."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: ProjectRequest, **arguments: Any) -> HttpResponseBase:
            try:
                return view(request, **arguments)
            except PairsWouldLeave as loss:
                return _ask_to_accept(request, loss)
            except Overtaken as overtaken:
                messages.warning(request, str(overtaken))
                onward = f"{reverse('adjudication', args=[request.project.slug])}?item={overtaken.item_id}"
                return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)

        return project_view(role, "POST")(checked)

    return decorate
