import secrets

from django.db import models

from lexicon.models.projects import Project
from lexicon.models.terms import Term


def new_concept_id() -> str:
    # The leading letter makes it a valid XML id, and keeps spreadsheets from reading it as a number.
    return f"c{secrets.token_hex(5)}"


class Origin(models.TextChoices):
    SEED = "seed"
    CONFIRMED = "confirmed"
    INFERRED = "inferred"
    VALIDATED = "validated"
    MANUAL = "manual"
    IMPORTED = "imported"


class Concept(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="concepts")
    identifier = models.CharField(max_length=200, default=new_concept_id, help_text="Permanent; exports carry it.")
    definition = models.TextField(blank=True)
    subject = models.CharField(max_length=200, blank=True)
    part_of_speech = models.CharField(max_length=12, blank=True)
    note = models.TextField(blank=True)
    example = models.TextField(blank=True)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identifier"], name="concept_ids_are_unique")]

    def __str__(self) -> str:
        return self.identifier


class ConceptTerm(models.Model):
    class Status(models.TextChoices):
        PREFERRED = "preferred"
        ADMITTED = "admitted"
        DEPRECATED = "deprecated"

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="terms")
    term = models.ForeignKey(Term, models.PROTECT, related_name="concept_terms")
    status = models.CharField(max_length=10, choices=Status, default=Status.ADMITTED)
    edited = models.BooleanField(default=False, help_text="Set by a person, so publishing leaves it alone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "term"], name="a_term_stands_once_in_a_concept")]

    def __str__(self) -> str:
        return f"{self.term} ({self.status})"


class ConceptPair(models.Model):
    """A pair attested for a concept."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="pairs")
    source = models.ForeignKey(Term, models.PROTECT, related_name="+")
    target = models.ForeignKey(Term, models.PROTECT, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    frequency = models.PositiveIntegerField(null=True, blank=True)
    labels = models.JSONField(default=list, blank=True)
    mistranslation = models.BooleanField(default=False, help_text="Its own terms are deprecated.")
    publisher = models.CharField(max_length=40, blank=True, db_index=True, help_text="The verdicts that it stands on.")
    edited = models.BooleanField(default=False, help_text="Set by a person, so publishing leaves it alone.")
    removed = models.BooleanField(default=False, help_text="Kept so that publishing does not bring it back.")

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(origin="inferred"), name="inferences_are_not_stored")]

    def __str__(self) -> str:
        return f"{self.source} / {self.target}"
