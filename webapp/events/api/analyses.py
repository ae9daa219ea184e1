from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import LeadView, ProjectAPIView, ReviewerView
from annotation.importing.options import DATE_ORDERS, read_options
from annotation.validation import checked
from webapp.events import nearby, runs, sampling
from webapp.events.api.shared import ExtractedEventSerializer
from webapp.events.fields import EventSampleDrawSerializer, NearnessQuestionSerializer
from webapp.events.models import PointTable, Sample, SampleItem
from webapp.events.selection import Selection
from webapp.importing.api import FileSerializer, column_field
from webapp.importing.uploads import Upload
from webapp.jobs.api import JobSerializer, accepted


class EventTallySerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField()
    reviewed = serializers.IntegerField()
    verdicts = serializers.DictField(child=serializers.IntegerField())
    precision = serializers.FloatField(allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="Wilson, 95%.")


class EventSampleSerializer(serializers.ModelSerializer[Sample]):
    result = serializers.SerializerMethodField()

    class Meta:
        model = Sample
        fields = ["id", "description", "population", "created_at", "result"]

    @extend_schema_field(EventTallySerializer)
    def get_result(self, sample: Sample) -> Any:
        return EventTallySerializer(sampling.tally(sample)).data


class EventSampleItemSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    event = ExtractedEventSerializer(source="shown", read_only=True)
    verdict = serializers.CharField(allow_blank=True, help_text="right, or what is wrong: event, link or place")


class PointFileSerializer(FileSerializer):
    lat_column = column_field("By default, one with a usual name.")
    lon_column = column_field("By default, one with a usual name.")
    date_column = column_field("By default, one with a usual name.")
    name_column = column_field("Empty for none.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False, help_text="For dates like 3/4/2016.")


class PointTableSerializer(serializers.ModelSerializer[PointTable]):
    class Meta:
        model = PointTable
        fields = ["id", "name", "rows", "skipped", "created_at"]


class NearnessCellSerializer(serializers.Serializer[Any]):
    km = serializers.FloatField()
    days = serializers.IntegerField()
    near = serializers.FloatField(help_text="The weight that lies near an event.")
    share = serializers.FloatField(allow_null=True)
    events = serializers.IntegerField(help_text="Those that are placed finely enough for this distance.")
    too_coarse = serializers.IntegerField()


class NearnessSerializer(NearnessCellSerializer):
    total = serializers.FloatField()
    undated = serializers.IntegerField(help_text="Events left out for want of a date.")
    points_outside_period = serializers.IntegerField(help_text="Before the first event or after the last.")
    points_without_weight = serializers.IntegerField()
    grid = NearnessCellSerializer(many=True)


@extend_schema(tags=["events"])
class Samples(LeadView):
    @extend_schema(responses=EventSampleSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Samples drawn for review, each with its precision so far."""
        return Response(EventSampleSerializer(self.project.event_samples.all(), many=True).data)

    @extend_schema(request=EventSampleDrawSerializer, responses={201: EventSampleSerializer})
    def post(self, request: Request) -> Response:
        """Draw a random sample of the mapped events that pass the filters."""
        given = checked(EventSampleDrawSerializer, request.data)
        size = given.pop("size")
        sample = sampling.draw(Selection(runs.required_run(self.project), **given), size)
        return Response(EventSampleSerializer(sample).data, status=201)


@extend_schema(tags=["events"])
class SampleItems(ReviewerView):
    @extend_schema(responses=EventSampleItemSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A sample's events, in the order to review them."""
        items = get_object_or_404(self.project.event_samples, pk=pk).items.all()
        return Response(EventSampleItemSerializer(items, many=True).data)


@extend_schema(tags=["events"])
class SampleItemDetail(ReviewerView):
    @extend_schema(request=EventSampleItemSerializer, responses=EventSampleItemSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Judge one event of a sample."""
        item = get_object_or_404(SampleItem, sample__project=self.project, pk=pk)
        sampling.judge(self.member, item, checked(EventSampleItemSerializer, request.data)["verdict"])
        return Response(EventSampleItemSerializer(item).data)


@extend_schema(tags=["events"])
class PointTables(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=PointTableSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The uploaded tables of dated points."""
        return Response(PointTableSerializer(self.project.point_tables.all(), many=True).data)

    @extend_schema(request=PointFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Upload dated points. The job's result has the id of the new `table`."""
        given = checked(PointFileSerializer, request.data)
        upload = Upload.save(self.project.pk, given["file"])
        return accepted(nearby.start_reading(self.project, upload, read_options(given)))


@extend_schema(tags=["events"])
class PointTableDetail(ProjectAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a table of points."""
        nearby.remove(get_object_or_404(self.project.point_tables, pk=pk))
        return Response(status=204)


@extend_schema(tags=["events"])
class PointNearness(ProjectAPIView):
    @extend_schema(parameters=[NearnessQuestionSerializer], responses=NearnessSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The share of a table that lies near an event, with a sensitivity grid."""
        table = get_object_or_404(self.project.point_tables, pk=pk)
        return Response(nearby.compare(table, **checked(NearnessQuestionSerializer, request.query_params)).result())
