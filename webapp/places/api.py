from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import LeadView, ProjectAPIView, ReviewerView
from annotation.importing.options import read_options
from annotation.validation import checked
from modeling.places.gazetteer import MAX_NAME_CHARACTERS
from modeling.places.importing import list_imports
from webapp.importing.api import FileSerializer
from webapp.jobs.api import JobSerializer, accepted
from webapp.places import gazetteer


class PlaceSearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=MAX_NAME_CHARACTERS, help_text="Such as Paris, Texas.")


class PlaceCandidateSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(allow_blank=True)
    label = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    precision = serializers.CharField(allow_blank=True)
    population = serializers.IntegerField()


class FocusCountriesSerializer(serializers.Serializer[Any]):
    countries = serializers.ListField(child=serializers.CharField(max_length=100), max_length=300)


class PlaceImportSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(allow_blank=True)
    name = serializers.CharField(allow_blank=True)
    kind = serializers.CharField(allow_blank=True)
    places = serializers.IntegerField()
    imported_at = serializers.DateTimeField()


@extend_schema(tags=["places"])
class PlaceSearch(ReviewerView):
    @extend_schema(parameters=[PlaceSearchSerializer], responses=PlaceCandidateSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Candidates for a name."""
        return Response(gazetteer.candidates(self.project, checked(PlaceSearchSerializer, request.query_params)["q"]))


@extend_schema(tags=["places"], request=FocusCountriesSerializer, responses=FocusCountriesSerializer)
class FocusCountries(LeadView):
    def get(self, request: Request) -> Response:
        """The countries whose places the resolver prefers."""
        return Response({"countries": self.project.focus_countries})

    def put(self, request: Request) -> Response:
        """Set them, by ISO code or name."""
        gazetteer.set_focus(self.project, checked(FocusCountriesSerializer, request.data)["countries"])
        return self.get(request)


@extend_schema(tags=["places"])
class PlaceImports(LeadView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=PlaceImportSerializer(many=True))
    def get(self, request: Request) -> Response:
        """What was added to the built-in places. All projects share it."""
        return Response([each._asdict() for each in list_imports(gazetteer.folder())])

    @extend_schema(request=FileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Add a GeoNames dump or a table of places. For administrators."""
        gazetteer.check_administrator(self.member)
        given = checked(FileSerializer, request.data)
        return accepted(gazetteer.start_import(self.member, given["file"], read_options(given)))


@extend_schema(tags=["places"])
class PlaceImportDetail(ProjectAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, import_id: str) -> Response:
        """Remove an import. For administrators."""
        gazetteer.remove_import(self.member, import_id)
        return Response(status=204)
