"""For programs that translate: a text's terms as a prompt, and the check of segments."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.concept_shapes import ConceptChoice, Strict
from curation.api.concepts import TermBaseEndpoint
from curation.api.endpoints import TARGET
from curation.api.evidence import spans_field
from lexicon.check.findings import TITLES
from lexicon.check.prompt import LONGEST_TEXT, as_prompt, briefs_for
from lexicon.check.segments import MOST_SEGMENTS, check_segments


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_TEXT, trim_whitespace=False, allow_blank=True, **options)


class PromptTextSerializer(Strict, ConceptChoice):
    text = _text(help_text="In the source language.")


class BriefSerializer(serializers.Serializer):
    concept = serializers.CharField()
    term = serializers.CharField(help_text="The source term.")
    use = serializers.CharField(help_text="Its preferred translation.")
    also = serializers.ListField(child=serializers.CharField(), help_text="The admitted ones.")
    avoid = serializers.ListField(child=serializers.CharField(), help_text="The deprecated ones.")
    untranslatable = serializers.BooleanField()
    definition = serializers.CharField()
    note = serializers.CharField()


class PromptSerializer(serializers.Serializer):
    prompt = serializers.CharField(help_text="Empty if the text has no terms.")
    terms = BriefSerializer(many=True)


class SegmentSerializer(Strict):
    id = serializers.CharField(required=False, max_length=200, help_text="Given back as a finding's `unit`.")
    source = _text()  # type: ignore[assignment]
    target = _text(default="", help_text="Without it, the source is checked for deprecated terms.")


class SegmentsSerializer(Strict, ConceptChoice):
    segments = SegmentSerializer(many=True, allow_empty=False, max_length=MOST_SEGMENTS)  # type: ignore[call-arg]
    preferred = serializers.BooleanField(default=False, help_text="Report admitted terms too.")


class FindingSerializer(serializers.Serializer):
    segment = serializers.IntegerField(help_text="Its place in `segments`, from 0.")
    unit = serializers.CharField()
    kind = serializers.ChoiceField(list(TITLES))
    message = serializers.CharField()
    concept = serializers.CharField()
    term = serializers.CharField(help_text="A deprecated term itself, and otherwise the source term.")
    expected = serializers.CharField()
    used = serializers.CharField(help_text="The words at fault, if they can be told.")
    replacement = serializers.CharField(help_text="A guess at what to put in their place. It may need inflecting.")
    language = serializers.CharField(help_text="That of the text at fault.")
    source_spans = spans_field()
    target_spans = spans_field()
    id = serializers.CharField()
    rule = serializers.CharField()


class CheckedSerializer(serializers.Serializer):
    passed = serializers.BooleanField(help_text="Whether there are no findings.")
    findings = FindingSerializer(many=True)


class Prompt(TermBaseEndpoint):
    @extend_schema(parameters=[TARGET], request=PromptTextSerializer, responses=PromptSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Just a text's terms: what to use, what to avoid, and what not to translate."""
        briefs = briefs_for(self.pair, **self.body(PromptTextSerializer))
        return Response(PromptSerializer({"prompt": as_prompt(self.pair, briefs), "terms": briefs}).data)


class Check(TermBaseEndpoint):
    @extend_schema(parameters=[TARGET], request=SegmentsSerializer, responses=CheckedSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Check translated segments against the term base. Nothing is stored."""
        asked = self.body(SegmentsSerializer)
        given = asked.pop("segments")
        found = check_segments(self.pair, [(each["source"], each["target"]) for each in given], **asked)
        findings = [each.as_json() | {"segment": at, "unit": given[at].get("id", "")} for at, each in found]
        return Response(CheckedSerializer({"passed": not findings, "findings": findings}).data)
