from django.db import models
from django.utils import timezone

from lexicon.models import Concept, Project, User

LONGEST_NAME = 100


class Approver(models.Model):
    """Someone at the client who decides through a link or a workbook. Only a digest of the link's token is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="approvers")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", help_text="Signs their work, and cannot sign in.")
    languages = models.JSONField()
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.user.first_name

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Comment(models.Model):
    """A remark on a concept. Reviewers see all of them, and anyone else those that are theirs or are meant for them."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="comments")
    language = models.CharField(max_length=35, blank=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    to = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.TextField()
    is_open = models.BooleanField(default=True, help_text="It waits in the inbox.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["concept"], condition=models.Q(is_open=True), name="open_comments")]

    def __str__(self) -> str:
        return self.text[:40]

    @property
    def author(self) -> str:
        return self.user.first_name or self.user.username
