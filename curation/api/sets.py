from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import TARGET, ProjectEndpoint
from curation.models import CandidateSet, Item
from curation.synonyms.overview import STATES, member_rows
from curation.synonyms.seeds import discard_set, find_sets, keep_set, start_set, start_set_from_pair
from lexicon.models import Role
from mlcore.errors import InputError


class ItemSerializer(serializers.ModelSerializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()

    class Meta:
        model = Item
        fields = ["id", "source", "target", "frequency", "step"]


class SetSerializer(serializers.ModelSerializer):
    seed = ItemSerializer()

    class Meta:
        model = CandidateSet
        fields = ["id", "state", "origin", "seed", "merged_into"]


class CommentSerializer(serializers.Serializer):
    by = serializers.CharField(source="user")
    text = serializers.CharField(source="comment")


class MemberSerializer(serializers.Serializer):
    item = ItemSerializer()
    state = serializers.ChoiceField(STATES)
    probability = serializers.FloatField(allow_null=True)
    reason = serializers.CharField()
    via = ItemSerializer(allow_null=True, help_text="The confirmed member that brought an inferred one in.")
    rejected_as = serializers.CharField(
        source="remark.label", allow_null=True, help_text="corrected, deprecated or other-concept; null for a plain no."
    )
    comments = CommentSerializer(many=True)


class SetFilter(serializers.Serializer):
    state = serializers.ChoiceField(CandidateSet.State.values, required=False)
    q = serializers.CharField(required=False, help_text="Part of the seed, in either language.")


class MemberFilter(serializers.Serializer):
    state = serializers.ChoiceField(STATES, required=False)


class NewSetSerializer(serializers.Serializer):
    term = serializers.CharField(required=False, help_text="In either language; its best translation makes the seed.")
    source = serializers.CharField(required=False, help_text="With target, the seed itself.")  # type: ignore[assignment]
    target = serializers.CharField(required=False)


class KeepSerializer(serializers.Serializer):
    seed = serializers.IntegerField(required=False, help_text="Another member to stand for the concept.")


class SetEndpoint(ProjectEndpoint):
    def candidate_set(self, set_id: int) -> CandidateSet:
        return get_object_or_404(self.project.sets.with_seed(), pk=set_id)

    def set_to_decide(self, set_id: int) -> CandidateSet:
        """Any member decides on a proposal; only a reviewer changes a decision."""
        candidate_set = self.candidate_set(set_id)
        if candidate_set.state != CandidateSet.State.PROPOSED:
            self.require(Role.REVIEWER)
        return candidate_set


class Sets(SetEndpoint):
    @extend_schema(parameters=[SetFilter, TARGET], responses=SetSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Most useful first."""
        wanted = self.query(SetFilter)
        return self.page(find_sets(self.pair, wanted.get("state", ""), wanted.get("q", "")), SetSerializer)

    @extend_schema(parameters=[TARGET], request=NewSetSerializer, responses={201: SetSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start a set, ready for review, from a term or from a pair."""
        given = self.body(NewSetSerializer)
        if set(given) not in ({"term"}, {"source", "target"}):
            raise InputError("Give either term, or both source and target.")
        started = (start_set if "term" in given else start_set_from_pair)(self.pair, self.user, **given)
        return Response(SetSerializer(started).data, 201)


class OneSet(SetEndpoint):
    @extend_schema(responses=SetSerializer)
    def get(self, request: Request, slug: str, id: int) -> Response:
        return Response(SetSerializer(self.candidate_set(id)).data)


class Members(SetEndpoint):
    @extend_schema(parameters=[MemberFilter], responses=MemberSerializer(many=True))
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Reviewers get the verdicts; an annotator gets what follows from their own answers."""
        rows = member_rows(self.project, self.candidate_set(id), self.user, self.role)
        state = self.query(MemberFilter).get("state")
        return self.page([row for row in rows if state in (None, row.state)], MemberSerializer)


class KeepSet(SetEndpoint):
    @extend_schema(request=KeepSerializer, responses=SetSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Put a proposed set up for review."""
        candidate_set = self.set_to_decide(id)
        seed = get_object_or_404(candidate_set.members, pk=self.body(KeepSerializer).get("seed", candidate_set.seed_id))
        keep_set(self.project, candidate_set, self.user, seed)
        return Response(SetSerializer(candidate_set).data)


class DiscardSet(SetEndpoint):
    @extend_schema(request=None, responses=SetSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        candidate_set = self.set_to_decide(id)
        discard_set(self.project, candidate_set, self.user)
        return Response(SetSerializer(candidate_set).data)
