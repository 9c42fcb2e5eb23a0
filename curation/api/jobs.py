from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.endpoints import TARGET, ProjectEndpoint
from lexicon.jobs.queue import cancel_job, enqueue, retry_job
from lexicon.models import Job, Role


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "subject", "state", "stage", "progress", "result", "error", "created_at", "finished_at"]


class NewJobSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(["build", "train", "evaluate", "induce"])


class JobFilter(serializers.Serializer):
    kind = serializers.CharField(required=False)
    state = serializers.ChoiceField(Job.State.values, required=False)


class JobEndpoint(ProjectEndpoint):
    needs = Role.ADMIN

    def job(self, job_id: int) -> Job:
        return get_object_or_404(self.project.jobs, pk=job_id, parent=None)


class Jobs(JobEndpoint):
    @extend_schema(parameters=[JobFilter], responses=JobSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Newest first."""
        return self.page(self.project.jobs.filter(parent=None, **self.query(JobFilter)).order_by("-pk"), JobSerializer)

    @extend_schema(parameters=[TARGET], request=NewJobSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Queue a job. Follow it until its state is done, failed or cancelled."""
        job = enqueue(self.pair, self.body(NewJobSerializer)["kind"], user=self.user)
        return Response(JobSerializer(job).data, 202)


@extend_schema(request=None, responses=JobSerializer)
class OneJob(JobEndpoint):
    def get(self, request: Request, slug: str, id: int) -> Response:
        return Response(JobSerializer(self.job(id)).data)


@extend_schema(request=None, responses=JobSerializer)
class CancelJob(JobEndpoint):
    def post(self, request: Request, slug: str, id: int) -> Response:
        cancel_job(self.job(id))
        return Response(JobSerializer(self.job(id)).data)


@extend_schema(request=None, responses=JobSerializer)
class RetryJob(JobEndpoint):
    def post(self, request: Request, slug: str, id: int) -> Response:
        retry_job(self.job(id))
        return Response(JobSerializer(self.job(id)).data)
