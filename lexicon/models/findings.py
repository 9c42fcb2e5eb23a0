"""What people said of the check's findings. Each is tied to a fingerprint of terms and text, and not to a report."""

from django.db import models
from django.utils import timezone

from lexicon.models.projects import LanguagePair, User


class AboutFinding(models.Model):
    fingerprint = models.CharField(max_length=16)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.fingerprint


class Dismissal(AboutFinding):
    """A finding, a group of them or all those of one term, that no later report is to show."""

    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="dismissals", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "fingerprint"], name="a_finding_is_dismissed_once")]


class Replacement(AboutFinding):
    """How a finding's translation is to be mended, in any checked file that has the finding."""

    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="replacements", db_index=False)
    edits = models.JSONField(help_text="Each is a start and an end in the translation, and the new words.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "fingerprint"], name="a_finding_is_mended_once")]


class FindingComment(AboutFinding):
    """For the translator, on a finding or a group."""

    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="finding_comments")
    text = models.TextField()
