"""Texts that are still to be translated, and their terms."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.concepts import AcceptAnything
from curation.api.conventions import ShallowJson
from curation.api.jobs import JobSerializer
from curation.api.terms import AS_WRITTEN, TARGETS, ShareSerializer, StandingSerializer, TermsEndpoint
from curation.terms.listing import Filters
from curation.terms.requests import NarrowingSerializer
from curation.texts.downloads import glossary_file
from curation.texts.jobs import add_text, open_text, remove_text, texts_of
from curation.texts.listing import GROUPS, LISTS, TEXT_ORDERS, WANTED, TextListing
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import Job, Role
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError


class NewTextSerializer(serializers.Serializer):
    file = serializers.ListField(child=serializers.FileField(), required=False, help_text="Several are one text.")
    text = serializers.CharField(default="", trim_whitespace=False, help_text="Plain text, instead of a file.")


class TextTermFilter(NarrowingSerializer):
    state = serializers.ChoiceField(
        list(LISTS), required=False, help_text="Unless given, all but the rejected and those on the stop list."
    )
    sort = serializers.ChoiceField(list(filter(None, TEXT_ORDERS)), required=False)
    mark = None  # type: ignore[assignment]


class TextCellSerializer(serializers.Serializer):
    state = serializers.ChoiceField(list(GROUPS), source="group")
    target = serializers.SerializerMethodField(help_text="The term base's translation, or else the memory's.")
    translations = ShareSerializer(many=True, help_text="The memory's.")
    sure = serializers.BooleanField()

    def get_target(self, cell: dict[str, Any]) -> str:
        return cell["listed"] or cell["target"]


class TextTermSerializer(serializers.Serializer):
    term = serializers.CharField(help_text="Names it in a decision.")
    source = serializers.CharField(source="name", help_text="In dictionary form.")  # type: ignore[assignment]
    as_written = serializers.BooleanField(help_text=AS_WRITTEN)
    frequency = serializers.IntegerField()
    forms = serializers.ListField(child=serializers.CharField(), help_text="As the text has it.")
    example = serializers.CharField()
    definition = serializers.CharField(help_text="A sentence of the text that defines it.")
    languages = serializers.DictField(source="cells", child=TextCellSerializer())
    standing = StandingSerializer()


class TextEndpoint(TermsEndpoint):
    def job(self, job_id: int) -> Job:
        return get_object_or_404(texts_of(self.project), pk=job_id)


class Texts(TextEndpoint):
    parser_classes = [MultiPartParser, ShallowJson]

    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Newest first."""
        return self.page(texts_of(self.project), JobSerializer)

    @extend_schema(request=NewTextSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Have a text read. It does not join the memory. Follow it until its state is done, then ask for its terms."""
        pasted = self.body(NewTextSerializer)["text"]
        with scratch_folder() as scratch:
            job = add_text(self.project, self.user, received(request, "file", scratch), pasted)
        return Response(JobSerializer(job).data, 202)


class OneText(TextEndpoint):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, slug: str, id: int) -> Response:
        return Response(JobSerializer(self.job(id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """What was decided about its terms stays. Removing a colleague's text takes a reviewer."""
        remove_text(self.project, self.user, self.job(id))
        return Response(status=204)


class TextTerms(TextEndpoint):
    @extend_schema(parameters=[TextTermFilter, TARGETS], responses=TextTermSerializer(many=True))
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Best first, with what the term base and the memory have for each. Decide on them under term-decisions."""
        job, filters = self.job(id), Filters(**{"state": WANTED, **self.query(TextTermFilter)})
        if filters.state in GROUPS and len(self.languages) > 1:
            raise InputError(f"Each language has its own groups. Name one as the target: {', '.join(self.languages)}.")
        listing = TextListing(self.project, self.user, self.languages, open_text(self.project, job))
        return self.page(listing.select(filters, self.languages[0]).shown_as(listing.describe), TextTermSerializer)


class TextGlossary(TextEndpoint):
    needs = Role.REVIEWER
    content_negotiation_class = AcceptAnything

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=list(FORMATS), default="csv"), TARGETS],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, id: int) -> FileResponse:
        """The concepts whose terms stand in the text, in any export format."""
        return glossary_file(self.project, self.job(id), self.languages, request.query_params.get("format", "csv"))
