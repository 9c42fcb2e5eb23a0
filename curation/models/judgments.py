import uuid
from datetime import datetime
from typing import Any, NoReturn, Self

from django.db import models
from django.utils import timezone

from curation.models.sets import CandidateSet, Item
from lexicon.models import Project, User
from lexicon.models.terms import MAX_TERM_LENGTH

MAX_COMMENT_LENGTH = 2000
MAX_KEY_LENGTH = 64


class Answer(models.TextChoices):
    """For a word pair these are valid, invalid and a pass. For a term they are keep, reject and skip."""

    YES = "yes"
    NO = "no"
    UNSURE = "unsure"
    UNDO = "undo"


def new_key() -> str:
    return uuid.uuid4().hex


def _refuse_change() -> NoReturn:
    raise TypeError("Judgments are never updated or deleted: record a new one instead.")


class AppendOnlyQuerySet(models.QuerySet):
    def update(self, **values: Any) -> NoReturn:
        _refuse_change()

    def delete(self) -> NoReturn:
        _refuse_change()


class AppendOnly(models.Model):
    objects: "models.Manager[Self]" = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            _refuse_change()
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse_change()


class Judgment(AppendOnly):
    """One answer by one person, with a row for each pair that it covered, or for each term and translation."""

    class Subject(models.TextChoices):
        PAIRS = "pairs", "members of a set, or a word pair"
        TERMS = "terms"
        TRANSLATIONS = "translations"

    class How(models.TextChoices):
        SINGLE = "single"
        GROUP = "group"
        BULK = "bulk"
        IMPORT = "import"
        STUDY = "study"

    class Why(models.TextChoices):
        GUIDED = "guided"
        CHOSEN = "chosen"
        SAMPLED = "sampled"

    class Label(models.TextChoices):
        CORRECTED = "corrected", "right concept, term corrected"
        DEPRECATED = "deprecated", "mistranslation"
        OTHER_CONCEPT = "other-concept", "another concept"
        VALID = "V", "plain dictionary pair"
        PART_OF_SPEECH = "P", "part of speech changes"
        INCOMPLETE = "I", "part of a longer expression"

    project = models.ForeignKey(Project, models.PROTECT, related_name="judgments", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="judgments", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    key = models.CharField(max_length=MAX_KEY_LENGTH, default=new_key, help_text="The same key sent twice counts once.")
    subject = models.CharField(max_length=12, choices=Subject, default=Subject.PAIRS)
    candidate_set = models.ForeignKey(CandidateSet, models.PROTECT, null=True, blank=True, related_name="judgments")
    seed = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="seed_of_judgments")
    answer = models.CharField(max_length=6, choices=Answer)
    label = models.CharField(max_length=15, choices=Label, blank=True)
    specific = models.BooleanField(default=False)
    general = models.BooleanField(default=False)
    corrected_source = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)
    corrected_target = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)
    comment = models.CharField(max_length=MAX_COMMENT_LENGTH, blank=True)
    is_ruling = models.BooleanField(default=False, help_text="A reviewer's decision, which settles the item.")
    undoes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="undone_by")
    how = models.CharField(max_length=6, choices=How, default=How.SINGLE)
    why = models.CharField(max_length=7, choices=Why, default=Why.CHOSEN)
    sampling_probability = models.FloatField(null=True, blank=True)
    blind = models.BooleanField(default=False)
    with_context = models.BooleanField(default=False)
    model = models.CharField(max_length=40, blank=True, help_text="The classifier whose scores were current.")

    # These two are not stored.
    seen: datetime | None = None
    """When the page that it was given on was drawn."""
    is_repeat = False
    """It was found by its key, in place of a new one."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project", "key"], name="a_double_submit_counts_once")]
        indexes = [models.Index(fields=["project", "user", "-id"]), models.Index(fields=["project", "id"])]

    def __str__(self) -> str:
        return f"{self.user}: {self.answer}"


class JudgedItem(AppendOnly):
    judgment = models.ForeignKey(Judgment, models.PROTECT, related_name="rows")
    item = models.ForeignKey(Item, models.PROTECT, related_name="rows")
    # A correction says no to the pair shown and yes to the corrected one, so each row has its own answer.
    answer = models.CharField(max_length=6, choices=Answer)
    score = models.FloatField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.item}: {self.answer}"


class CurrentAnswer(models.Model):
    """A person's standing answer on an item. Derived: `settle` writes it from the judgments."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="answers", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="answers", db_index=False)
    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="standing")
    answer = models.CharField(max_length=6, choices=Answer)
    conflicting = models.BooleanField(default=False, help_text="They answered both ways in sets since merged.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_standing_answer")]
        indexes = [models.Index(fields=["user", "answer", "-judgment"])]

    def __str__(self) -> str:
        return f"{self.user} on {self.item}: {self.answer}"
