from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import projects_of, signed_in
from annotation.models import Project
from annotation.projects import create_project
from webapp.projects.summary import check_may_create_projects


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["name", "slug", "created_at"]
        read_only_fields = ["slug"]


@extend_schema(tags=["projects"])
class ProjectList(APIView):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your projects. Other routes name a project by its `slug`."""
        return Response(ProjectSerializer(projects_of(signed_in(request)), many=True).data)

    @extend_schema(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Start a project, with you as its lead."""
        check_may_create_projects(signed_in(request))
        wanted = ProjectSerializer(data=request.data)
        wanted.is_valid(raise_exception=True)
        project = create_project(wanted.validated_data["name"], signed_in(request))
        return Response(ProjectSerializer(project).data, status=201)
