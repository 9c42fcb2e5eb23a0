import uuid
from pathlib import Path

from django.db import models

from lexicon.models.jobs import Job
from lexicon.models.projects import LanguagePair, Project, User


class ResourceQuerySet(models.QuerySet["Resource"]):
    def ready(self) -> "ResourceQuerySet":
        return self.filter(state=Resource.State.READY).order_by("pk")


class Resource(models.Model):
    """Files as they were received."""

    class Kind(models.TextChoices):
        CORPUS = "corpus", "Parallel text"
        PHRASE_TABLE = "phrase-table", "Moses phrase table"
        DOCUMENTS = "documents", "Unaligned documents"
        DICTIONARY = "dictionary", "General dictionary"
        GENERAL_CORPUS = "general-corpus", "General corpus"
        GLOSSARY = "glossary", "Existing glossary"

    class State(models.TextChoices):
        STAGED = "staged"
        READY = "ready"
        # The row stays, so that the last build's concordances can still name it.
        REMOVED = "removed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="resources")
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.STAGED)
    files = models.JSONField(
        default=dict, help_text="Paths in the folder, by part: main, target, alignments, original."
    )
    options = models.JSONField(default=dict, blank=True)
    toggled = models.JSONField(
        default=list, blank=True, help_text="Of a glossary: the changes whose ticks were reversed."
    )
    report = models.JSONField(default=dict, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ResourceQuerySet.as_manager()

    def __str__(self) -> str:
        return " + ".join(self.path(part).name for part in ("main", "target") if part in self.files)

    @property
    def folder(self) -> Path:
        return self.project.folder / "resources" / self.uid.hex

    @property
    def rows_by_language(self) -> dict[str, int]:
        parts = self.report.get("targets", {})
        targets = [self.project.pair_of(reading).target for reading in self.readings.all()]
        return {target: parts.get(target, self.report).get("rows", 0) for target in targets}

    @property
    def file_names(self) -> dict[str, str]:
        return {part: self.path(part).name for part in self.files}

    @property
    def attachments(self) -> list[tuple[str, str]]:
        """What each further file is, and its name."""
        labels = {"alignments": "Word alignments", "original": "Lines before tokenising"}
        return [(label, self.path(part).name) for part, label in labels.items() if part in self.files]

    def path(self, part: str) -> Path:
        return self.folder / self.files[part]


class ReadingQuerySet(models.QuerySet["Reading"]):
    def ready(self, *kinds: str) -> "ReadingQuerySet":
        ready = self.filter(resource__state=Resource.State.READY, resource__kind__in=kinds)
        return ready.select_related("resource__project").order_by("resource")


class Reading(models.Model):
    """What was read from a resource for one language pair."""

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="readings", db_index=False)
    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="readings")
    place = models.CharField(max_length=60, blank=True, help_text="Its folder, within the resource's.")

    objects = ReadingQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["resource", "pair"], name="one_reading_for_a_language")]

    def __str__(self) -> str:
        return str(self.resource)

    @property
    def folder(self) -> Path:
        return self.resource.folder / self.place

    @property
    def table(self) -> Path:
        return self.folder / "table.parquet"


class Build(models.Model):
    """One immutable result of processing a project's resources in one language pair."""

    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="builds")
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    inputs = models.JSONField(help_text="The resources and settings that it was made from.")
    summary = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Build {self.pk}"

    @property
    def folder(self) -> Path:
        return self.pair.project.folder / "builds" / self.uid.hex
