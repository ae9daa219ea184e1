from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from webapp.jobs import control
from webapp.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    state = serializers.SerializerMethodField(help_text="queued, running, done, failed or cancelled")

    class Meta:
        model = Job
        fields = ["id", "title", "state", "message", "fraction", "points", "result", "created_at", "ended_at"]

    def get_state(self, job: Job) -> str:
        return job.get_state_display().lower()


def accepted(job: Job) -> Response:
    """The reply of every route that starts a job."""
    return Response(JobSerializer(job).data, status=202)


@extend_schema(tags=["jobs"])
class JobList(ProjectAPIView):
    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The latest 100 jobs."""
        return Response(JobSerializer(control.listed(self.project)[:100], many=True).data)


@extend_schema(tags=["jobs"], responses=JobSerializer)
class JobDetail(ProjectAPIView):
    def get(self, request: Request, pk: int) -> Response:
        """A job's progress and, once it is done, its result."""
        return Response(JobSerializer(get_object_or_404(control.listed(self.project), pk=pk)).data)

    @extend_schema(responses={200: JobSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Cancel a job."""
        control.cancel(get_object_or_404(control.listed(self.project), pk=pk))
        return self.get(request, pk)
