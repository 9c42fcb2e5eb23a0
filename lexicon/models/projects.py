import uuid
from pathlib import Path
from typing import Any, Protocol

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models

from mlcore.errors import InputError
from mlcore.languages import Language, get_language
from mlcore.records import Side


class User(AbstractUser):
    """A superuser is the installation's admin: they create projects and are an admin of each."""


class Role(models.TextChoices):
    """Each role may do all that the ones before it may, but the term base would show annotators others' answers."""

    READER = "reader"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        is_blind = (self, other) == (Role.ANNOTATOR, Role.READER)
        return not is_blind and Role.values.index(self) >= Role.values.index(other)


def _pairs_with_builds() -> models.Prefetch:
    return models.Prefetch("pairs", LanguagePair.objects.select_related("current_build").order_by("pk"))


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> "ProjectQuerySet":
        visible = self if user.is_superuser else self.filter(memberships__user=user)
        return visible.prefetch_related(_pairs_with_builds())


class ProjectManager(models.Manager["Project"]):
    def get_queryset(self) -> ProjectQuerySet:
        return ProjectQuerySet(self.model, using=self._db).filter(deleted_at=None)

    def visible_to(self, user: User) -> ProjectQuerySet:
        return self.get_queryset().visible_to(user)

    def opened_by(self, user: User, slug: str) -> "Project | None":
        """For a request: the project, its pairs and the person's membership in one query. None to an outsider."""
        own = models.FilteredRelation("project__memberships", condition=models.Q(project__memberships__user=user))
        rows = LanguagePair.objects.filter(project__slug=slug, project__deleted_at=None).annotate(own=own)
        rows = rows.annotate(role=models.F("own__role"), languages=models.F("own__languages"))
        pairs: list[Any] = list(rows.select_related("project", "current_build").order_by("pk"))
        if not pairs or not (pairs[0].role or user.is_superuser):
            return None
        project = pairs[0].project
        for pair in pairs:
            pair.project = project
        fetched = project.pairs.all()
        fetched._result_cache, fetched._prefetch_done = pairs, True
        project._prefetched_objects_cache = {"pairs": fetched}
        project._visitor = user.pk, pairs[0].role, pairs[0].languages
        return project


class InPair(Protocol):
    @property
    def pair_id(self) -> int | None: ...


class Project(models.Model):
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    source = models.CharField("source language", max_length=35)
    build_settings = models.JSONField(default=dict, blank=True)
    needs_approval = models.BooleanField(default=False, help_text="What members keep, type or import waits for it.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="Set while its rows and files are cleared away.")
    epoch = models.PositiveIntegerField(default=0, help_text="Rises when work in flight must not be stored.")

    _visitor: tuple[int, str | None, list[str] | None] | None = None

    objects = ProjectManager()
    with_deleted = ProjectQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return settings.TERMLOOM_HOME / "projects" / self.uid.hex

    def all_pairs(self) -> list["LanguagePair"]:
        """The retired ones too. They are read once, and again after `refresh_from_db`."""
        if "pairs" not in getattr(self, "_prefetched_objects_cache", ()):
            models.prefetch_related_objects([self], _pairs_with_builds())
        return list(self.pairs.all())

    @property
    def active_pairs(self) -> list["LanguagePair"]:
        return [pair for pair in self.all_pairs() if not pair.retired_at]

    @property
    def targets(self) -> list[str]:
        return [pair.target for pair in self.active_pairs]

    def pair(self, target: str = "") -> "LanguagePair":
        """The pair with this target. A project that has only one needs none named."""
        wanted = target.replace("_", "-").lower()
        found = [pair for pair in self.active_pairs if wanted in ("", pair.target.lower())]
        if len(found) == 1:
            return found[0]
        problem = f"has no target language “{target[:35]}”" if target else "has several target languages"
        raise InputError(f"“{self}” {problem}. Name one of these as the target: {', '.join(self.targets)}.")

    def pair_of(self, row: InPair) -> "LanguagePair":
        """`row.pair`, without a query for each row."""
        return next(pair for pair in self.all_pairs() if pair.pk == row.pair_id)

    def role_of(self, user: User) -> Role | None:
        if user.is_superuser:
            return Role.ADMIN
        role = self._membership(user)[0]
        return Role(role) if role else None

    def languages_of(self, user: User) -> list[str]:
        """The targets that the person works in, in the project's order."""
        given = self._membership(user)[1]
        return [target for target in self.targets if not given or target in given]

    def _membership(self, user: User) -> tuple[str | None, list[str] | None]:
        if self._visitor and self._visitor[0] == user.pk:
            return self._visitor[1:]
        return self.memberships.filter(user=user).values_list("role", "languages").first() or (None, None)


class LanguagePair(models.Model):
    """The source language with one target. Mining is bilingual, so builds, sets and classifiers belong to a pair."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pairs", db_index=False)
    target = models.CharField("target language", max_length=35)
    current_build = models.ForeignKey("Build", models.SET_NULL, null=True, blank=True, related_name="+")
    retired_at = models.DateTimeField(null=True, blank=True, help_text="Its records stay, but nobody is asked.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "target"], name="a_target_stands_once")]

    def __str__(self) -> str:
        return f"{self.project} ({self.target})" if len(self.project.targets) > 1 else str(self.project)

    @property
    def source(self) -> str:
        return self.project.source

    def code(self, side: Side) -> str:
        return self.source if side == "source" else self.target

    def language(self, side: Side) -> Language:
        return get_language(self.code(side))

    def pair_key(self, source: str, target: str) -> tuple[str, str]:
        return self.language("source").key(source), self.language("target").key(target)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    languages = models.JSONField(default=list, blank=True, help_text="The targets that they work in. Empty means all.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_in_a_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


class SignInLink(models.Model):
    """A link that works once, until it expires. Only a digest of its token is stored."""

    class Purpose(models.TextChoices):
        SET_UP = "set-up"
        SIGN_IN = "sign-in"
        INVITATION = "invitation"
        PASSWORD = "password"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=12, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="links")
    role = models.CharField(max_length=10, choices=Role, blank=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.purpose} link"
