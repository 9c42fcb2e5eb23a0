from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import ProjectEndpoint
from curation.api.judging import CONFLICT, Conflict
from curation.judgments.term_decisions import KeyReused, Outcome, decide_terms, decisions, described, undo_decision
from curation.models import Judgment
from curation.terms.choices import completed
from curation.terms.listing import MARKS, STATES, Filters, Listed, Listing
from curation.terms.presenting import describe
from curation.terms.requests import NewDecisionSerializer, TermFilterSerializer, choices_in
from curation.terms.screens import notices_of
from curation.terms.seeding import seed_when_due
from lexicon.models import Role

AS_WRITTEN = "It may be inflected, since nothing proves its dictionary form."
TARGETS = OpenApiParameter("target", many=True, description="The languages that are meant. Unless given, all of yours.")


class ShareSerializer(serializers.Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()
    share = serializers.FloatField()
    as_written = serializers.BooleanField(help_text=AS_WRITTEN)


class StandingSerializer(serializers.Serializer):
    state = serializers.ChoiceField([state for state in STATES if state != "all"])
    source = serializers.CharField(required=False, help_text="The term as it was decided.")  # type: ignore[assignment]
    target = serializers.CharField(required=False, help_text="Where one language is meant.")
    translations = serializers.DictField(required=False, child=serializers.CharField(), help_text="By language.")
    untranslated = serializers.BooleanField(required=False)
    decision = serializers.IntegerField(required=False)
    by = serializers.CharField(required=False)
    at = serializers.DateTimeField(required=False)


class ProposalSerializer(serializers.Serializer):
    target = serializers.CharField()
    translations = ShareSerializer(many=True)
    uses = serializers.IntegerField(help_text="Of the term, in this language's memory.")
    sure = serializers.BooleanField()


class TermCandidateSerializer(serializers.Serializer):
    term = serializers.CharField(help_text="Names it in a decision, in this build and in later ones.")
    source = serializers.CharField(help_text="The proposal, in dictionary form.")  # type: ignore[assignment]
    target = serializers.CharField(required=False, help_text="Where one language is meant.")
    as_written = serializers.BooleanField(help_text=AS_WRITTEN)
    frequency = serializers.IntegerField(allow_null=True)
    marks = serializers.ListField(child=serializers.ChoiceField(list(MARKS)))
    translations = ShareSerializer(many=True, required=False, help_text="Where one language is meant.")
    languages = serializers.DictField(source="cells", child=ProposalSerializer())
    forms = serializers.ListField(child=serializers.CharField(), help_text="As the text has it.")
    full_form = serializers.CharField()
    abbreviation = serializers.CharField()
    standing = StandingSerializer()


class DecidedTermSerializer(serializers.Serializer):
    term = serializers.CharField()
    answer = serializers.ChoiceField(["keep", "reject", "skip"])
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField(help_text="Where it has one translation.")
    translations = serializers.DictField(child=serializers.CharField())
    untranslated = serializers.BooleanField()


class TermDecisionSerializer(serializers.ModelSerializer):
    user = serializers.CharField()
    terms = serializers.SerializerMethodField()

    class Meta:
        model = Judgment
        fields = ["id", "user", "created_at", "key", "how", "undoes", "terms"]

    @extend_schema_field(DecidedTermSerializer(many=True))
    def get_terms(self, judgment: Judgment) -> Any:
        return DecidedTermSerializer(described(judgment), many=True).data


class OutcomeSerializer(serializers.Serializer):
    decision = TermDecisionSerializer()
    notices = serializers.ListField(child=serializers.CharField(), help_text="Each term that was not changed, and why.")


def _described(listed: Listed) -> dict[str, Any]:
    row = describe(listed)
    if len(row["cells"]) == 1:
        ((code, cell),), standing = row["cells"].items(), row["standing"]
        row |= cell
        if "translations" in standing:
            standing["target"] = standing["translations"].get(code, "")
    return row


class TermsEndpoint(ProjectEndpoint):
    @cached_property
    def languages(self) -> list[str]:
        """Those that are named, or else all of the caller's."""
        own, named = self.project.languages_of(self.user), self.request.query_params.getlist("target")
        meant = [self.project.pair(code).target for code in named] or own
        if not meant or not set(meant) <= set(own):
            raise PermissionDenied(f"Your languages in this project are: {', '.join(own) or 'none'}.")
        return list(dict.fromkeys(meant))


class Terms(TermsEndpoint):
    @extend_schema(parameters=[TermFilterSerializer, TARGETS], responses=TermCandidateSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The term candidates, as the Terms screen lists them. Each decision ranks the open ones anew."""
        filters = Filters(**self.query(TermFilterSerializer))
        selection = Listing(self.project, self.user, self.languages).select(filters)
        return self.page(selection.shown_as(_described), TermCandidateSerializer)


class DecisionEndpoint(TermsEndpoint):
    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(Conflict(str(error)) if isinstance(error, KeyReused) else error)

    def reply(self, outcome: Outcome) -> Response:
        return Response(OutcomeSerializer({"decision": outcome.judgment, "notices": notices_of(outcome)}).data, 201)


class TermDecisions(DecisionEndpoint):
    @extend_schema(responses=TermDecisionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """On terms and on their translations, oldest first. Reviewers get everyone's; an annotator gets their own."""
        found = decisions(self.project, None if self.role.includes(Role.REVIEWER) else self.user)
        return self.page(found.select_related("user").order_by("pk"), TermDecisionSerializer)

    @extend_schema(
        parameters=[TARGETS], request=NewDecisionSerializer, responses={201: OutcomeSerializer, 409: CONFLICT}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Keep, reject or skip one or more terms. Keeping makes their concepts at once."""
        given = self.body(NewDecisionSerializer)
        choices = completed(self.project, self.languages, choices_in(given, self.languages))
        outcome = decide_terms(self.project, self.user, choices, key=given["key"])
        seed_when_due(self.project)
        return self.reply(outcome)


class UndoTermDecision(DecisionEndpoint):
    @extend_schema(request=None, responses={201: OutcomeSerializer})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Withdraw one of your own decisions, for all its terms."""
        return self.reply(undo_decision(get_object_or_404(decisions(self.project, self.user), pk=id)))
