from django.db import models

from lexicon.models.projects import Project

MAX_TERM_LENGTH = 300
MAX_CODE_LENGTH = 35


class Term(models.Model):
    """One spelling. Its key is derived, so it can be recomputed when a language module improves."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="terms", db_index=False)
    language = models.CharField(max_length=MAX_CODE_LENGTH)
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    key = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "language", "text"], name="one_row_for_a_spelling")]
        indexes = [models.Index(fields=["project", "language", "key"])]

    def __str__(self) -> str:
        return self.text
