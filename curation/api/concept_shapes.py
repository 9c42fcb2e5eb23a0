"""What the term base's endpoints take and give."""

from typing import Any

from rest_framework import serializers

from lexicon.formats.records import GENDERS, ORIGINS, PARTS_OF_SPEECH, STATUSES, TERM_TYPES
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import Origin
from lexicon.termbase.search import VIEWS

SIDES = ("source", "target")
LONGEST_TEXT = 100_000
MOST_TERM_EDITS = 100


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, **options)


def _one_of(choices: tuple[str, ...]) -> serializers.CharField:
    return _text(help_text=f"One of {', '.join(choices)}, or empty.")


class Strict(serializers.Serializer):
    """An edit with a misspelt field must not seem to succeed."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError({name[:40]: ["There is no such field."] for name in unknown[:10]})
        return super().to_internal_value(data)


class ExtraPartSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.CharField()
    target = serializers.CharField()


class ExtraSerializer(ExtraPartSerializer):
    parts = ExtraPartSerializer(many=True)


class TermDetails(serializers.Serializer):
    term_type = _one_of(TERM_TYPES)
    part_of_speech = _one_of(PARTS_OF_SPEECH)
    gender = _one_of(GENDERS)
    usage_note = _text()
    reference = _text(help_text="Its source.")
    example = _text()
    case_sensitive = serializers.BooleanField(required=False)
    do_not_translate = serializers.BooleanField(required=False)
    no_machine_translation = serializers.BooleanField(required=False, help_text="Keep it out of the DeepL export.")


class TermSerializer(TermDetails):
    text = serializers.CharField()
    status = serializers.ChoiceField(STATUSES)
    proposed = serializers.BooleanField(help_text="It is not approved yet.")
    inflections = serializers.ListField(child=serializers.CharField())
    extras = ExtraSerializer(many=True)


class PairSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    origin = serializers.ChoiceField(ORIGINS)
    frequency = serializers.IntegerField(allow_null=True)
    labels = serializers.ListField(child=serializers.CharField())


class OtherLanguageSerializer(serializers.Serializer):
    code = serializers.CharField()
    terms = TermSerializer(many=True)
    definition = serializers.CharField()
    extras = ExtraSerializer(many=True)


class ConceptFields(serializers.Serializer):
    definition = _text()
    subject = _text()
    part_of_speech = _one_of(PARTS_OF_SPEECH)
    note = _text()
    example = _text()
    source_definition = _text()
    target_definition = _text()


class ConceptSerializer(ConceptFields):
    id = serializers.CharField()
    revision = serializers.IntegerField()
    source_language = serializers.CharField()
    target_language = serializers.CharField(help_text="The one in `?target=`, or else the project's first.")
    source_terms = TermSerializer(many=True)
    target_terms = TermSerializer(many=True)
    pairs = PairSerializer(many=True)
    other_languages = OtherLanguageSerializer(many=True)
    extras = ExtraSerializer(many=True, help_text="Imported fields that Termloom only carries.")
    source_extras = ExtraSerializer(many=True)
    target_extras = ExtraSerializer(many=True)


class TermEditSerializer(Strict, TermDetails):
    side = serializers.ChoiceField(SIDES, required=False, help_text="Give this or `language`.")
    language = serializers.CharField(required=False, help_text="A language's code.")
    text = serializers.CharField(help_text="Added if the concept lacks it.")
    status = serializers.ChoiceField(STATUSES, required=False)
    spelling = serializers.CharField(required=False, help_text="Corrects the term to this.")
    remove = serializers.BooleanField(required=False)


class NewConceptSerializer(Strict, ConceptFields):
    source = _text()  # type: ignore[assignment]
    target = _text()
    terms = TermEditSerializer(many=True, required=False, max_length=MOST_TERM_EDITS)  # type: ignore[call-arg]


class ConceptEditSerializer(Strict, ConceptFields):
    revision = serializers.IntegerField(required=False, help_text="The one that you read.")
    terms = TermEditSerializer(many=True, required=False, max_length=MOST_TERM_EDITS)  # type: ignore[call-arg]
    merge = serializers.CharField(required=False, help_text="The id of a concept to merge into this one.")
    restore = serializers.BooleanField(required=False, help_text="Bring it back after deletion.")


class ConceptChoice(serializers.Serializer):
    proposed = serializers.BooleanField(default=False, help_text="Include the terms that are not approved yet.")


class ConceptFilter(ConceptChoice):
    q = serializers.CharField(required=False, source="text", help_text="A term or part of one, or a concept's id.")
    exact = serializers.BooleanField(default=False, help_text="Match whole terms only.")
    side = serializers.ChoiceField(SIDES, required=False)
    language = serializers.CharField(required=False, help_text="Search only this language's terms.")
    lacking = serializers.CharField(required=False, help_text="Only those with no term to use in this language.")
    status = serializers.ChoiceField(STATUSES, required=False)
    origin = serializers.ChoiceField(Origin.values, required=False)
    subject = serializers.CharField(required=False)
    only = serializers.ChoiceField([name for name in VIEWS if name != "deleted"], required=False)


class TextSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=LONGEST_TEXT, trim_whitespace=False, allow_blank=True)
    side = serializers.ChoiceField(SIDES, default="source", help_text="The language of the text.")


class OccurrenceSerializer(serializers.Serializer):
    concept = serializers.CharField()
    term = serializers.CharField(help_text="As the concept lists it.")
    status = serializers.ChoiceField(STATUSES)
    text = serializers.CharField(help_text="As it stands in the text.")
    start = serializers.IntegerField(help_text="In code points, from 0.")
    end = serializers.IntegerField(help_text="Just past its last character.")
    nested = serializers.BooleanField(help_text="Whether it lies within another term.")


class FoundSerializer(serializers.Serializer):
    occurrences = OccurrenceSerializer(many=True)
    concepts = ConceptSerializer(many=True)


class ExportOptions(serializers.Serializer):
    format = serializers.ChoiceField(
        list(FORMATS),
        default="csv",
        help_text=" ".join(f"{name}: {each.caution}" for name, each in FORMATS.items() if each.caution),
    )
    inferred = serializers.BooleanField(default=False, help_text="Add the members that nobody has confirmed.")
    source = serializers.CharField(required=False, help_text="Any language of the term base.")  # type: ignore[assignment]
    target = serializers.CharField(required=False, help_text="Another. Without the two, a multilingual format has all.")
    proposed = serializers.BooleanField(default=False, help_text="Add the terms that are not approved yet.")
    plain = serializers.BooleanField(default=False, help_text="Leave out Termloom's own notes and columns.")
    reverse = serializers.BooleanField(default=False, help_text="From the target language to the source.")
    origin = serializers.ListField(child=serializers.ChoiceField(ORIGINS), required=False, source="origins")
    status = serializers.ListField(child=serializers.ChoiceField(STATUSES), required=False, source="statuses")
    snapshot = serializers.CharField(required=False, help_text="A snapshot's name.")
    together_with = serializers.ListField(
        child=serializers.SlugField(), required=False, help_text="Other projects, joined as tbx2, tbx3 or xlsx."
    )
