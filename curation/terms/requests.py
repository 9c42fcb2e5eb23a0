"""Reading filters and choices, as the screens and the API send them."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from curation.models.judgments import MAX_KEY_LENGTH
from curation.terms.choices import Choice
from curation.terms.evidence import LONGEST_EXAMPLE
from curation.terms.listing import MARKS, ORDERS, STATES
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.errors import InputError

MOST_AT_ONCE = 1000


def text_field(help_text: str | None = None, *, required: bool = False) -> serializers.CharField:
    return serializers.CharField(
        required=required, allow_blank=not required, max_length=MAX_TERM_LENGTH, help_text=help_text
    )


def key_field() -> serializers.CharField:
    return serializers.CharField(
        default="", max_length=MAX_KEY_LENGTH, help_text="The same key sent twice counts once."
    )


def seen_field() -> serializers.IntegerField:
    help_text = "The colleague's `decision` that a reviewer means to overrule."
    return serializers.IntegerField(required=False, allow_null=True, help_text=help_text)


def _count() -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=0, max_value=2**31 - 1)


def _sentence(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_EXAMPLE, help_text=help_text)


class NarrowingSerializer(serializers.Serializer):
    q = text_field("Part of the term or of a translation.")
    sort = serializers.ChoiceField(list(filter(None, ORDERS)), required=False, help_text="Best first, unless given.")
    min_frequency = _count()
    max_frequency = _count()
    min_words = _count()
    max_words = _count()
    mark = serializers.ChoiceField(list(MARKS), required=False)
    file = serializers.CharField(required=False, trim_whitespace=False, help_text="The name of a file that has it.")
    hide_contained = serializers.BooleanField(required=False, help_text="Leave out what a kept longer term contains.")


class TermFilterSerializer(NarrowingSerializer):
    state = serializers.ChoiceField(list(STATES), required=False, help_text="Open, unless given.")
    new = serializers.BooleanField(required=False, help_text="Only what the latest data brought.")
    fixed_order = serializers.BooleanField(required=False, help_text="Learn nothing from the decisions.")


class ChoiceSerializer(serializers.Serializer):
    term = text_field("The candidate's `term`, or any inflection of it.", required=True)
    source = text_field("A correction. Otherwise the proposal is kept.")  # type: ignore[assignment]
    target = text_field("Another translation, where one language is meant. Otherwise the proposal is kept.")
    translations = serializers.DictField(
        child=text_field(), required=False, help_text="By language, instead of `target`. Empty keeps the term alone."
    )
    untranslated = serializers.BooleanField(required=False, help_text="It is not to be translated.")
    selected = serializers.ListField(
        child=serializers.CharField(max_length=35),
        required=False,
        max_length=61,
        help_text="Which of `source`, `target` and the languages are given as a sentence has them, and so are to be "
        "put into dictionary form.",
    )
    example = _sentence("A sentence with the term. Otherwise the memory gives one.")
    definition = _sentence("Its definition, in the source language.")
    seen = seen_field()


class NewDecisionSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(["keep", "reject", "skip"])
    terms = serializers.ListField(child=ChoiceSerializer(), min_length=1, max_length=MOST_AT_ONCE)
    key = key_field()


def _choice(given: dict[str, Any], answer: str, languages: Sequence[str]) -> Choice:
    given = dict(given)
    if target := given.pop("target", ""):
        if len(languages) != 1:
            raise InputError(f"Give `translations` by language, or name one as the target: {', '.join(languages)}.")
        given["translations"] = {languages[0]: target}
    selected = [languages[0] if side == "target" and languages else side for side in given.pop("selected", ())]
    return Choice(**given, answer=answer, selected=selected)


def choices_in(decision: dict[str, Any], languages: Sequence[str]) -> list[Choice]:
    return [_choice(each, decision["answer"], languages) for each in decision["terms"]]
