from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from annotation.validation import checked
from webapp.erasure.targets import KINDS, Target, search
from webapp.erasure.work import start_erasure
from webapp.jobs.api import JobSerializer, accepted


class ErasureSearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, help_text="An id, a handle, or words of a text.")


class ErasableSerializer(serializers.Serializer[Target]):
    kind = serializers.CharField(help_text=", ".join(KINDS))
    id = serializers.IntegerField()
    name = serializers.CharField()
    excerpt = serializers.CharField(allow_blank=True)


class ErasurePlanSerializer(ErasableSerializer):
    confirmation = serializers.CharField(help_text="Send this back to erase.")
    counts = serializers.DictField(child=serializers.IntegerField())
    sharers = serializers.ListField(help_text="The id and name of each other document that keeps one of its sentences.")
    snapshots = serializers.ListField(child=serializers.CharField(), source="traces.snapshots")
    models = serializers.ListField(child=serializers.CharField(), source="traces.learned")


class ErasureSerializer(serializers.Serializer[Any]):
    confirmation = serializers.CharField()
    delete_models = serializers.BooleanField(
        required=False, help_text="Also delete the models that learned from it. By default, only for a user."
    )


@extend_schema(tags=["erasure"])
class Erasables(ProjectAPIView):
    @extend_schema(parameters=[ErasureSearchSerializer], responses=ErasableSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The documents, sentences and users that match or, with no search, the project itself."""
        words = checked(ErasureSearchSerializer, request.query_params).get("search")
        found: Any = search(self.project, words) if words else [Target(self.project, "project", self.project)]
        return Response(ErasableSerializer(found, many=True).data)


@extend_schema(tags=["erasure"], parameters=[OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=KINDS)])
class Erasure(ProjectAPIView):
    @extend_schema(operation_id="erasure_plan", responses=ErasurePlanSerializer)
    def get(self, request: Request, kind: str, pk: int) -> Response:
        """What would be erased, and the snapshots and models that learned from it."""
        return Response(ErasurePlanSerializer(Target.find(self.project, kind, pk)).data)

    @extend_schema(request=ErasureSerializer, responses={202: JobSerializer})
    def post(self, request: Request, kind: str, pk: int) -> Response:
        """Erase it for good. A project's job goes with the project, so it ends as a 404."""
        target, given = Target.find(self.project, kind, pk), checked(ErasureSerializer, request.data)
        delete_models = given.get("delete_models", target.deletes_models_by_default)
        return accepted(start_erasure(target, given["confirmation"], delete_models))
