from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import TARGET
from curation.api.sets import ItemSerializer, SetEndpoint, SetSerializer
from curation.judgments.replies import REPLIES, Reply
from curation.judgments.rulings import Overtaken
from curation.judgments.undoing import undo
from curation.models import Answer, Assignment, JudgedItem, Judgment
from curation.synonyms.answers import add_synonym, answer_question
from curation.synonyms.handing_out import Turn, assignment_for, next_turn, take_turn
from curation.synonyms.questions import Question

CONFLICT = OpenApiResponse(description="The key was used for another answer, or a colleague has ruled since.")


class QuestionSerializer(serializers.Serializer):
    set = SetSerializer()
    items = ItemSerializer(many=True, help_text="Variants of one pair: one answer stands for them all.")
    why = serializers.ChoiceField(Judgment.Why.values)
    probability = serializers.FloatField(allow_null=True, help_text="Null in blind mode and for audits.")
    reason = serializers.CharField()


class NextSerializer(serializers.Serializer):
    question = QuestionSerializer(allow_null=True, help_text="Null when nothing is left to ask.")


class NextFilter(serializers.Serializer):
    set = serializers.IntegerField(required=False, help_text="Stay within this set.")


class AnswerSerializer(serializers.Serializer):
    items = serializers.ListField(child=serializers.IntegerField(), min_length=1, max_length=500)
    answer = serializers.ChoiceField([str(reply) for reply in REPLIES])
    key = serializers.CharField(required=False, help_text="Any unique text. The same key sent twice counts once.")
    comment = serializers.CharField(required=False, allow_blank=True)
    source = serializers.CharField(required=False, help_text="With corrected, the pair as it should be.")  # type: ignore[assignment]
    target = serializers.CharField(required=False)


class SynonymSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    key = serializers.CharField(required=False)


class JudgedItemSerializer(serializers.ModelSerializer):
    class Meta:
        model = JudgedItem
        fields = ["item", "answer"]


class JudgmentSerializer(serializers.ModelSerializer):
    set = serializers.IntegerField(source="candidate_set_id", allow_null=True)
    rows = JudgedItemSerializer(many=True)

    class Meta:
        model = Judgment
        fields = ["id", "set", "answer", "label", "comment", "rows", "undoes", "how", "why", "key", "created_at"]


class JudgmentFilter(serializers.Serializer):
    set = serializers.IntegerField(required=False, source="candidate_set")
    answer = serializers.ChoiceField(Answer.values, required=False)


def _described(turn: Turn, question: Question) -> dict[str, Any]:
    candidate_set, shows_hints = turn.assignment.candidate_set, question.shows_hints
    items = candidate_set.members.with_terms().in_bulk(question.items)
    return {
        "set": candidate_set,
        "items": [items[pk] for pk in question.items],
        "why": Judgment.Why.GUIDED if question.blind else question.why,
        "probability": question.scores[0] if shows_hints else None,
        "reason": turn.standing.reason(question.items[0]) if shows_hints else "",
    }


class Conflict(APIException):
    status_code = 409


def _created(reply: Reply, judgment: Judgment) -> Response:
    if judgment.is_repeat and not reply.is_recorded_in(judgment):
        raise Conflict(f"That key was used for judgment {judgment.pk}, which says something else. Send a new key.")
    return Response(JudgmentSerializer(judgment).data, 201)


class JudgingEndpoint(SetEndpoint):
    def assignment(self, set_id: int) -> Assignment:
        return assignment_for(self.candidate_set(set_id).for_judging(), self.user)

    def own_judgments(self) -> QuerySet[Judgment]:
        return self.project.judgments.filter(user=self.user, subject=Judgment.Subject.PAIRS)

    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(Conflict(str(error)) if isinstance(error, Overtaken) else error)


class NextQuestion(JudgingEndpoint):
    @extend_schema(parameters=[NextFilter, TARGET], responses=NextSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """What the Review screen would ask you now."""
        set_id = self.query(NextFilter).get("set")
        turn = next_turn(self.pair, self.user) if set_id is None else take_turn(self.project, self.assignment(set_id))
        question = _described(turn, turn.question) if turn and turn.question else None
        return Response(NextSerializer({"question": question}).data)


class Answers(JudgingEndpoint):
    @extend_schema(request=AnswerSerializer, responses={201: JudgmentSerializer, 409: CONFLICT})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Judge members of the set. A later answer on a member supersedes your earlier one."""
        assignment, reply = self.assignment(id), Reply(**self.body(AnswerSerializer))
        return _created(reply, answer_question(self.project, assignment, reply))


class Synonyms(JudgingEndpoint):
    @extend_schema(request=SynonymSerializer, responses={201: JudgmentSerializer, 409: CONFLICT})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Add a pair that the walk missed, with your yes."""
        assignment, given = self.assignment(id), self.body(SynonymSerializer)
        return _created(Reply([], Answer.YES, **given), add_synonym(self.project, assignment, **given))


class Judgments(JudgingEndpoint):
    @extend_schema(parameters=[JudgmentFilter], responses=JudgmentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Your own judgments, newest first."""
        own = self.own_judgments().filter(**self.query(JudgmentFilter))
        return self.page(own.prefetch_related("rows").order_by("-pk"), JudgmentSerializer)


class UndoJudgment(JudgingEndpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Withdraw one of your judgments. The record keeps both."""
        undo(get_object_or_404(self.own_judgments(), pk=id))
        return Response(status=204)
