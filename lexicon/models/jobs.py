from django.conf import settings
from django.db import models

from lexicon.formats.language_codes import language_name
from lexicon.jobs.kinds import JobKind
from lexicon.models.projects import LanguagePair, Project, User


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


class Job(models.Model):
    """The truth about a piece of background work. A Celery message carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    pair = models.ForeignKey(LanguagePair, models.CASCADE, null=True, blank=True, related_name="jobs")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=600, blank=True, help_text="What it works on, such as a file's name.")
    arguments = models.JSONField(default=dict, blank=True)
    exclusive = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0, help_text="Counts claims, so that an old runner can tell it lost.")
    interruptions = models.PositiveIntegerField(default=0)
    process = models.CharField(max_length=300, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(state="running", exclusive=True, pair=None),
                name="exclusive_jobs_run_one_at_a_time",
            ),
            models.UniqueConstraint(
                fields=["pair", "kind"],
                condition=models.Q(state="running", exclusive=True),
                name="exclusive_jobs_of_a_pair_too",
            ),
        ]

    def __str__(self) -> str:
        has_several = self.pair_id and len(self.project.all_pairs()) > 1
        subject = self.subject or (language_name(self.language_pair.target) if has_several else "")
        return f"{self.definition.title}: {subject}" if subject else self.definition.title

    @property
    def definition(self) -> JobKind:
        return settings.TERMLOOM_JOB_KINDS[self.kind]

    @property
    def owner(self) -> Project | LanguagePair:
        return self.project.pair_of(self) if self.pair_id else self.project

    @property
    def language_pair(self) -> LanguagePair:
        """Of a kind that works on one."""
        return self.project.pair_of(self)

    @property
    def finished(self) -> bool:
        return self.state not in (Job.State.QUEUED, Job.State.RUNNING)


class WorkerHeartbeat(models.Model):
    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
    is_ready = models.BooleanField(default=True, help_text="Not while its processes are still starting.")

    def __str__(self) -> str:
        return self.name
