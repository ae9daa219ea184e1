from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from annotation.importing.options import read_options
from annotation.validation import checked
from modeling.entities.labels import TYPES
from modeling.user_geolocation.posts import MIN_GEOTAGS
from modeling.user_geolocation.users import SPLITS
from webapp.importing.api import FileSerializer, column_field
from webapp.importing.uploads import Upload
from webapp.jobs.api import JobSerializer, accepted
from webapp.user_geolocation import import_jobs, locating, people, study
from webapp.user_geolocation.importing import ENTITY_SPLITS
from webapp.user_geolocation.models import StudiedEntity

TAGS = ["user geolocation"]
MOST_USERS, MOST_ENTITIES = 200, 100


class PostsFileSerializer(FileSerializer):
    split = serializers.ChoiceField(SPLITS, required=False, help_text="By default the file's own, else split by user.")
    min_geotags = serializers.IntegerField(default=MIN_GEOTAGS, min_value=1, max_value=1_000_000)
    user_column = column_field("By default, one with a usual name.")
    text_column = column_field("By default, one with a usual name.")


class EntitiesFileSerializer(FileSerializer):
    split = serializers.ChoiceField(ENTITY_SPLITS)


class CensusSerializer(serializers.Serializer[Any]):
    split = serializers.CharField(allow_blank=True)
    is_synthetic = serializers.BooleanField()
    users = serializers.IntegerField()
    posts = serializers.IntegerField()


class PostsSerializer(serializers.Serializer[Any]):
    posts = serializers.ListField(child=serializers.CharField(), allow_empty=False, write_only=True)


class UserSerializer(PostsSerializer):
    user = serializers.CharField(max_length=200)
    lat = serializers.FloatField(read_only=True)
    lon = serializers.FloatField(read_only=True)
    confidence = serializers.FloatField(read_only=True, help_text="The chance that home is within 161 km.")


class UsersSerializer(serializers.Serializer[Any]):
    users = serializers.ListField(child=UserSerializer(), max_length=MOST_USERS)


class EntitySearchSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(default="", allow_blank=True)
    type = serializers.ChoiceField(TYPES, required=False)


class StudiedEntitySerializer(serializers.ModelSerializer[StudiedEntity]):
    class Meta:
        model = StudiedEntity
        exclude = ["id", "project"]


@extend_schema(tags=TAGS)
class Posts(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=CensusSerializer(many=True))
    def get(self, request: Request) -> Response:
        """How many users and posts each split has."""
        return Response(people.census(self.project))

    @extend_schema(request=PostsFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import posts of users with known homes. Then train with the kind `locator` or `reference`."""
        given = checked(PostsFileSerializer, request.data)
        upload, options = Upload.save(self.project.pk, given["file"]), read_options(given)
        return accepted(
            import_jobs.start_posts(self.project, upload, options, given.get("split"), given["min_geotags"])
        )


@extend_schema(tags=TAGS, request=EntitiesFileSerializer, responses={202: JobSerializer})
class EntityLabels(ProjectAPIView):
    parser_classes = [MultiPartParser]

    def post(self, request: Request) -> Response:
        """Import CoNLL entity labels. Then train with the kind `entities`."""
        given = checked(EntitiesFileSerializer, request.data)
        upload = Upload.save(self.project.pk, given["file"])
        return accepted(import_jobs.start_entities(self.project, upload, given["split"], given.get("encoding")))


@extend_schema(tags=TAGS, request=None, responses={202: JobSerializer})
class Wnut(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """Download and import WNUT-16."""
        return accepted(import_jobs.start_wnut(self.project))


@extend_schema(tags=TAGS)
class EntityStudy(ProjectAPIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Tables 1, 2 and 4 and Figure 1 of Salehi et al. 2017, on this project's users."""
        if latest := study.latest(self.project):
            return Response(latest.result)
        raise NotFound("No study has run yet. POST here to start one.")

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Tag the posts that need it, and run the study."""
        return accepted(study.start(self.project))


@extend_schema(tags=TAGS, parameters=[EntitySearchSerializer], responses=StudiedEntitySerializer(many=True))
class Entities(ProjectAPIView):
    def get(self, request: Request) -> Response:
        """Where the 100 commonest matching entities are said."""
        given = checked(EntitySearchSerializer, request.query_params)
        found = study.search(self.project, given["name"], given.get("type", ""))[:MOST_ENTITIES]
        return Response(StudiedEntitySerializer(found, many=True).data)


@extend_schema(tags=TAGS, request=UsersSerializer, responses=UsersSerializer)
class Locate(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """The centre of each user's predicted region. For more than 200 users, use the `locate` command."""
        users = checked(UsersSerializer, request.data)["users"]
        return Response({"users": locating.ask_to_locate(self.project, users)})


@extend_schema(tags=TAGS, request=PostsSerializer, responses=OpenApiTypes.OBJECT)
class Reveal(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """One user's likeliest regions, the names that give them away, and the prediction with those masked."""
        return Response(locating.ask_to_reveal(self.project, checked(PostsSerializer, request.data)["posts"]))
