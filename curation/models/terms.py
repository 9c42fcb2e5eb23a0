from django.db import models
from django.utils import timezone

from curation.models.judgments import MAX_KEY_LENGTH, AppendOnly, new_key
from curation.models.sets import CandidateSet
from lexicon.models import Concept, Project, User
from lexicon.models.terms import MAX_TERM_LENGTH


class TermAnswer(models.TextChoices):
    KEEP = "keep"
    REJECT = "reject"
    SKIP = "skip"


class TermItem(models.Model):
    """A term candidate that someone has decided on. Any build finds its entry again by `text`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="term_items", db_index=False)
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    key = models.TextField(help_text="Derived: the same for the term's inflections and spellings.")
    standing = models.ForeignKey(
        "DecidedTerm", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Derived by `settle`."
    )
    concept = models.ForeignKey(Concept, models.SET_NULL, null=True, blank=True, related_name="+")
    candidate_set = models.ForeignKey(
        CandidateSet, models.SET_NULL, null=True, blank=True, related_name="+", help_text="The set that it seeded."
    )
    examined_in = models.PositiveBigIntegerField(default=0, help_text="The build last searched for its synonyms.")

    class Meta:
        indexes = [models.Index(fields=["project", "key"])]

    def __str__(self) -> str:
        return self.text

    @property
    def publisher(self) -> str:
        """What the term base knows its pair by."""
        return f"term:{self.pk}"


class TermDecision(AppendOnly):
    """What one key, request or file decided, with a row for each term. An undo is another decision, with no rows."""

    class How(models.TextChoices):
        SINGLE = "single"
        BULK = "bulk"
        IMPORT = "import"

    project = models.ForeignKey(Project, models.PROTECT, related_name="term_decisions", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    key = models.CharField(max_length=MAX_KEY_LENGTH, default=new_key, help_text="The same key sent twice counts once.")
    digest = models.CharField(max_length=32, blank=True, help_text="Of what was sent, to tell a retry from a reuse.")
    how = models.CharField(max_length=6, choices=How, default=How.SINGLE)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="undone_by")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user", "key"], name="a_term_decision_counts_once")]

    def __str__(self) -> str:
        return f"Decision {self.pk} on terms"


class DecidedTerm(AppendOnly):
    decision = models.ForeignKey(TermDecision, models.PROTECT, related_name="rows")
    item = models.ForeignKey(TermItem, models.PROTECT, related_name="rows")
    answer = models.CharField(max_length=6, choices=TermAnswer)
    source = models.CharField(max_length=MAX_TERM_LENGTH, help_text="The pair as the person left it.")
    target = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)
    untranslated = models.BooleanField(default=False, help_text="It is not to be translated.")
    frequency = models.PositiveIntegerField(null=True, blank=True)
    source_example = models.TextField(blank=True)
    target_example = models.TextField(blank=True)
    overrules = models.BooleanField(default=False, help_text="A reviewer changed a colleague's decision.")

    def __str__(self) -> str:
        return f"{self.answer} {self.source} / {self.target}"


class StopTerm(models.Model):
    """A source term that is never offered. A * in it stands for any characters."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="stop_terms", db_index=False)
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    added_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="stopped_once")]

    def __str__(self) -> str:
        return self.text
