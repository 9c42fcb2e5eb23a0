from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import Endpoint, ProjectEndpoint
from lexicon.models import Project
from lexicon.projects import create_project
from mlcore.build import PRESETS


class ProjectSerializer(serializers.ModelSerializer):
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


class Projects(Endpoint):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The projects that you are a member of."""
        projects = Project.objects.visible_to(self.user).select_related("current_build")
        return self.page(projects.order_by("slug"), ProjectSerializer)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project. Only the installation's admin may."""
        if not self.user.is_superuser:
            raise PermissionDenied("Only the installation's admin creates projects.")
        project = create_project(**self.body(NewProjectSerializer), admin=self.user)
        return Response(ProjectSerializer(project).data, 201)


class OneProject(ProjectEndpoint):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(self.project).data)
