"""What the current build knows: concordances and translations."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import TARGET, ProjectEndpoint
from lexicon.data.builds import require_build
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.errors import InputError

# Here `target` is a term.
LANGUAGE = OpenApiParameter("language", description=TARGET.description)


def spans_field() -> serializers.ListField:
    span = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2)
    return serializers.ListField(child=span, help_text="Start and end of each highlight, in code points.")


class ConcordanceFilter(serializers.Serializer):
    source = serializers.CharField(required=False, max_length=MAX_TERM_LENGTH)  # type: ignore[assignment]
    target = serializers.CharField(required=False, max_length=MAX_TERM_LENGTH)
    limit = serializers.IntegerField(default=10, min_value=1, max_value=200)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=10_000)


class LineSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    source_spans = spans_field()
    target_spans = spans_field()
    resource = serializers.IntegerField()
    file = serializers.CharField()
    unit = serializers.CharField()


class ConcordanceSerializer(serializers.Serializer):
    count = serializers.IntegerField(allow_null=True, help_text="Segments with the phrase; null for a pair.")
    results = LineSerializer(many=True)


class TermFilter(serializers.Serializer):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH)
    side = serializers.ChoiceField(["source", "target"], default="source")


class TranslationSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    frequency = serializers.IntegerField(allow_null=True)
    forward_probability = serializers.FloatField(allow_null=True)
    backward_probability = serializers.FloatField(allow_null=True)


class Concordance(ProjectEndpoint):
    pair_parameter = LANGUAGE.name

    @extend_schema(parameters=[ConcordanceFilter, LANGUAGE], responses=ConcordanceSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """With both terms, the best evidence for the pair. With one, every segment that holds the phrase."""
        wanted, concordance = self.query(ConcordanceFilter), require_build(self.pair).concordance
        if not concordance:
            raise InputError("Concordances need a corpus, and this project has none.")
        count = None
        if "source" in wanted and "target" in wanted:
            lines = concordance.lines(**wanted)
        elif "source" in wanted:
            count, lines = concordance.search(wanted.pop("source"), "source", **wanted)
        elif "target" in wanted:
            count, lines = concordance.search(wanted.pop("target"), "target", **wanted)
        else:
            raise InputError("Give source, target or both.")
        return Response(ConcordanceSerializer({"count": count, "results": lines}).data)


class Translations(ProjectEndpoint):
    @extend_schema(parameters=[TermFilter, TARGET], responses=TranslationSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """A term's translations as mined, most frequent first. For the curated ones, see concepts."""
        return self.page(require_build(self.pair).graph.translations(**self.query(TermFilter)), TranslationSerializer)
