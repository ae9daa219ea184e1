from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ReviewerView
from annotation.validation import checked
from webapp.events import corrections, runs
from webapp.events.api.shared import PagingSerializer, page_of
from webapp.events.fields import PlaceCorrectionSerializer, PlaceNameFilterSerializer
from webapp.events.geocoding import Geocoder, read_request
from webapp.events.models import Correction
from webapp.events.selection import place_names, with_places

MOST_NAMES = 500


class PlaceNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="written")
    events = serializers.IntegerField(source="count")
    place = serializers.CharField(source="location.label", allow_null=True)
    place_id = serializers.CharField(source="location.place.id", allow_null=True)
    confidence = serializers.FloatField(source="sureness", allow_null=True, help_text="The mean.")


class StoredCorrectionSerializer(serializers.ModelSerializer[Correction]):
    place_id = serializers.CharField(source="place.id", allow_null=True)

    class Meta:
        model = Correction
        fields = ["id", "name", "place_id", "label", "guess_label", "changed_at"]


class GeocodeSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=200_000, trim_whitespace=False)
    places = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        max_length=MOST_NAMES,
        help_text="[start, end] of each name, in code points.",
    )


class GeocodedSerializer(serializers.Serializer[Any]):
    resolved = serializers.ListField(
        child=serializers.DictField(allow_null=True), help_text="lat, lon, name, id, precision, country, confidence"
    )


@extend_schema(tags=["places"])
class PlaceNameList(ReviewerView):
    @extend_schema(parameters=[PlaceNameFilterSerializer, PagingSerializer], responses=PlaceNameSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The unresolved names of the extraction, or the placed ones, the commonest first."""
        run = runs.required_run(self.project)
        names = place_names(run, **checked(PlaceNameFilterSerializer, request.query_params))
        return Response(PlaceNameSerializer(with_places(run, names[page_of(request.query_params)]), many=True).data)


@extend_schema(tags=["places"])
class Geocode(ReviewerView):
    @extend_schema(request=GeocodeSerializer, responses=GeocodedSerializer)
    def post(self, request: Request) -> Response:
        """Put the names in a text on coordinates, with the project's focus countries and corrections."""
        return Response(
            {"resolved": Geocoder(self.project).resolve(*read_request(checked(GeocodeSerializer, request.data)))}
        )


@extend_schema(tags=["places"])
class Corrections(ReviewerView):
    @extend_schema(responses=StoredCorrectionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The project's corrections, the latest first."""
        return Response(StoredCorrectionSerializer(self.project.corrections.all(), many=True).data)

    @extend_schema(request=PlaceCorrectionSerializer, responses={201: StoredCorrectionSerializer})
    def post(self, request: Request) -> Response:
        """Say what a name means: a place, coordinates, or nothing. It counts at once and in every later extraction."""
        made = corrections.correct(self.member, **checked(PlaceCorrectionSerializer, request.data))
        return Response(StoredCorrectionSerializer(made).data, status=201)


@extend_schema(tags=["places"])
class CorrectionDetail(ReviewerView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw a correction."""
        corrections.withdraw(get_object_or_404(self.project.corrections, pk=pk))
        return Response(status=204)
