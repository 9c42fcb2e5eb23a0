"""The Terms screen, and the requests that its script makes."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, Max, Min
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from curation.api.conventions import ShallowJson
from curation.models import DecidedTerm, TermItem
from curation.terms.choices import in_dictionary_form, lines_of
from curation.terms.deciding import decide_terms, items_for, undo_term_decision, undoable_decisions
from curation.terms.listing import MARKS, ORDERS, STATES, Filters, Listing
from curation.terms.presenting import describe, outlook_in_words, standing_of
from curation.terms.requests import MOST_AT_ONCE, NewDecisionSerializer, TermFilterSerializer, choices_in
from curation.terms.spreadsheets import DOWNLOAD_SIZES
from lexicon.models import Project, Role, User
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.views.access import ProjectRequest, project_view
from mlcore.errors import InputError
from mlcore.phrases.graph import SIDES

FIRST_ROWS = 25
DECISIONS_RECALLED = 10
DECISIONS_AT_ONCE = 50


class RowsWanted(TermFilterSerializer):
    shown = serializers.ListField(child=serializers.CharField(trim_whitespace=False), default=list)
    first = serializers.ListField(child=serializers.CharField(), default=list, max_length=MOST_AT_ONCE)
    limit = serializers.IntegerField(min_value=1, max_value=MOST_AT_ONCE, default=FIRST_ROWS)


class SentDecision(NewDecisionSerializer):
    answer = serializers.ChoiceField(["keep", "reject", "skip", "undo"])
    undoes = serializers.CharField(default="", help_text="A key, since the reply to it may not have come yet.")


class SentDecisions(serializers.Serializer):
    decisions = serializers.ListField(child=SentDecision(), max_length=DECISIONS_AT_ONCE)


class SelectedWords(serializers.Serializer):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH)
    side = serializers.ChoiceField(["source", "target"])
    words = serializers.CharField(max_length=MAX_TERM_LENGTH)


def _checked(form: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    if not (given := form(data=data)).is_valid():
        raise InputError(f"The request has an unusable value for {', '.join(given.errors).replace('_', ' ')}.")
    return dict(given.validated_data)


def _body(request: ProjectRequest, form: type[serializers.Serializer]) -> dict[str, Any]:
    try:
        return _checked(form, ShallowJson().parse(io.BytesIO(request.body)))
    except ParseError as error:
        raise InputError(str(error)) from error


def filters_in(query: Mapping[str, str]) -> Filters:
    return Filters(**_checked(TermFilterSerializer, {name: value for name, value in query.items() if value}))


def _page(listing: Listing, filters: Filters, shown: list[str], first: list[str], limit: int) -> dict[str, Any]:
    selection, limit = listing.select(filters, shown, first), limit + len(first)
    return {
        "rows": [describe(each) for each in selection[:limit]],
        "has_more": len(selection) > limit,
        "counts": selection.counts,
        "outlook": {"text": outlook_in_words(listing), "running_out": listing.ranking.outlook.running_out},
    }


def _start(request: ProjectRequest, listing: Listing, filters: Filters) -> dict[str, Any]:
    project = request.project
    routes = {"rows": "term-rows", "decide": "decide-terms", "lines": "term-lines", "form": "term-form"}
    routes |= {"concepts": "lexicon"} if request.role.includes(Role.REVIEWER) else {}
    return {
        "addresses": {name: reverse(route, args=[project.slug]) for name, route in routes.items()},
        "outbox": f"terms-{project.uid}-{request.user.pk}",
        "most_at_once": MOST_AT_ONCE,
        "page": _page(listing, filters, [], [], FIRST_ROWS),
        "history": _history(request, listing),
    }


def _history(request: ProjectRequest, listing: Listing) -> list[dict[str, Any]]:
    """What Z can take back after a reload, the latest last. A decision's first term stands for them all."""
    decisions = list(undoable_decisions(request.project, request.user)[:DECISIONS_RECALLED])[::-1]
    rows = DecidedTerm.objects.filter(decision__in=decisions).values("decision")
    summary = rows.annotate(size=Count("pk"), least=Min("answer"), most=Max("answer"), term=Min("item__text"))
    found = {each["decision"]: each for each in summary}
    summaries = [found[decision.pk] for decision in decisions]
    return [
        {
            "key": decision.key,
            "answer": each["least"] if each["least"] == each["most"] else "mixed",
            "size": each["size"],
            "row": describe(listed),
        }
        for decision, each, listed in zip(
            decisions, summaries, listing.rows_of([each["term"] for each in summaries]), strict=True
        )
    ]


@project_view(Role.ANNOTATOR)
@never_cache
def terms(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if not project.current_build:
        return render(request, "terms/terms.html", {"running": project.jobs.unfinished().filter(parent=None)})
    if request.htmx:
        return HttpResponseClientRefresh()  # the page that waited for the build
    listing, filters = Listing(project), filters_in(request.GET)
    context = {
        "start": _start(request, listing, filters),
        "filters": filters,
        "directions": [project.language(side).direction for side in SIDES],
        "states": STATES,
        "rare_states": ("skipped", "known", "stopped"),
        "orders": ORDERS,
        "marks": MARKS,
        "files": sorted({file.name for file in listing.candidates.files}),
        "download_sizes": DOWNLOAD_SIZES,
    }
    return render(request, "terms/terms.html", context)


@project_view(Role.ANNOTATOR, "POST")
def rows(request: ProjectRequest) -> HttpResponse:
    """It changes nothing, but the terms already shown would not fit in an address."""
    wanted = _body(request, RowsWanted)
    shown, first, limit = (wanted.pop(name) for name in ("shown", "first", "limit"))
    return JsonResponse(_page(Listing(request.project), Filters(**wanted), shown, first, limit))


def _carry_out(project: Project, user: User, sent: dict[str, Any]) -> dict[str, Any]:
    """The reply says how the terms now stand, whether or not the decision was stored."""
    notices: list[str] = []
    items: Sequence[TermItem | None] | None = None
    is_stored = False
    try:
        if sent["answer"] != "undo":
            _, notices, items = decide_terms(project, user, choices_in(sent), key=sent.get("key", ""))
            is_stored = len(notices) < len(sent["terms"])
        # A decision that was refused left nothing to undo.
        elif decision := project.term_decisions.filter(user=user, key=sent["undoes"]).first():
            notices = undo_term_decision(decision).notices
    except InputError as error:
        notices = [f"Not stored. {error}"]
    if items is None:
        texts = [each["term"] for each in sent["terms"]]
        items = list(map(items_for(project, texts).get, texts))
    return {"is_stored": is_stored, "notices": notices, "standings": list(map(standing_of, items))}


@project_view(Role.ANNOTATOR, "POST")
def decide(request: ProjectRequest) -> HttpResponse:
    """Takes decisions in the order made."""
    decisions = _body(request, SentDecisions)["decisions"]
    return JsonResponse({"results": [_carry_out(request.project, request.user, sent) for sent in decisions]})


@project_view(Role.ANNOTATOR)
def lines(request: ProjectRequest) -> HttpResponse:
    project = request.project
    found = lines_of(project, *(request.GET.get(name, "")[:MAX_TERM_LENGTH] for name in ("term", "target")))
    return JsonResponse({"html": render_to_string("terms/lines.html", {"lines": found, "project": project})})


@project_view(Role.ANNOTATOR)
def dictionary_form(request: ProjectRequest) -> HttpResponse:
    return JsonResponse({"text": in_dictionary_form(request.project, **_checked(SelectedWords, request.GET))})
