"""The curated lexicon. It follows from everyone's answers, so it is for reviewers."""

import json
import tempfile

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import ProjectEndpoint
from curation.termbase.exporting import export_lexicon
from lexicon.exporting import records_of
from lexicon.formats.exports import FORMATS
from lexicon.formats.records import ORIGINS, STATUSES
from lexicon.models import Origin, Role
from lexicon.termbase.search import find_concepts

NOTES_HEADER = "Termloom-Export-Notes"


class TermSerializer(serializers.Serializer):
    text = serializers.CharField()
    status = serializers.ChoiceField(STATUSES)
    inflections = serializers.ListField(child=serializers.CharField())


class PairSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    origin = serializers.ChoiceField(ORIGINS)
    frequency = serializers.IntegerField(allow_null=True)
    labels = serializers.ListField(child=serializers.CharField())


class ConceptSerializer(serializers.Serializer):
    id = serializers.CharField()
    source_terms = TermSerializer(many=True)
    target_terms = TermSerializer(many=True)
    pairs = PairSerializer(many=True)
    definition = serializers.CharField()
    subject = serializers.CharField()
    part_of_speech = serializers.CharField()
    note = serializers.CharField()
    example = serializers.CharField()


class ConceptFilter(serializers.Serializer):
    q = serializers.CharField(required=False, source="text", help_text="A term or part of one, or a concept's id.")
    exact = serializers.BooleanField(default=False, help_text="Match whole terms only.")
    side = serializers.ChoiceField(["source", "target"], required=False)
    status = serializers.ChoiceField(STATUSES, required=False)
    origin = serializers.ChoiceField(Origin.values, required=False)
    subject = serializers.CharField(required=False)


class ExportOptions(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS), default="csv")
    inferred = serializers.BooleanField(default=False, help_text="Add the members that nobody has confirmed.")
    reverse = serializers.BooleanField(default=False, help_text="From the target language to the source.")
    origin = serializers.ListField(child=serializers.ChoiceField(ORIGINS), required=False, source="origins")
    status = serializers.ListField(child=serializers.ChoiceField(STATUSES), required=False, source="statuses")
    snapshot = serializers.CharField(required=False, help_text="A snapshot's name.")


class Concepts(ProjectEndpoint):
    needs = Role.REVIEWER

    @extend_schema(parameters=[ConceptFilter], responses=ConceptSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Look terms up in the lexicon."""
        concepts = self.paginate_queryset(find_concepts(self.project, **self.query(ConceptFilter))) or []
        return self.get_paginated_response(ConceptSerializer(records_of(concepts), many=True).data)


class AcceptAnything(DefaultContentNegotiation):
    """The query chooses the file's format, and a refusal is JSON whatever the client accepts."""

    def select_renderer(self, *arguments: object, **options: object) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


class Export(ProjectEndpoint):
    needs = Role.REVIEWER
    content_negotiation_class = AcceptAnything

    @extend_schema(
        parameters=[
            ExportOptions,
            OpenApiParameter(
                NOTES_HEADER, str, "header", response=[200], description="A JSON list of what the format left out."
            ),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        """The lexicon as a file."""
        options = self.query(ExportOptions)
        written = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
        notes, chosen = export_lexicon(self.project, written, **options), FORMATS[options["format"]]
        written.seek(0)
        return FileResponse(
            written,
            as_attachment=True,
            filename=f"{slug}.{chosen.extension}",
            content_type=chosen.content_type,
            headers={NOTES_HEADER: json.dumps(notes)},
        )
