from typing import Any

from django.db.models import Q
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import LeadView, ProjectAPIView, ReviewerView
from annotation.responses import CONTENT_TYPES
from annotation.validation import checked
from webapp.events import codebook, drawing, exports, labelling, runs
from webapp.events.api.shared import ExtractedEventSerializer, PagingSerializer, page_of, text
from webapp.events.fields import (
    EventFilterSerializer,
    EventListFilterSerializer,
    EventTypeDraftSerializer,
    EventTypeSerializer,
)
from webapp.events.models import Run
from webapp.events.selection import Selection
from webapp.jobs.api import JobSerializer, accepted


class ExtractionStartSerializer(serializers.Serializer[Any]):
    types = serializers.ListField(
        child=serializers.CharField(max_length=60), default=list, help_text='Names, or "all". None means every verb.'
    )


class ExtractionSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = ["finished_at", "model", "gazetteer", "types", "countries", "summary"]


class EventExportSerializer(EventListFilterSerializer):
    format = serializers.ChoiceField(exports.FORMATS, default="csv")


class EventSpotSerializer(serializers.Serializer[Any]):
    id = text()
    label = text()  # type: ignore[assignment]
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    precision = text()
    events = serializers.IntegerField()


class EventBarSerializer(serializers.Serializer[Any]):
    since = serializers.DateField()
    until = serializers.DateField()
    events = serializers.IntegerField()


class EventCountsSerializer(serializers.Serializer[Any]):
    places = EventSpotSerializer(many=True)
    timeline = EventBarSerializer(many=True)
    left_off = serializers.DictField(child=serializers.IntegerField())


class SentSentenceSerializer(serializers.Serializer[Any]):
    sentence = serializers.IntegerField()


class EventMatchSerializer(serializers.Serializer[Any]):
    sentence = text()
    verb = serializers.ListField(child=serializers.IntegerField())
    places = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    status = text()


class EventTypePreviewSerializer(serializers.Serializer[Any]):
    stories = serializers.IntegerField(help_text="How many were searched.")
    sentences = serializers.IntegerField(help_text="How many hold the words.")
    matches = EventMatchSerializer(many=True)
    near_misses = serializers.ListField(child=serializers.CharField())


@extend_schema(tags=["events"])
class Extraction(LeadView):
    @extend_schema(responses=ExtractionSerializer)
    def get(self, request: Request) -> Response:
        """The extraction that the map shows."""
        if not (run := runs.current_run(self.project)):
            raise Http404("No events have been extracted yet.")
        return Response(ExtractionSerializer(run).data)

    @extend_schema(request=ExtractionStartSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Extract events from all of the project's text. The map changes when the job ends."""
        return accepted(runs.start_extraction(self.project, checked(ExtractionStartSerializer, request.data)["types"]))


@extend_schema(tags=["events"])
class Events(ReviewerView):
    @extend_schema(
        parameters=[EventListFilterSerializer, PagingSerializer], responses=ExtractedEventSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """Extracted events, each once for each of its places."""
        filters = checked(EventListFilterSerializer, request.query_params)
        selection = Selection(runs.required_run(self.project), **filters)
        ids = list(selection.rows.order_by("pk").values_list("pk", flat=True)[page_of(request.query_params)])
        return Response(list(exports.records(selection, Q(pk__in=ids))))


@extend_schema(tags=["events"])
class EventCounts(ReviewerView):
    @extend_schema(parameters=[EventFilterSerializer], responses=EventCountsSerializer)
    def get(self, request: Request) -> Response:
        """What the map shows: events by place and by period, and how many it leaves off."""
        selection = Selection(runs.required_run(self.project), **checked(EventFilterSerializer, request.query_params))
        _, bars = drawing.timeline(selection.counts_by("event__date"))
        places, timeline = ([each._asdict() for each in rows] for rows in (drawing.spots(selection), bars))
        return Response({"places": places, "timeline": timeline, "left_off": selection.left_off()})


@extend_schema(tags=["events"])
class EventExport(ReviewerView):
    @extend_schema(
        parameters=[EventExportSerializer],
        responses={(200, CONTENT_TYPES[name].partition(";")[0]): OpenApiTypes.ANY for name in exports.FORMATS},
    )
    def get(self, request: Request) -> HttpResponseBase:
        """All the events that pass the filters, as CSV, GeoJSON or a self-contained HTML map."""
        filters = checked(EventExportSerializer, request.query_params)
        extension = filters.pop("format")
        return exports.export(Selection(runs.required_run(self.project), **filters), extension)


@extend_schema(tags=["events"])
class EventLabelling(ReviewerView):
    @extend_schema(request=None, responses=SentSentenceSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put an event's sentence at the front of the labelling queue."""
        return Response({"sentence": labelling.send_to_labelling(self.project, pk).pk})


@extend_schema(tags=["events"], request=EventTypeSerializer)
class EventTypes(LeadView):
    @extend_schema(responses=EventTypeSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The project's event types."""
        return Response(EventTypeSerializer(codebook.types_of(self.project), many=True).data)

    @extend_schema(responses={201: EventTypeSerializer})
    def post(self, request: Request) -> Response:
        """Add an event type."""
        saved = codebook.save_type(self.project, checked(EventTypeSerializer, request.data))
        return Response(EventTypeSerializer(saved).data, status=201)


@extend_schema(tags=["events"])
class EventTypeDetail(ProjectAPIView):
    @extend_schema(request=EventTypeSerializer, responses=EventTypeSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Replace an event type's name and rules."""
        existing = get_object_or_404(codebook.types_of(self.project), pk=pk)
        saved = codebook.save_type(self.project, checked(EventTypeSerializer, request.data), existing)
        return Response(EventTypeSerializer(saved).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete an event type. Its extracted events stay until the next extraction."""
        get_object_or_404(codebook.types_of(self.project), pk=pk).delete()
        return Response(status=204)


@extend_schema(tags=["events"])
class EventTypePreview(ProjectAPIView):
    @extend_schema(request=EventTypeDraftSerializer, responses=EventTypePreviewSerializer)
    def post(self, request: Request) -> Response:
        """The first matches of some rules. Nothing is stored."""
        return Response(codebook.preview(self.project, **checked(EventTypeDraftSerializer, request.data)))
