from django.db import models

from curation.models.sets import CandidateSet
from lexicon.models import LanguagePair


class Classifier(models.Model):
    """A version of a language pair's own model. The starter model ships with Termloom and has no row."""

    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="classifiers")
    number = models.PositiveIntegerField()
    numbers = models.JSONField(help_text="The model itself.")
    reason = models.TextField(help_text="Why it was adopted.")
    figures = models.JSONField(default=dict, blank=True)
    in_use = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "number"], name="classifier_numbers_are_unique"),
            models.UniqueConstraint(fields=["pair"], condition=models.Q(in_use=True), name="one_classifier_in_use"),
        ]

    def __str__(self) -> str:
        return f"v{self.number}"


class StoredScores(models.Model):
    """The classifier's view of a set, kept so that an answer needs no features. It can always be computed again."""

    candidate_set = models.OneToOneField(CandidateSet, models.CASCADE, primary_key=True, related_name="stored_scores")
    revision = models.PositiveIntegerField()
    version = models.PositiveIntegerField()
    model = models.CharField(max_length=40)
    build = models.PositiveBigIntegerField(null=True, blank=True)
    members = models.JSONField(help_text="The id, terms and frequency of each, in order.")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Scores of set {self.pk}"
