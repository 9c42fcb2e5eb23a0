"""Reading filters and choices, as the screen and the API send them."""

from typing import Any

from rest_framework import serializers

from curation.models import TermAnswer
from curation.models.judgments import MAX_KEY_LENGTH
from curation.terms.choices import Choice
from curation.terms.listing import MARKS, ORDERS, STATES
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.phrases.graph import SIDES

MOST_AT_ONCE = 1000


def _text(help_text: str | None = None, *, required: bool = False) -> serializers.CharField:
    return serializers.CharField(
        required=required, allow_blank=not required, max_length=MAX_TERM_LENGTH, help_text=help_text
    )


def _count() -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=0, max_value=2**31 - 1)


class TermFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(list(STATES), required=False, help_text="Open, unless given.")
    q = _text("Part of the term or of a translation.")
    sort = serializers.ChoiceField(list(filter(None, ORDERS)), required=False, help_text="Best first, unless given.")
    min_frequency = _count()
    max_frequency = _count()
    min_words = _count()
    max_words = _count()
    mark = serializers.ChoiceField(list(MARKS), required=False)
    file = serializers.CharField(required=False, trim_whitespace=False, help_text="The name of a file that has it.")
    hide_contained = serializers.BooleanField(required=False, help_text="Leave out what a kept longer term contains.")


class ChoiceSerializer(serializers.Serializer):
    term = _text("The candidate's `term`, or any inflection of it.", required=True)
    source = _text("A correction. Otherwise the proposal is kept.")  # type: ignore[assignment]
    target = _text("Another translation. Otherwise the proposal is kept.")
    untranslated = serializers.BooleanField(required=False, help_text="It is not to be translated.")
    selected = serializers.ListField(
        child=serializers.ChoiceField(SIDES),
        required=False,
        max_length=2,
        help_text="The sides that are given as a sentence has them, to be put into dictionary form.",
    )
    seen = serializers.IntegerField(
        required=False, allow_null=True, help_text="The colleague's `decision` that a reviewer means to overrule."
    )


class NewDecisionSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(TermAnswer.values)
    terms = serializers.ListField(child=ChoiceSerializer(), min_length=1, max_length=MOST_AT_ONCE)
    key = serializers.CharField(
        required=False, max_length=MAX_KEY_LENGTH, help_text="The same key sent twice counts once."
    )


def choices_in(decision: dict[str, Any]) -> list[Choice]:
    return [
        Choice(**{**each, "answer": decision["answer"], "selected": tuple(each.get("selected", ()))})
        for each in decision["terms"]
    ]
