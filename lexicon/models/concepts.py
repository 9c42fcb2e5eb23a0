import secrets

from django.db import models
from django.utils import timezone

from lexicon.database.fields import SparseJSONField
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


class Maker(models.TextChoices):
    """Where a proposal comes from. A reviewer can pass a person's or a program's on, as the team's."""

    TEAM = "team"
    PERSON = "person"
    CORPUS = "corpus"
    PROGRAM = "program"


class TermBase(models.Model):
    """Whoever changes a project's concepts first raises this count, which also locks the others out."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Revision {self.revision}"


class ConceptQuerySet(models.QuerySet["Concept"]):
    def listed(self) -> "ConceptQuerySet":
        return self.filter(listed=True)

    def in_force(self) -> "ConceptQuerySet":
        """Without those whose terms are all only proposed."""
        return self.filter(listed=True, approved=True)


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
    extras = SparseJSONField(default=list, blank=True, help_text="Imported fields with no column.")
    languages = SparseJSONField(default=dict, blank=True, help_text="By code, each language's definition and extras.")
    proposed_definitions = SparseJSONField(default=dict, blank=True, help_text="By key, open or decided.")
    edited_fields = SparseJSONField(default=list, blank=True, help_text="Set by a person, so imports leave them.")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")
    deleted = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each entry of its history.")
    # Derived by `Entry.derive`, so that a list needs no join.
    listed = models.BooleanField(default=False, help_text="It has terms, and is neither merged nor deleted.")
    approved = models.BooleanField(default=True, help_text="Not all of its terms are only proposed.")
    frequency = models.PositiveBigIntegerField(default=0)
    sort_key = models.CharField(max_length=100, blank=True)
    searched = models.TextField(blank=True, help_text="Its definitions in every language, without case.")
    changed_at = models.DateTimeField(default=timezone.now)
    changed_in = models.PositiveBigIntegerField(default=0, help_text="The term base's revision at its last change.")

    objects = ConceptQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identifier"], name="concept_ids_are_unique")]
        indexes = [
            models.Index(fields=["project", "-frequency", "id"]),
            models.Index(fields=["project", "sort_key", "id"]),
            models.Index(fields=["project", "-changed_at", "id"]),
            models.Index(fields=["project", "changed_in"]),
        ]

    def __str__(self) -> str:
        return self.identifier


class ConceptTermQuerySet(models.QuerySet["ConceptTerm"]):
    def live(self, project: Project) -> "ConceptTermQuerySet":
        """The terms of the listed concepts, the proposed ones too."""
        return self.filter(concept__project=project, concept__listed=True, removed=False)

    def in_force(self, project: Project) -> "ConceptTermQuerySet":
        return self.live(project).filter(approved=True)

    def waiting(self, project: Project) -> "ConceptTermQuerySet":
        """Proposed terms, and approved ones for which a change is proposed."""
        return self.live(project).filter(models.Q(approved=False) | ~models.Q(proposed_status=""), base=None)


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
    corrected_to = models.ForeignKey(
        Term, models.PROTECT, null=True, blank=True, related_name="+", help_text="The spelling that took its place."
    )
    approved = models.BooleanField(default=True, help_text="Otherwise it is only proposed, with the status asked for.")
    vouched = models.BooleanField(default=False, help_text="An approver gave its status, or removed it.")
    proposed_status = models.CharField(max_length=10, choices=Status, blank=True, help_text="For an approved term.")
    replaces = models.ForeignKey(
        Term, models.PROTECT, null=True, blank=True, related_name="+", help_text="What it is proposed instead of."
    )
    proposed_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    proposed_as = models.CharField(max_length=7, choices=Maker, blank=True)
    reason = models.TextField(blank=True, help_text="Why it was proposed.")
    term_type = models.CharField(max_length=12, blank=True)
    part_of_speech = models.CharField(max_length=12, blank=True)
    gender = models.CharField(max_length=12, blank=True)
    usage_note = models.TextField(blank=True)
    reference = models.TextField(blank=True, help_text="Its source, such as a standard.")
    example = models.TextField(blank=True)
    case_sensitive = models.BooleanField(default=False)
    do_not_translate = models.BooleanField(default=False)
    no_machine_translation = models.BooleanField(default=False)
    extras = SparseJSONField(default=list, blank=True, help_text="Imported fields with no column.")
    edited_fields = SparseJSONField(default=list, blank=True, help_text="Set by a person, so imports leave them.")

    objects = ConceptTermQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "term"], name="a_term_stands_once_in_a_concept")]

    def __str__(self) -> str:
        return f"{self.term} ({self.status})"


class ConceptPairQuerySet(models.QuerySet["ConceptPair"]):
    def live(self, project: Project) -> "ConceptPairQuerySet":
        """The sound pairs of the listed concepts, those of proposed terms too."""
        listed = self.filter(concept__project=project, concept__listed=True)
        return listed.filter(removed=False, mistranslation=False, target__isnull=False)


class ConceptPair(models.Model):
    """A source term with a translation, or alone, as attested for a concept. Several publishers may attest one."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="pairs")
    source = models.ForeignKey(Term, models.PROTECT, related_name="+")
    target = models.ForeignKey(Term, models.PROTECT, null=True, blank=True, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    frequency = models.PositiveBigIntegerField(null=True, blank=True)
    labels = SparseJSONField(default=list, blank=True)
    mistranslation = models.BooleanField(default=False, help_text="Its own terms are deprecated.")
    publisher = models.CharField(max_length=40, blank=True, db_index=True, help_text="The verdicts that it stands on.")
    offers = SparseJSONField(default=dict, blank=True, help_text="Details that last as long as it does, by side.")
    edited = models.BooleanField(default=False, help_text="A person placed it, so it outlasts its publisher.")
    removed = models.BooleanField(default=False, help_text="Derived: one of its terms, or the concept, was removed.")

    objects = ConceptPairQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(origin="inferred"), name="inferences_are_not_stored")]

    def __str__(self) -> str:
        return f"{self.source} / {self.target}"


class ChangeSet(models.Model):
    """One act on the term base, however many concepts it changed. Judgments have their own log."""

    class Action(models.TextChoices):
        CREATE = "create", "Added by hand"
        EDIT = "edit", "Edited"
        IMPORT = "import", "Imported"
        MERGE = "merge", "Merged"
        MERGE_SETS = "merge-sets", "Merged with its set"
        UNMERGE = "unmerge", "Merge undone"
        SPLIT = "split", "Split"
        MOVE = "move", "Term moved"
        DELETE = "delete", "Deleted"
        RESTORE = "restore", "Restored"
        PROPOSE = "propose", "Proposed"
        APPROVE = "approve", "Approved"
        CHANGE = "change", "Changed on approval"
        REJECT = "reject", "Rejected"
        PASS_ON = "pass-on", "Passed on for approval"
        UNDO = "undo", "Taken back"

    project = models.ForeignKey(Project, models.CASCADE, related_name="change_sets")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=200, blank=True, help_text="Of an author who has no account.")
    action = models.CharField(max_length=10, choices=Action)
    file = models.CharField(max_length=300, blank=True)
    resource = models.ForeignKey("Resource", models.SET_NULL, null=True, blank=True, related_name="change_sets")
    digest = models.CharField(max_length=64, blank=True, help_text="Of an imported file's entries, if all were taken.")
    finished = models.BooleanField(default=True, help_text="An import is stored in several transactions.")
    reversible = models.BooleanField(default=True, help_text="Its changes hold enough to take it back.")
    undone_by = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="undoes")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_action_display()} {self.file}".strip()

    @property
    def can_be_undone(self) -> bool:
        """A merge of sets is undone on the set."""
        return self.reversible and not self.undone_by_id and self.action != self.Action.MERGE_SETS

    @property
    def author(self) -> str:
        return self.name or str(self.user or "")


class ConceptChange(models.Model):
    """What a change set did to one concept."""

    change_set = models.ForeignKey(ChangeSet, models.CASCADE, related_name="changes")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="changes")
    other = models.ForeignKey(Concept, models.PROTECT, null=True, blank=True, related_name="+")
    differences = models.JSONField(default=list, blank=True, help_text="In words, for people.")
    patch = models.JSONField(default=dict, blank=True, help_text="The rows before and after, for taking it back.")

    def __str__(self) -> str:
        return f"{self.concept}: {self.change_set}"


class Snapshot(models.Model):
    """The term base as it stood, under a name. Never updated."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=MAX_SNAPSHOT_NAME_LENGTH)
    title = models.CharField(max_length=200, help_text="The project's name at the time, which some formats carry.")
    languages = models.JSONField(default=list, help_text="The project's at the time, the source first.")
    size = models.PositiveIntegerField(help_text="The number of concepts.")
    content = models.BinaryField(help_text="Gzipped JSON, a concept a line.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="snapshot_names_are_unique")]

    def __str__(self) -> str:
        return self.name
