from django.db import models
from django.utils import timezone

from lexicon.models.projects import Project, User


class Dismissal(models.Model):
    """A finding of the consistency report, or all those of one term, that no later report is to show."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="dismissals", db_index=False)
    fingerprint = models.CharField(max_length=16)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "fingerprint"], name="a_finding_is_dismissed_once")]

    def __str__(self) -> str:
        return self.fingerprint
