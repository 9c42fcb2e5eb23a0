"""The server's side of what Terms, New text and Translations share: columns, pages of rows, and the outbox."""

import io
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, BinaryIO

from django.conf import settings
from django.http import FileResponse, HttpResponse, JsonResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import get_text_list
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from curation.api.conventions import ShallowJson
from curation.judgments.term_decisions import Outcome
from curation.terms.listing import Selection
from curation.terms.requests import MOST_AT_ONCE
from lexicon.formats.language_codes import language_name
from lexicon.models import LanguagePair, Role
from lexicon.projects.guard import ProjectChangedError
from lexicon.views.access import ProjectRequest
from mlcore.errors import InputError

FIRST_ROWS = 25
DECISIONS_AT_ONCE = 50
Data = dict[str, Any]


class RowsWanted(serializers.Serializer):
    """A screen adds its filters."""

    languages = serializers.CharField(default="")
    shown = serializers.ListField(child=serializers.CharField(trim_whitespace=False), default=list)
    first = serializers.ListField(child=serializers.CharField(), default=list, max_length=MOST_AT_ONCE)
    limit = serializers.IntegerField(min_value=1, max_value=MOST_AT_ONCE, default=FIRST_ROWS)


def checked(form: type[serializers.Serializer], data: Any) -> Data:
    if not (given := form(data=data)).is_valid():
        raise InputError(f"The request has an unusable value for {', '.join(given.errors).replace('_', ' ')}.")
    return dict(given.validated_data)


def json_body(request: ProjectRequest) -> Any:
    try:
        return ShallowJson().parse(io.BytesIO(request.body))
    except ParseError as error:
        raise InputError(str(error)) from error


def query_of(request: ProjectRequest, screen: str) -> dict[str, str]:
    """The address's filters, over those that the person's browser remembers for this screen."""
    remembered = {name: request.COOKIES.get(f"{screen}-{name}") for name in ("languages", "fixed_order")}
    given = {name: value for name, value in request.GET.dict().items() if name not in ("shown", "first")}
    return {name: value for name, value in (remembered | given).items() if value}


def picked_languages(request: ProjectRequest, codes: str, *, otherwise: int | None = None) -> list[str]:
    """Those of the person's languages that are named, with commas between, or else the first few."""
    own = request.languages
    if not own:
        raise InputError("None of your languages is in the project any longer. Ask its admin for another.")
    return [code for code in own if code in codes.split(",")] or own[:otherwise]


def being_built(request: ProjectRequest) -> list[LanguagePair]:
    """Of the person's languages."""
    jobs = request.project.jobs.unfinished().filter(kind__in=("build", "rebuild"))
    building = set(jobs.values_list("pair", flat=True))
    return [pair for pair in map(request.project.pair, request.languages) if pair.pk in building]


def building_in_words(codes: Sequence[str]) -> str:
    return f"{get_text_list(list(map(language_name, codes)), 'and')} {pluralize(len(codes), 'is,are')} being built."


def columns(request: ProjectRequest, languages: Sequence[str], building: Collection[str] = ()) -> list[Data]:
    return [
        {
            "code": code,
            "name": language_name(code),
            "direction": request.project.pair(code).language("target").direction,
            "note": "building" if code in building else "",
        }
        for code in languages
    ]


def page_from(selection: Selection[Any], wanted: Data, describe: Callable[[Any], Data]) -> Data:
    limit = wanted["limit"] + len(wanted["first"])
    rows = list(map(describe, selection[:limit]))
    return {"rows": rows, "has_more": len(selection) > limit, "counts": selection.counts}


def screen_context(request: ProjectRequest, screen: str, addresses: Mapping[str, str], **start: Any) -> Data:
    """For terms/screen.html. `start` is for its script, and has the first `page` and the person's `history`."""
    project = request.project
    routes = {"lines": "term-lines", "form": "term-form"}
    routes |= {"concepts": "lexicon"} if request.role.includes(Role.REVIEWER) else {}
    shown = [each["code"] for each in start["page"]["languages"]]
    # A page that was opened before the source language changed must not store its terms in the new one.
    addresses = {**addresses, "decide": f"{addresses['decide']}?from={project.source}"}
    start |= {
        "addresses": {name: reverse(route, args=[project.slug]) for name, route in routes.items()} | dict(addresses),
        "targets": request.languages,
        "outbox": f"{screen}-{project.uid}-{project.source}-{request.user.pk}",
        "remembered": {"prefix": screen, "path": reverse("home", args=[project.slug])},
        "most_at_once": MOST_AT_ONCE,
    }
    return {
        "start": start,
        "source_direction": request.pair.language("source").direction,
        "languages": [(code, language_name(code), code in shown) for code in request.languages],
    }


def notices_of(outcome: Outcome) -> list[str]:
    return [*outcome.refusals.values(), *outcome.notices]


def receive_decisions(
    request: ProjectRequest,
    form: type[serializers.Serializer],
    carry_out: Callable[[Data], tuple[bool, list[str]]],
    standings: Callable[[Data], list[Data]],
) -> HttpResponse:
    """Takes the outbox's decisions in the order made. `carry_out` says whether anything was stored, and what was not.

    Each result tells how the terms now stand, whether or not the decision was stored.
    """
    if request.GET.get("from", request.project.source) != request.project.source:
        raise ProjectChangedError
    body, results = json_body(request), []
    sent = body.get("decisions") if isinstance(body, dict) else None
    if not isinstance(sent, list) or len(sent) > DECISIONS_AT_ONCE:
        raise InputError(f"The request must list {DECISIONS_AT_ONCE} decisions at most.")
    for decision in [checked(form, each) for each in sent]:
        try:
            is_stored, notices = carry_out(decision)
        except InputError as error:
            is_stored, notices = False, [f"Not stored. {error}"]
        results.append({"is_stored": is_stored, "notices": notices, "standings": standings(decision)})
    return JsonResponse({"results": results})


def attachment(name: str, write: Callable[[BinaryIO], object]) -> FileResponse:
    stream = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115  the response closes it
    write(stream)
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename=name)
