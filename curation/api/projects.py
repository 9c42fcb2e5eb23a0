from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import Endpoint, ProjectEndpoint
from curation.projects.languages import change_languages
from lexicon.data.imports import follow_imports
from lexicon.jobs.queue import dispatch
from lexicon.models import Project, Role
from lexicon.projects.configuration import create_project
from lexicon.projects.deletion import delete_project
from lexicon.projects.languages import MAX_TARGETS
from mlcore.build import PRESETS


def _languages(meaning: str) -> serializers.ListField:
    code = serializers.CharField(max_length=35)
    return serializers.ListField(child=code, max_length=MAX_TARGETS, required=False, help_text=meaning)


class ProjectSerializer(serializers.ModelSerializer):
    target = serializers.SerializerMethodField(help_text="The first of `targets`.")
    targets = serializers.ListField(child=serializers.CharField())
    build = serializers.SerializerMethodField(help_text="Of the first target. Null before its first build.")
    builds = serializers.SerializerMethodField(help_text="The same for each target.")

    class Meta:
        model = Project
        fields = ["slug", "name", "source", "target", "targets", "build_settings", "build", "builds"]

    def get_target(self, project: Project) -> str:
        return project.targets[0]

    def get_build(self, project: Project) -> dict[str, Any] | None:
        return self.get_builds(project)[project.targets[0]]

    def get_builds(self, project: Project) -> dict[str, dict[str, Any] | None]:
        return {
            pair.target: pair.current_build.summary if pair.current_build else None for pair in project.active_pairs
        }


class NewProjectSerializer(serializers.Serializer):
    slug = serializers.SlugField(max_length=50)
    name = serializers.CharField(max_length=200, required=False)
    source = serializers.CharField(max_length=35, help_text="A language code or name.")  # type: ignore[assignment]
    target = serializers.CharField(max_length=35, required=False)
    targets = _languages("For several target languages.")
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    build_settings = serializers.DictField(required=False)


class LanguagesSerializer(serializers.Serializer):
    source = serializers.CharField(max_length=35, required=False)  # type: ignore[assignment]
    target = serializers.CharField(max_length=35, required=False, help_text="In a project that has one.")
    add = _languages("Target languages to add, or to bring back.")
    retire = _languages("Target languages to retire. Their terms and their work are kept.")
    correct = serializers.DictField(
        child=serializers.CharField(max_length=35), required=False, help_text="The right code for each wrong one."
    )


class DeletionSerializer(serializers.Serializer):
    confirm = serializers.CharField(max_length=200, help_text="The project's name or slug.")


class Projects(Endpoint):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The projects that you are a member of."""
        projects = Project.objects.visible_to(self.user)
        return self.page(projects.order_by("slug"), ProjectSerializer)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project. Only the installation's admin may."""
        if not self.user.is_superuser:
            raise PermissionDenied("Only the installation's admin creates projects.")
        given = self.body(NewProjectSerializer)
        targets = filter(None, [given.pop("target", ""), *given.pop("targets", ())])
        project = create_project(given.pop("slug"), given.pop("source"), *targets, **given, admin=self.user)
        return Response(ProjectSerializer(project).data, 201)


class OneProject(ProjectEndpoint):
    needs = None

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(self.project).data)

    @extend_schema(request=LanguagesSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Add, retire or correct its languages. The files that this concerns are read and built again."""
        self.require(Role.ADMIN)
        given = self.body(LanguagesSerializer)
        for job in change_languages(self.project, **given, user=self.user):
            dispatch(job)
        if given.keys() - {"add", "retire"}:
            follow_imports(self.project, self.user)
        return Response(ProjectSerializer(self.project).data)

    @extend_schema(parameters=[DeletionSerializer], responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Delete it for good, with its jobs, files, judgments and term base."""
        self.require(Role.ADMIN)
        delete_project(self.project, self.query(DeletionSerializer)["confirm"])
        return Response(status=204)
