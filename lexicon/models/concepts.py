import secrets

from django.db import models
from django.utils import timezone

from lexicon.models.projects import Project, User
from lexicon.models.terms import Term

MAX_IDENTIFIER_LENGTH = 200
MAX_SNAPSHOT_NAME_LENGTH = 100


def new_concept_id() -> str:
    # The leading letter makes it a valid XML id, and keeps spreadsheets from reading it as a number.
    return f"c{secrets.token_hex(6)}"


class Origin(models.TextChoices):
    SEED = "seed"
    CONFIRMED = "confirmed"
    INFERRED = "inferred"
    VALIDATED = "validated"
    MANUAL = "manual"
    IMPORTED = "imported"


class ConceptQuerySet(models.QuerySet["Concept"]):
    def listed(self) -> "ConceptQuerySet":
        return self.filter(listed=True)


class Concept(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="concepts")
    identifier = models.CharField(
        max_length=MAX_IDENTIFIER_LENGTH, default=new_concept_id, help_text="Permanent; exports carry it."
    )
    definition = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    part_of_speech = models.CharField(max_length=12, blank=True)
    note = models.TextField(blank=True)
    example = models.TextField(blank=True)
    source_definition = models.TextField(blank=True)
    target_definition = models.TextField(blank=True)
    carried = models.JSONField(default=dict, blank=True, help_text="Imported languages and fields with no column.")
    edited_fields = models.JSONField(default=list, blank=True, help_text="Set by a person, so imports leave them.")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")
    deleted = models.BooleanField(default=False)
    arriving = models.BooleanField(default=False, help_text="Written by an import that has not finished.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each entry of its history.")
    # Derived by `lexicon.termbase.published`, so that a list needs no join.
    listed = models.BooleanField(default=False, help_text="It has terms, and is neither merged nor deleted.")
    frequency = models.PositiveBigIntegerField(default=0)
    sort_key = models.CharField(max_length=100, blank=True)
    changed_at = models.DateTimeField(default=timezone.now)

    objects = ConceptQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identifier"], name="concept_ids_are_unique")]
        indexes = [
            models.Index(fields=["project", "-frequency", "id"]),
            models.Index(fields=["project", "sort_key", "id"]),
            models.Index(fields=["project", "-changed_at", "id"]),
        ]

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
    base = models.ForeignKey(
        Term, models.PROTECT, null=True, blank=True, related_name="+", help_text="The term that it is a form of."
    )
    origin = models.CharField(
        max_length=10, choices=Origin, blank=True, help_text="Manual or imported, if it stands without a pair."
    )
    edited = models.BooleanField(default=False, help_text="Set by a person, so publishing leaves it alone.")
    removed = models.BooleanField(default=False, help_text="Kept so that publishing does not bring it back.")
    moved_to = models.ForeignKey(Concept, models.SET_NULL, null=True, blank=True, related_name="+")
    brought_by = models.ForeignKey(
        Concept, models.SET_NULL, null=True, blank=True, related_name="+", help_text="The merged concept it is from."
    )
    corrected_to = models.ForeignKey(
        Term, models.PROTECT, null=True, blank=True, related_name="+", help_text="The spelling that took its place."
    )
    term_type = models.CharField(max_length=12, blank=True)
    part_of_speech = models.CharField(max_length=12, blank=True)
    gender = models.CharField(max_length=12, blank=True)
    usage_note = models.TextField(blank=True)
    reference = models.TextField(blank=True, help_text="Its source, such as a standard.")
    example = models.TextField(blank=True)
    case_sensitive = models.BooleanField(default=False)
    do_not_translate = models.BooleanField(default=False)
    extras = models.JSONField(default=list, blank=True, help_text="Imported fields with no column.")
    edited_fields = models.JSONField(default=list, blank=True, help_text="Set by a person, so imports leave them.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "term"], name="a_term_stands_once_in_a_concept")]

    def __str__(self) -> str:
        return f"{self.term} ({self.status})"

    @property
    def is_fixed(self) -> bool:
        """Whether a person or a glossary gave its status and base form. Otherwise they follow from the pairs."""
        return self.edited or self.origin == Origin.IMPORTED


class ConceptPair(models.Model):
    """A pair attested for a concept. Several publishers may attest the same one."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="pairs")
    source = models.ForeignKey(Term, models.PROTECT, related_name="+")
    target = models.ForeignKey(Term, models.PROTECT, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    frequency = models.PositiveBigIntegerField(null=True, blank=True)
    labels = models.JSONField(default=list, blank=True)
    mistranslation = models.BooleanField(default=False, help_text="Its own terms are deprecated.")
    publisher = models.CharField(max_length=40, blank=True, db_index=True, help_text="The verdicts that it stands on.")
    edited = models.BooleanField(default=False, help_text="Set by a person, so publishing leaves it alone.")
    removed = models.BooleanField(default=False, help_text="Derived: one of its terms, or the concept, was removed.")
    brought_by = models.ForeignKey(
        Concept, models.SET_NULL, null=True, blank=True, related_name="+", help_text="The merged concept it is from."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(origin="inferred"), name="inferences_are_not_stored")]

    def __str__(self) -> str:
        return f"{self.source} / {self.target}"


class ConceptChange(models.Model):
    """One entry of a concept's history. Never updated."""

    class Action(models.TextChoices):
        CREATE = "create", "Added by hand"
        EDIT = "edit", "Edited"
        IMPORT = "import", "Imported"
        MERGE = "merge", "Merged"
        MERGE_SETS = "merge-sets", "Merged with its set"
        UNMERGE = "unmerge", "Merge undone"
        SPLIT = "split", "Split"
        DELETE = "delete", "Deleted"
        RESTORE = "restore", "Restored"

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="changes")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    other = models.ForeignKey(Concept, models.PROTECT, null=True, blank=True, related_name="+")
    file = models.CharField(max_length=300, blank=True)
    differences = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.concept}: {self.action}"


class Snapshot(models.Model):
    """The lexicon as it stood, under a name. Never updated."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=MAX_SNAPSHOT_NAME_LENGTH)
    title = models.CharField(max_length=200, help_text="The project's name at the time, which some formats carry.")
    size = models.PositiveIntegerField(help_text="The number of concepts.")
    content = models.BinaryField(help_text="Gzipped JSON, a concept a line.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="snapshot_names_are_unique")]

    def __str__(self) -> str:
        return self.name
