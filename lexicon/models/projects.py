import uuid
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models

from lexicon.prepared import fetch_one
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


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> "ProjectQuerySet":
        return self.all() if user.is_superuser else self.filter(memberships__user=user)


class ProjectManager(models.Manager["Project"]):
    def get_queryset(self) -> ProjectQuerySet:
        return ProjectQuerySet(self.model, using=self._db).filter(deleted_at=None)

    def visible_to(self, user: User) -> ProjectQuerySet:
        return self.get_queryset().visible_to(user)


class Project(models.Model):
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    source = models.CharField("source language", max_length=35)
    target = models.CharField("target language", max_length=35)
    build_settings = models.JSONField(default=dict, blank=True)
    current_build = models.ForeignKey("Build", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="Set while its rows and files are cleared away.")

    objects = ProjectManager()
    with_deleted = ProjectQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return settings.TERMLOOM_HOME / "projects" / self.uid.hex

    def language(self, side: Side) -> Language:
        return get_language(self.source if side == "source" else self.target)

    def pair_key(self, source: str, target: str) -> tuple[str, str]:
        return self.language("source").key(source), self.language("target").key(target)

    def role_of(self, user: User) -> Role | None:
        if user.is_superuser:
            return Role.ADMIN
        role = fetch_one(
            lambda project, user: Membership.objects.filter(project=project, user=user).values_list("role", flat=True),
            self.pk,
            user.pk,
        )
        return Role(role) if role else None


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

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
