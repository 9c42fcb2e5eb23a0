from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import ProjectEndpoint
from lexicon.data.resources import create_import, remove_resource, role_to_import, stage_resource
from lexicon.jobs.queue import dispatch
from lexicon.models import Resource, Role
from lexicon.projects.languages import find_pair
from lexicon.views.uploads import received, scratch_folder

PART_OF_FIELD = {"file": "main", "target_file": "target", "alignments": "alignments", "original": "original"}


class ResourceSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="__str__")
    files = serializers.DictField(source="file_names", child=serializers.CharField(), help_text="Names, by part.")
    error = serializers.CharField(source="job.error", default="", help_text="Why its import failed.")

    class Meta:
        model = Resource
        fields = ["id", "kind", "name", "files", "state", "options", "report", "job", "error", "created_at"]


class UploadSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Resource.Kind.values)
    file = serializers.FileField(help_text="A bilingual file, or the source side.")
    target_file = serializers.FileField(required=False, help_text="The target side, if it is a file of its own.")
    alignments = serializers.FileField(required=False)
    original = serializers.FileField(required=False, help_text="A tokenised corpus's lines as first written.")
    target = serializers.ListField(
        child=serializers.CharField(max_length=35),
        required=False,
        help_text="Read only these of the project's targets. Needed where it has several and the file names none.",
    )
    tokenized = serializers.BooleanField(default=False)
    reverse = serializers.BooleanField(default=False, help_text="The file's first side is the project's target.")
    check_languages = serializers.BooleanField(default=True)
    encoding = serializers.CharField(required=False, max_length=40)
    delimiter = serializers.CharField(required=False, max_length=1, trim_whitespace=False)
    header = serializers.BooleanField(default=None, allow_null=True)
    header_row = serializers.IntegerField(required=False, min_value=1, max_value=2**20, help_text="Its line, from 1.")
    sheet = serializers.CharField(required=False, max_length=200)
    source_column = serializers.IntegerField(required=False, min_value=0, max_value=2**14, help_text="From 0.")
    target_column = serializers.IntegerField(required=False, min_value=0, max_value=2**14)
    columns = serializers.ListField(
        child=serializers.CharField(max_length=80),
        required=False,
        help_text="What a glossary's columns hold, as in `3=de`, `4=de status` or `5=ignore`, counted from 1.",
    )
    source_code = serializers.CharField(required=False, max_length=35, help_text="The file's own language code.")
    target_code = serializers.CharField(required=False, max_length=35)


class ResourceEndpoint(ProjectEndpoint):
    """Admins', except that a reviewer may import a glossary and follow it."""

    needs = Role.REVIEWER
    parser_classes = [MultiPartParser]

    def resources(self) -> QuerySet[Resource]:
        return self.project.resources.exclude(state=Resource.State.REMOVED).select_related("job").order_by("pk")


class Resources(ResourceEndpoint):
    @extend_schema(responses=ResourceSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        self.require(Role.ADMIN)
        return self.page(self.resources(), ResourceSerializer)

    @extend_schema(request=UploadSerializer, responses={202: ResourceSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Upload a resource and queue its import. Follow its `job`, then queue a build."""
        options = {name: value for name, value in self.body(UploadSerializer).items() if name not in PART_OF_FIELD}
        self.require(role_to_import(options["kind"]))
        if targets := options.pop("target", None) or request.query_params.getlist("target"):
            options["targets"] = [find_pair(self.project, target).target for target in dict.fromkeys(targets)]
        with scratch_folder() as scratch:
            files = {part: path for name, part in PART_OF_FIELD.items() for path in received(request, name, scratch)}
            resource = stage_resource(self.project, options.pop("kind"), files, options, user=self.user, move=True)
        dispatch(create_import(resource, user=self.user))
        return Response(ResourceSerializer(resource).data, 202)


class OneResource(ResourceEndpoint):
    @extend_schema(responses=ResourceSerializer)
    def get(self, request: Request, slug: str, id: int) -> Response:
        resource = get_object_or_404(self.resources(), pk=id)
        self.require(role_to_import(resource.kind))
        return Response(ResourceSerializer(resource).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove it. Judgments stay."""
        self.require(Role.ADMIN)
        remove_resource(get_object_or_404(self.resources(), pk=id))
        return Response(status=204)
