"""The term base. It follows from everyone's answers, so it is for readers and reviewers, and not for annotators."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import Throttled
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api import concept_shapes as shapes
from curation.api.endpoints import ProjectEndpoint
from curation.termbase.export.views import written_now
from lexicon.check.project_terms import find_terms
from lexicon.formats.glossaries.concepts import pair_view
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import Concept, Role
from lexicon.termbase.changes import StaleEdit
from lexicon.termbase.edits import TermEdit, create_concept, delete_concept, restore_concept, revise_concept
from lexicon.termbase.entries import entries_by_id
from lexicon.termbase.merge import merge_concepts
from lexicon.termbase.records import record_of
from lexicon.termbase.rows import DETAILS
from lexicon.termbase.search import concept_named, find_concepts, find_language
from lexicon.views.slow_lane import LaneIsFull
from mlcore.errors import InputError

NOTES_HEADER = "Termloom-Export-Notes"
LONGEST_NOTES_HEADER = 4000
SECONDS_TO_WAIT = 60


class TermBaseEndpoint(ProjectEndpoint):
    needs = Role.READER

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, StaleEdit):
            return Response({"detail": str(error)}, 409)
        return super().handle_exception(Throttled(SECONDS_TO_WAIT) if isinstance(error, LaneIsFull) else error)

    def code(self, side: str) -> str:
        """With several targets, `?target=` says which one is meant."""
        asked = self.request.query_params.get("target")
        return (
            self.project.source
            if side == "source"
            else find_language(self.project, asked)
            if asked
            else self.project.pair("").target
        )

    def shown(self, concepts: Sequence[Concept], *, proposed: bool = False) -> list[dict[str, Any]]:
        source = self.project.source
        target = self.code("target") if self.request.query_params.get("target") else self.project.targets[0]
        entries = entries_by_id(self.project, [concept.pk for concept in concepts])
        shown: list[dict[str, Any]] = []
        for entry in (entries[concept.pk] for concept in concepts):
            view = pair_view(record_of(entry, proposed=proposed), source, target)
            about = {"revision": entry.concept.revision, "source_language": source, "target_language": target}
            shown.append(shapes.ConceptSerializer(vars(view) | about).data)
        return shown

    def edits(self, fields: dict[str, Any]) -> list[TermEdit]:
        """Takes the terms out of `fields`, and names each side's definition by its language."""
        for side in (side for side in shapes.SIDES if f"{side}_definition" in fields):
            fields[f"definition:{self.code(side)}"] = fields.pop(f"{side}_definition")
        edits = []
        for term in map(dict, fields.pop("terms", ())):
            if ("side" in term) == ("language" in term):
                raise InputError("Give each term either a side or a language.")
            language = self.code(term.pop("side")) if "side" in term else term.pop("language")
            edits.append(TermEdit(language, details={name: term.pop(name) for name in DETAILS if name in term}, **term))
        return edits


class Concepts(TermBaseEndpoint):
    @extend_schema(parameters=[shapes.ConceptFilter], responses=shapes.ConceptSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Look terms up in the term base."""
        asked = self.query(shapes.ConceptFilter)
        if "side" in asked:
            asked["language"] = self.code(asked.pop("side"))
        page = self.paginate_queryset(find_concepts(self.project, **asked)) or []
        return self.get_paginated_response(self.shown(page, proposed=asked["proposed"]))

    @extend_schema(request=shapes.NewConceptSerializer, responses={201: shapes.ConceptSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a concept. With only one of `source` and `target`, it awaits its translation."""
        self.require(Role.REVIEWER)
        fields = self.body(shapes.NewConceptSerializer)
        terms = {self.code(side): text for side in shapes.SIDES if (text := fields.pop(side, ""))}
        edits = self.edits(fields)
        concept = create_concept(
            self.project, self.user, terms or {e.language: e.text for e in edits[:1]}, fields, edits
        )
        return Response(self.shown([concept], proposed=True)[0], 201)


class OneConcept(TermBaseEndpoint):
    def concept(self, id: str, *, even_deleted: bool = False) -> Concept:
        concept = None if "\0" in id else concept_named(self.project, id)
        if not concept or not (concept.listed or (even_deleted and concept.deleted)):
            raise Http404
        return concept

    @extend_schema(parameters=[shapes.ConceptChoice], responses=shapes.ConceptSerializer)
    def get(self, request: Request, slug: str, id: str) -> Response:
        """The id of a merged concept gives the one that it went into."""
        concept, proposed = self.concept(id), self.query(shapes.ConceptChoice)["proposed"]
        if not (concept.approved or proposed):
            raise Http404
        return Response(self.shown([concept], proposed=proposed)[0])

    @extend_schema(request=shapes.ConceptEditSerializer, responses=shapes.ConceptSerializer)
    def patch(self, request: Request, slug: str, id: str) -> Response:
        """Change fields and terms, all or nothing. A stale `revision` gets 409."""
        self.require(Role.REVIEWER)
        concept, fields = self.concept(id, even_deleted=True), self.body(shapes.ConceptEditSerializer)
        where, revision = (self.project, concept, self.user), fields.pop("revision", None)
        terms, absorbed = self.edits(fields), fields.pop("merge", "")
        with transaction.atomic():
            if fields.pop("restore", False):
                restore_concept(*where, revision=revision)
                revision = None
            revise_concept(*where, fields, terms, revision=revision)
            if absorbed:
                if not (other := concept_named(self.project, absorbed)):
                    raise InputError(f"There is no concept “{absorbed}” to merge.")
                merge_concepts(self.project, other, concept, self.user)
        return Response(self.shown([concept], proposed=True)[0])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: str) -> Response:
        """It can be restored. Its judgments stay."""
        self.require(Role.REVIEWER)
        delete_concept(self.project, self.concept(id), self.user)
        return Response(status=204)


class Occurrences(TermBaseEndpoint):
    @extend_schema(request=shapes.TextSerializer, responses=shapes.FoundSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """The entries that occur in a text, in any inflection, and where."""
        asked = self.body(shapes.TextSerializer)
        text, hits = asked["text"], find_terms(self.project, asked["text"], self.code(asked["side"]))
        found = self.project.concepts.listed().in_bulk({hit.concept for hit in hits})
        hits = [hit for hit in hits if hit.concept in found]
        occurrences = [
            hit._asdict() | {"concept": found[hit.concept].identifier, "text": text[hit.start : hit.end]}
            for hit in hits
        ]
        return Response(
            {
                "occurrences": shapes.OccurrenceSerializer(occurrences, many=True).data,
                "concepts": self.shown([found[pk] for pk in dict.fromkeys(hit.concept for hit in hits)]),
            }
        )


class AcceptAnything(DefaultContentNegotiation):
    """The query chooses the file's format, and a refusal is JSON whatever the client accepts."""

    def select_renderer(self, *arguments: object, **options: object) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


class Export(TermBaseEndpoint):
    content_negotiation_class = AcceptAnything

    @extend_schema(
        parameters=[
            shapes.ExportOptions,
            OpenApiParameter(
                NOTES_HEADER, str, "header", response=[200], description="A JSON list of what the format left out."
            ),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        """The term base as a file. Large ones are written one at a time."""
        options = self.query(shapes.ExportOptions)
        (written, notes), chosen = written_now(self.project, self.user, options), FORMATS[options["format"]]
        # Proxies refuse long headers.
        while len(json.dumps(notes)) > LONGEST_NOTES_HEADER:
            notes.pop()
        return FileResponse(
            written,
            as_attachment=True,
            filename=f"{slug}.{chosen.extension}",
            content_type=chosen.content_type,
            headers={NOTES_HEADER: json.dumps(notes)},
        )
