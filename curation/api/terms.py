from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import ProjectEndpoint
from curation.api.judging import CONFLICT, Conflict
from curation.models import DecidedTerm, TermDecision
from curation.terms.deciding import KeyReused, Outcome, decide_terms, undo_term_decision
from curation.terms.listing import MARKS, STATES, Filters, Listed, Listing
from curation.terms.presenting import describe
from curation.terms.requests import NewDecisionSerializer, TermFilterSerializer, choices_in
from curation.terms.seeding import seed_when_due
from lexicon.models import Role


class ShareSerializer(serializers.Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()
    share = serializers.FloatField()


class StandingSerializer(serializers.Serializer):
    state = serializers.ChoiceField([state for state in STATES if state != "all"])
    source = serializers.CharField(required=False, help_text="The pair as it was decided.")  # type: ignore[assignment]
    target = serializers.CharField(required=False)
    untranslated = serializers.BooleanField(required=False)
    decision = serializers.IntegerField(required=False)
    by = serializers.CharField(required=False)
    at = serializers.DateTimeField(required=False)


class TermCandidateSerializer(serializers.Serializer):
    term = serializers.CharField(help_text="Names it in a decision, in this build and in later ones.")
    source = serializers.CharField(help_text="The proposal, in dictionary form.")  # type: ignore[assignment]
    target = serializers.CharField()
    frequency = serializers.IntegerField(allow_null=True)
    marks = serializers.ListField(child=serializers.ChoiceField(list(MARKS)))
    translations = ShareSerializer(many=True)
    forms = serializers.ListField(child=serializers.CharField(), help_text="As the text has it.")
    full_form = serializers.CharField()
    abbreviation = serializers.CharField()
    standing = StandingSerializer()

    def to_representation(self, instance: Listed) -> dict[str, Any]:
        return super().to_representation(describe(instance))


class DecidedTermSerializer(serializers.ModelSerializer):
    term = serializers.CharField(source="item")

    class Meta:
        model = DecidedTerm
        fields = ["term", "answer", "source", "target", "untranslated"]


class TermDecisionSerializer(serializers.ModelSerializer):
    user = serializers.CharField()
    terms = DecidedTermSerializer(source="rows", many=True)

    class Meta:
        model = TermDecision
        fields = ["id", "user", "created_at", "key", "how", "undoes", "terms"]


class OutcomeSerializer(serializers.Serializer):
    decision = TermDecisionSerializer()
    notices = serializers.ListField(child=serializers.CharField(), help_text="Each term that was not changed, and why.")


class Terms(ProjectEndpoint):
    @extend_schema(parameters=[TermFilterSerializer], responses=TermCandidateSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The term candidates, as the Terms screen lists them. Each decision ranks the open ones anew."""
        filters = Filters(**self.query(TermFilterSerializer))
        return self.page(Listing(self.project).select(filters), TermCandidateSerializer)


class DecisionEndpoint(ProjectEndpoint):
    def decisions(self) -> QuerySet[TermDecision]:
        return self.project.term_decisions.select_related("user").prefetch_related("rows__item").order_by("pk")

    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(Conflict(str(error)) if isinstance(error, KeyReused) else error)

    def reply(self, outcome: Outcome) -> Response:
        stored = outcome._replace(decision=self.decisions().get(pk=outcome.decision.pk))
        return Response(OutcomeSerializer(stored).data, 201)


class TermDecisions(DecisionEndpoint):
    @extend_schema(responses=TermDecisionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Oldest first. Reviewers get everyone's; an annotator gets their own."""
        own = {} if self.role.includes(Role.REVIEWER) else {"user": self.user}
        return self.page(self.decisions().filter(**own), TermDecisionSerializer)

    @extend_schema(request=NewDecisionSerializer, responses={201: OutcomeSerializer, 409: CONFLICT})
    def post(self, request: Request, slug: str) -> Response:
        """Keep, reject or skip one or more terms. Keeping makes their concepts at once."""
        given = self.body(NewDecisionSerializer)
        outcome = decide_terms(self.project, self.user, choices_in(given), key=given.get("key", ""))
        seed_when_due(self.project)
        return self.reply(outcome)


class UndoTermDecision(DecisionEndpoint):
    @extend_schema(request=None, responses={201: OutcomeSerializer})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Withdraw one of your own decisions, for all its terms."""
        return self.reply(undo_term_decision(get_object_or_404(self.project.term_decisions, user=self.user, pk=id)))
