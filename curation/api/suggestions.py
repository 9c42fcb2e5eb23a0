"""The memory's translations for the term base's gaps, and deciding on them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.judging import CONFLICT
from curation.api.terms import TARGETS, DecisionEndpoint, OutcomeSerializer, ShareSerializer, TermsEndpoint
from curation.terms.presenting import cell_of
from curation.terms.requests import MOST_AT_ONCE, key_field, seen_field, text_field
from curation.translations.accepting import CellChoice, decide_cells
from curation.translations.cells import STATES
from curation.translations.grid import LISTS, Grid, GridRow
from curation.translations.search import search_when_due
from lexicon.termbase.search import concept_named
from mlcore.errors import InputError


class SuggestionFilter(serializers.Serializer):
    state = serializers.ChoiceField(list(LISTS), default="open", help_text="Concepts that have such a cell.")
    q = text_field("Part of a term, in any language.")


class CellSerializer(serializers.Serializer):
    state = serializers.ChoiceField(STATES)
    terms = serializers.ListField(child=serializers.CharField(), help_text="Those of the term base, the best first.")
    uses = serializers.IntegerField(help_text="Of the source term, in this language's memory.")
    translations = ShareSerializer(many=True, help_text="The memory's, the best first.")
    decision = serializers.IntegerField(allow_null=True)


class SuggestionSerializer(serializers.Serializer):
    concept = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    languages = serializers.DictField(child=CellSerializer())


class SuggestionPage(serializers.Serializer):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = SuggestionSerializer(many=True)
    complete = serializers.BooleanField(help_text="False while a worker is still searching the memory. Ask again.")


class CellChoiceSerializer(serializers.Serializer):
    concept = serializers.CharField(max_length=300)
    language = serializers.CharField(max_length=35, default="", help_text="Needed where there are several.")
    target = text_field("Otherwise the best suggestion.")
    seen = seen_field()


class NewTranslationDecisionSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(["keep", "reject"])
    cells = serializers.ListField(child=CellChoiceSerializer(), min_length=1, max_length=MOST_AT_ONCE)
    key = key_field()


def _described(row: GridRow) -> dict[str, Any]:
    languages = {
        code: {
            **cell_of(cell.suggestion),
            "state": cell.state,
            "terms": [term.text for term in cell.terms],
            "decision": row.decision_on(code),
        }
        for code, cell in row.cells.items()
    }
    return {"concept": row.concept.identifier, "source": row.source, "languages": languages}


class Suggestions(TermsEndpoint):
    @extend_schema(parameters=[SuggestionFilter, TARGETS], responses=SuggestionPage)
    def get(self, request: Request, slug: str) -> Response:
        """The Translations grid: each concept with what the term base has and the memory suggests in each language."""
        wanted, grid = self.query(SuggestionFilter), Grid(self.project, self.user, self.languages)
        is_complete = not search_when_due(grid)
        response = self.page(grid.select(**wanted).shown_as(_described), SuggestionSerializer)
        response.data["complete"] = is_complete
        return response


class TranslationDecisions(DecisionEndpoint):
    def _choice(self, given: dict[str, Any], answer: str) -> CellChoice:
        if not (concept := concept_named(self.project, given["concept"])):
            raise InputError(f"There is no concept “{given['concept']}”.")
        language = self.project.pair(given["language"] or self.request.query_params.get("target", "")).target
        return CellChoice(concept.pk, language, answer, given.get("target", ""), seen=given.get("seen"))

    @extend_schema(request=NewTranslationDecisionSerializer, responses={201: OutcomeSerializer, 409: CONFLICT})
    def post(self, request: Request, slug: str) -> Response:
        """Accept or turn down translations. An accepted one brings its example. Undo it under term-decisions."""
        given = self.body(NewTranslationDecisionSerializer)
        choices = [self._choice(each, given["answer"]) for each in given["cells"]]
        return self.reply(decide_cells(self.project, self.user, choices, key=given["key"]))
