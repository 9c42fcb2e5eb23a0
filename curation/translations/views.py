"""The Translations screen, and the requests that its script makes."""

from functools import partial

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from rest_framework import serializers

from curation.judgments.term_decisions import Outcome, recent_decisions
from curation.terms import screens
from curation.terms.requests import MOST_AT_ONCE, key_field, seen_field, text_field
from curation.terms.screens import Data, RowsWanted, checked
from curation.translations import accepting
from curation.translations.accepting import CellChoice, accept_sure, decide_cells, undo_cells
from curation.translations.grid import LISTS, ORDERS, Grid
from curation.translations.presenting import describe, standing_of
from curation.translations.search import search_when_due
from lexicon.models import Job, Role
from lexicon.views.access import LARGEST_ID, ProjectRequest, project_view
from mlcore.errors import InputError

concept_field = partial(serializers.IntegerField, min_value=1, max_value=LARGEST_ID)


class CellsWanted(RowsWanted):
    state = serializers.ChoiceField(list(LISTS), required=False)
    q = text_field()
    sort = serializers.ChoiceField(list(ORDERS), default="")
    shown = serializers.ListField(child=concept_field(), default=list)
    first = serializers.ListField(child=concept_field(), default=list, max_length=MOST_AT_ONCE)


class SentCell(serializers.Serializer):
    term = concept_field()
    language = serializers.CharField(max_length=35)
    translations = serializers.DictField(child=text_field(), default=dict)
    selected = serializers.ListField(child=serializers.CharField(), default=list)
    seen = seen_field()


class SureCells(serializers.Serializer):
    languages = serializers.CharField(default="")
    q = text_field()
    most = serializers.IntegerField(min_value=0)


class SentDecision(serializers.Serializer):
    answer = serializers.ChoiceField(["keep", "reject", "undo"])
    terms = serializers.ListField(child=SentCell(), max_length=MOST_AT_ONCE)
    sure = SureCells(required=False)
    key = key_field()
    undoes = serializers.CharField(default="")


def _outlook(counts: dict[str, int], job: Job | None, building: list[str]) -> str:
    if job and job.finished:
        return f"The search has stopped, so some cells are missing. {job.error} An admin can retry it under Data."
    if job:
        return f"{job.stage or 'Waiting for a worker'}: {job.progress:.0%}."
    if building:
        return f"{screens.building_in_words(building)} More suggestions may come, and more cells become sure."
    if counts["sure"]:
        return "A sure cell has many uses and no serious rival. Accept those at once, and then look at the others."
    if counts["doubtful"]:
        return "Accept a cell with Y, or choose a rival by its number first."
    if counts["missing"]:
        return "Nothing more comes from the memory. The cells under Not found can be typed."
    return "Every cell is settled." if counts["all"] else ""


def _page(request: ProjectRequest, wanted: Data) -> Data:
    # Read before the cells, so that a page which says that the work has ended has all of it.
    bulk = request.project.jobs.unfinished().filter(kind=accepting.JOB_KIND, created_by=request.user).first()
    grid = Grid(request.project, request.user, screens.picked_languages(request, wanted["languages"]))
    building = [pair.target for pair in screens.being_built(request) if pair.target in grid.languages]
    search = search_when_due(grid)
    select = partial(
        grid.select, q=wanted.get("q", ""), sort=wanted["sort"], without=wanted["shown"], first=wanted["first"]
    )
    selection = select(state := wanted.get("state", "open"))
    if "state" not in wanted and not (selection or search or building):
        selection = select(state := "missing" if selection.counts["missing"] else "all")
    return {
        **screens.page_from(selection, wanted, describe),
        "state": state,
        "languages": screens.columns(request, grid.languages, building),
        "outlook": {"text": _outlook(selection.counts, bulk or search, building), "running_out": False},
        "work": "accepting" if bulk else "searching" if search and not search.finished else "building" * bool(building),
    }


@project_view(Role.ANNOTATOR)
@never_cache
def translations(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if not project.concepts.listed().exists():
        return render(request, "translations/empty.html")
    wanted = checked(CellsWanted, screens.query_of(request, "grid"))
    page = _page(request, wanted)
    routes = {"rows": "translation-rows", "decide": "decide-translations"}
    addresses = {name: reverse(route, args=[project.slug]) for name, route in routes.items()}
    history = [each._asdict() for each in recent_decisions(project, request.user, on_translations=True)]
    context = {
        "filters": wanted | {"state": page["state"]},
        "states": {name: title for name, (title, _) in LISTS.items() if name in page["counts"]},
        "rare_states": ("sure", "doubtful", "missing", "drifted", "rejected"),
        "orders": ORDERS,
    }
    context |= screens.screen_context(request, "grid", addresses, page=page, history=history)
    return render(request, "translations/grid.html", context)


@project_view(Role.ANNOTATOR, "POST")
def rows(request: ProjectRequest) -> HttpResponse:
    return JsonResponse(_page(request, checked(CellsWanted, screens.json_body(request))))


def _carry_out(request: ProjectRequest, sent: Data) -> tuple[bool, list[str]]:
    project, user = request.project, request.user
    if sent["answer"] == "undo":
        return True, undo_cells(project, user, sent["undoes"])
    if sure := sent.get("sure"):
        languages = screens.picked_languages(request, sure["languages"])
        if not (
            result := accept_sure(project, user, languages, key=sent["key"], q=sure.get("q", ""), most=sure["most"])
        ):
            raise InputError("No sure cell is waiting any longer.")
        return True, screens.notices_of(result) if isinstance(result, Outcome) else []
    choices = [
        CellChoice(
            each["term"],
            each["language"],
            sent["answer"],
            each["translations"].get(each["language"], ""),
            bool(each["selected"]),
            each.get("seen"),
        )
        for each in sent["terms"]
    ]
    outcome = decide_cells(project, user, choices, key=sent["key"])
    return len(outcome.refusals) < len(choices), screens.notices_of(outcome)


def _standings(request: ProjectRequest, sent: Data) -> list[Data]:
    cells = [(each["term"], each["language"]) for each in sent["terms"]]
    languages = [code for code in request.languages if code in {code for _, code in cells}]
    found = Grid(request.project, request.user, languages).rows([pk for pk, _ in cells])
    standings = {(row.concept.pk, code): standing_of(row, code) for row in found for code in languages}
    return [standings.get(cell, {"state": "missing"}) for cell in cells]


@project_view(Role.ANNOTATOR, "POST")
def decide(request: ProjectRequest) -> HttpResponse:
    return screens.receive_decisions(request, SentDecision, partial(_carry_out, request), partial(_standings, request))
