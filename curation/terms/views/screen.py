"""The Terms screen, and the requests that its script makes."""

from dataclasses import fields
from functools import partial
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh
from rest_framework import serializers

from curation.judgments.term_decisions import decide_terms, decisions, recent_decisions, undo_decision
from curation.judgments.term_states import term_states
from curation.terms import screens
from curation.terms.choices import completed
from curation.terms.evidence import in_dictionary_form, lines_of
from curation.terms.listing import MARKS, ORDERS, STATES, Filters, Listing, TermList
from curation.terms.presenting import describe, outlook_in_words, standing_of
from curation.terms.requests import (
    MOST_AT_ONCE,
    ChoiceSerializer,
    NewDecisionSerializer,
    TermFilterSerializer,
    choices_in,
    text_field,
)
from curation.terms.screens import Data, RowsWanted, checked
from curation.terms.spreadsheets import DOWNLOAD_SIZES
from lexicon.data.candidates import built_pairs
from lexicon.models import Role
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.views.access import ProjectRequest, project_view

COLUMNS_AT_FIRST = 4


class TermsWanted(TermFilterSerializer, RowsWanted):
    pass


class SentDecision(NewDecisionSerializer):
    answer = serializers.ChoiceField(["keep", "reject", "skip", "undo"])
    terms = serializers.ListField(child=ChoiceSerializer(), max_length=MOST_AT_ONCE)
    undoes = serializers.CharField(default="", help_text="A key, since the reply to it may not have come yet.")


class SelectedWords(serializers.Serializer):
    term = text_field(required=True)
    side = serializers.CharField(max_length=35)
    words = text_field(required=True)


def filters_in(wanted: Data) -> Filters:
    return Filters(**{field.name: wanted[field.name] for field in fields(Filters) if field.name in wanted})


def languages_in(request: ProjectRequest, wanted: Data) -> list[str]:
    return screens.picked_languages(request, wanted["languages"], otherwise=COLUMNS_AT_FIRST)


def _page(request: ProjectRequest, listing: Listing, wanted: Data) -> Data:
    filters = filters_in(wanted)
    building = [pair.target for pair in screens.being_built(request) if not pair.current_build_id]
    outlook = listing.ranking(fixed=filters.fixed_order).outlook
    text = outlook_in_words(outlook, fixed=filters.fixed_order)
    if building:
        text = f"{screens.building_in_words(building)} You can choose terms meanwhile."
    return {
        **screens.page_from(listing.select(filters, wanted["shown"], wanted["first"]), wanted, describe),
        "languages": screens.columns(request, listing.languages, building),
        "outlook": {"text": text, "running_out": outlook.running_out and not building},
    }


def history(request: ProjectRequest, listing: TermList, describe: Any = describe) -> list[Data]:
    """What Z can take back after a reload, the latest last. A decision's first term stands for them all."""
    recent = recent_decisions(request.project, request.user, on_translations=False)
    return [
        {**each._asdict(), "row": listed and describe(listed)}
        for each, listed in zip(recent, listing.rows_of([each.label for each in recent]), strict=True)
    ]


@project_view(Role.ANNOTATOR)
@never_cache
def terms(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if not built_pairs(project):
        return render(request, "terms/waiting.html", {"running": project.jobs.unfinished().filter(parent=None)})
    if request.htmx:
        return HttpResponseClientRefresh()  # the page that waited for the build
    wanted = checked(TermsWanted, screens.query_of(request, "terms"))
    listing = Listing(project, request.user, languages_in(request, wanted))
    addresses = {
        "rows": reverse("term-rows", args=[project.slug]),
        "decide": reverse("decide-terms", args=[project.slug]),
    }
    start: Data = {"page": _page(request, listing, wanted), "history": history(request, listing)}
    start["needs_translation"] = len(project.targets) == 1
    context = {
        "filters": filters_in(wanted),
        "states": STATES,
        "rare_states": ("skipped", "taken", "known", "stopped"),
        "orders": ORDERS,
        "marks": MARKS,
        "files": listing.terms.file_names,
        "download_sizes": DOWNLOAD_SIZES,
    }
    return render(request, "terms/terms.html", context | screens.screen_context(request, "terms", addresses, **start))


@project_view(Role.ANNOTATOR, "POST")
def rows(request: ProjectRequest) -> HttpResponse:
    """It changes nothing, but the terms already shown would not fit in an address."""
    wanted = checked(TermsWanted, screens.json_body(request))
    return JsonResponse(_page(request, Listing(request.project, request.user, languages_in(request, wanted)), wanted))


def _carry_out(request: ProjectRequest, sent: Data) -> tuple[bool, list[str]]:
    project, user = request.project, request.user
    if sent["answer"] == "undo":
        # A decision that was refused left nothing to undo.
        judgment = decisions(project, user).filter(key=sent["undoes"]).first()
        return True, screens.notices_of(undo_decision(judgment)) if judgment else []
    choices = completed(project, request.languages, choices_in(sent, request.languages))
    outcome = decide_terms(project, user, choices, key=sent["key"])
    return len(outcome.refusals) < len(choices), screens.notices_of(outcome)


def _standings(request: ProjectRequest, sent: Data) -> list[Data]:
    texts = [each["term"] for each in sent["terms"]]
    found = {
        each.text: each for each in term_states(request.project, request.user, languages=request.languages, texts=texts)
    }
    return [standing_of(found.get(text)) for text in texts]


@project_view(Role.ANNOTATOR, "POST")
def decide(request: ProjectRequest) -> HttpResponse:
    return screens.receive_decisions(request, SentDecision, partial(_carry_out, request), partial(_standings, request))


def lines_context(request: ProjectRequest) -> Data:
    pair = request.project.pair(request.GET.get("in", "") or request.pair.target)
    term, target = (request.GET.get(name, "")[:MAX_TERM_LENGTH] for name in ("term", "target"))
    return {"lines": lines_of(pair, term, target) if term.strip() else [], "language_pair": pair}


@project_view(Role.ANNOTATOR)
def lines(request: ProjectRequest) -> HttpResponse:
    return JsonResponse({"html": render_to_string("terms/lines.html", lines_context(request))})


@project_view(Role.ANNOTATOR)
def dictionary_form(request: ProjectRequest) -> HttpResponse:
    given = checked(SelectedWords, request.GET)
    if given["side"] == "source":
        pair = next(iter(built_pairs(request.project)), request.pair)
        return JsonResponse({"text": in_dictionary_form(pair, given["term"], "source", given["words"])})
    pair = request.project.pair(given["side"])
    return JsonResponse({"text": in_dictionary_form(pair, given["term"], "target", given["words"])})
