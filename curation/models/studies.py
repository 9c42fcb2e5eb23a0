from django.db import models
from django.utils import timezone

from curation.models.judgments import Judgment
from curation.models.sets import Item
from lexicon.models import LanguagePair, Project, User


class Study(models.Model):
    """Random samples from one or more populations, judged blind as one list."""

    class Context(models.TextChoices):
        WITH = "with", "With concordances"
        WITHOUT = "without", "Without concordances"
        HALF = "half", "Half of each person's items with concordances, half without"
        TWICE = "twice", "Each item without concordances, then again with them"

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=100)
    seed = models.PositiveIntegerField()
    context = models.CharField(max_length=7, choices=Context, default=Context.WITH)
    judges = models.PositiveSmallIntegerField(null=True, blank=True, help_text="For each item. Empty means everyone.")
    model = models.CharField(max_length=40, help_text="The classifier that was current at the draw.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="study_names_are_unique")]

    def __str__(self) -> str:
        return self.name


class Population(models.Model):
    """What one of a study's samples was drawn from."""

    class Kind(models.TextChoices):
        WORD_PAIRS = "word-pairs"
        INFERRED = "inferred"
        UNASKED = "unasked"

    study = models.ForeignKey(Study, models.CASCADE, related_name="populations")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=300)
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.title


class Draw(models.Model):
    """An item on a study's list. One that was drawn for several populations is asked once."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="draws", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="draws")
    position = models.PositiveIntegerField()
    populations = models.ManyToManyField(Population, related_name="draws")
    probability = models.FloatField(help_text="The chance that it had of being on the list.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "position"], name="one_draw_at_a_position")]

    def __str__(self) -> str:
        return f"{self.item} in {self.study}"


class StudyAnswer(models.Model):
    judgment = models.OneToOneField(Judgment, models.PROTECT, primary_key=True, related_name="study_answer")
    draw = models.ForeignKey(Draw, models.PROTECT, related_name="answers")

    def __str__(self) -> str:
        return f"{self.judgment} on {self.draw}"
