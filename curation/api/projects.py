from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import Endpoint, ProjectEndpoint
from curation.project_languages import change_languages
from lexicon.jobs.queue import dispatch
from lexicon.models import Project, Role
from lexicon.projects.configuration import create_project
from lexicon.projects.deletion import delete_project
from mlcore.build import PRESETS


class ProjectSerializer(serializers.ModelSerializer):
    target = serializers.CharField()
    build = serializers.JSONField(source="current_build.summary", allow_null=True, help_text="Null before the first.")

    class Meta:
        model = Project
        fields = ["slug", "name", "source", "target", "build_settings", "build"]


class NewProjectSerializer(serializers.Serializer):
    slug = serializers.SlugField(max_length=50)
    name = serializers.CharField(max_length=200, required=False)
    source = serializers.CharField(max_length=35, help_text="A language code or name.")  # type: ignore[assignment]
    target = serializers.CharField(max_length=35)
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    build_settings = serializers.DictField(required=False)


class LanguagesSerializer(serializers.Serializer):
    source = serializers.CharField(max_length=35, required=False)  # type: ignore[assignment]
    target = serializers.CharField(max_length=35, required=False)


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
        project = create_project(**self.body(NewProjectSerializer), admin=self.user)
        return Response(ProjectSerializer(project).data, 201)


class OneProject(ProjectEndpoint):
    needs = None

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(self.project).data)

    @extend_schema(request=LanguagesSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Correct its languages, while nothing is judged or edited. Its files are imported and built again."""
        self.require(Role.ADMIN)
        languages = {"source": self.project.source, "target": self.project.target} | self.body(LanguagesSerializer)
        for job in change_languages(self.project, **languages, user=self.user):
            dispatch(job)
        return Response(ProjectSerializer(self.project).data)

    @extend_schema(parameters=[DeletionSerializer], responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Delete it for good, with its jobs, files, judgments and term base."""
        self.require(Role.ADMIN)
        delete_project(self.project, self.query(DeletionSerializer)["confirm"])
        return Response(status=204)
