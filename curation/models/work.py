from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from curation.models.sets import CandidateSet, Item
from lexicon.models import Project, User

SHARE = [MinValueValidator(0), MaxValueValidator(1)]
ABANDONED_AFTER = timedelta(hours=12)
UNANSWERED_FOR = timedelta(minutes=10)


class ReviewPolicy(models.Model):
    """How a project asks its questions and turns the answers into verdicts."""

    class Procedure(models.TextChoices):
        GUIDED = "guided", "Guided review: the likeliest first, and stop when few remain"
        PAPER = "paper", "The paper's procedure: every member that has neighbours"
        ALL = "all", "Judge every member"

    class Rule(models.TextChoices):
        AGREE = "agree", "The required number of people agree"
        MAJORITY = "majority", "The majority decides"
        REVIEWER = "reviewer", "A reviewer decides every item"

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="policy")
    procedure = models.CharField(max_length=10, choices=Procedure, default=Procedure.GUIDED)
    inferred_precision = models.FloatField(default=0.95, validators=SHARE)
    audit_share = models.FloatField(default=0.05, validators=[MinValueValidator(0), MaxValueValidator(0.5)])
    retrain = models.BooleanField(default=True)
    judges_required = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(10)]
    )
    overlap_share = models.FloatField(default=0, validators=SHARE)
    rule = models.CharField(max_length=10, choices=Rule, default=Rule.AGREE)
    blind = models.BooleanField(default=False)
    guidelines = models.TextField(blank=True, help_text="Empty means the default guidelines.")

    def __str__(self) -> str:
        return f"Review policy of {self.project}"

    @staticmethod
    def of(project: Project) -> "ReviewPolicy":
        if not Project.policy.related.get_cached_value(project, None):
            project.policy = ReviewPolicy.as_stored(project)
        return project.policy

    @staticmethod
    def as_stored(project: Project) -> "ReviewPolicy":
        return ReviewPolicy.objects.get_or_create(project=project)[0]


class Assignment(models.Model):
    """One person's work on one set. It holds no answers, so it is deleted when the set goes to someone else."""

    class Stage(models.TextChoices):
        OPENED = "opened", "They only looked at it, which holds no place"
        HANDED = "handed", "Review gave it to them"
        BEGUN = "begun", "They have answered in it"

    candidate_set = models.ForeignKey(CandidateSet, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="assignments")
    stage = models.CharField(max_length=6, choices=Stage, default=Stage.BEGUN)
    split = models.JSONField(default=list, blank=True, help_text="Members to be asked about one by one.")
    go_on = models.BooleanField(default=False, help_text="They chose to go past the stopping rule.")
    question = models.JSONField(default=dict, blank=True, help_text="What was last shown, for the judgment's record.")
    touched_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["candidate_set", "user"], name="one_assignment_of_a_set")]

    def __str__(self) -> str:
        return f"{self.user} on {self.candidate_set}"


class SetAside(models.Model):
    """While this row stands, a person's judgments stay on record but count toward no verdict."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="set_aside")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="set_aside_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Referral(models.Model):
    """An item whose answers leave something open. Derived: `settle` writes it."""

    class Reason(models.TextChoices):
        CONFLICT = "conflict", "Conflicts"
        UNSURE = "unsure", "Unsure"
        LABELS = "labels", "Labels differ"
        STUDY = "study", "Undecided in a study"
        CONFIRM = "confirm", "To confirm"
        SHORT = "short", "Short of judges"

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="referral")
    project = models.ForeignKey(Project, models.CASCADE, related_name="referrals", db_index=False)
    reason = models.CharField(max_length=8, choices=Reason)

    class Meta:
        indexes = [models.Index(fields=["project", "reason", "item"])]

    def __str__(self) -> str:
        return f"{self.item}: {self.reason}"
