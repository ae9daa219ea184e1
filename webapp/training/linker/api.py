"""The linker's API. Spans are `[start, end]` in code points."""

from collections.abc import Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from annotation.validation import checked
from modeling.linking.mistakes import FACETS, Kind
from modeling.spans import MAX_SENTENCE_CHARACTERS
from modeling.tables import Cell, Table
from webapp.jobs import control
from webapp.jobs.api import JobSerializer, accepted
from webapp.training.forms import MOST_EPOCHS
from webapp.training.linker import rescoring, studies
from webapp.training.linker.errors import Errors
from webapp.training.linker.standings import CurrentGold
from webapp.training.linker.views import TRY, experiment_or_404, linker_or_404

MOST_SENTENCES = 500
STUDY = OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(studies.EXPERIMENTS))


def span_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2, **options)


def text_field() -> serializers.CharField:
    return serializers.CharField(max_length=MAX_SENTENCE_CHARACTERS, trim_whitespace=False)


class TableSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    note = serializers.CharField(allow_blank=True)
    rows = serializers.ListField(child=serializers.DictField(), help_text="Values by column, with their intervals.")


class TrialSerializer(serializers.Serializer[Any]):
    text = text_field()
    verb = span_field(default=None, allow_null=True, help_text="A verb to add to those that spaCy finds.")


class LinkedVerbSerializer(serializers.Serializer[Any]):
    verb = span_field()
    locations = serializers.ListField(child=span_field(), read_only=True)
    confidence = serializers.FloatField(read_only=True, help_text="The chance that the whole answer is right.")


class TriedSerializer(serializers.Serializer[Any]):
    model = serializers.CharField()
    tokens = serializers.ListField(child=span_field())
    events = LinkedVerbSerializer(many=True)


class LinkedSentenceSerializer(LinkedVerbSerializer):
    text = text_field()


class LinkingSerializer(serializers.Serializer[Any]):
    model = serializers.CharField(read_only=True)
    sentences = serializers.ListField(child=LinkedSentenceSerializer(), max_length=MOST_SENTENCES)


class LinkerErrorSerializer(LinkedSentenceSerializer):
    gold = serializers.ListField(child=span_field())
    kinds = serializers.ListField(child=serializers.CharField())


class LinkerErrorsSerializer(serializers.Serializer[Any]):
    errors = LinkerErrorSerializer(many=True)  # type: ignore[assignment]
    tables = TableSerializer(many=True)


class StudyOptionsSerializer(serializers.Serializer[Any]):
    epochs = serializers.IntegerField(required=False, min_value=1, max_value=MOST_EPOCHS, help_text="For a trial run.")


class StudySerializer(serializers.Serializer[Any]):
    created_at = serializers.DateTimeField()
    summary = serializers.CharField(allow_blank=True)
    tables = TableSerializer(many=True)


def as_json(tables: Iterable[Table]) -> list[dict[str, Any]]:
    def values(table: Table, cells: Iterable[Cell]) -> dict[str, Any]:
        titled = list(zip((column.title for column in table.columns), cells, strict=True))
        intervals = {f"{title} interval": cell.interval for title, cell in titled if cell.interval}
        return {title: cell.value for title, cell in titled} | intervals

    return [
        {"name": table.name, "title": table.title, "note": table.note}
        | {"rows": [values(table, (shown.cell for shown in row)) for row in table.shown_rows]}
        for table in tables
    ]


@extend_schema(tags=["models"], responses=TableSerializer(many=True))
class Results(ProjectAPIView):
    def get(self, request: Request, pk: int) -> Response:
        """A linker beside the nearest-place baseline and the annotators. Empty if it has no test scores."""
        return Response(as_json(CurrentGold(self.project).version_tables(linker_or_404(self.project, pk))))


@extend_schema(
    tags=["models"],
    parameters=[OpenApiParameter("kind", enum=[kind.value for kind in Kind]), *map(OpenApiParameter, FACETS)],
    responses=LinkerErrorsSerializer,
)
class ErrorList(ProjectAPIView):
    def get(self, request: Request, pk: int) -> Response:
        """A linker's wrong answers on the test set, the surest first, and its scores by slice."""
        errors = Errors(linker_or_404(self.project, pk), request.query_params.dict())
        listed = [
            {
                "text": sentence.text,
                "verb": sentence.characters(item.example.trigger),
                "gold": list(map(sentence.characters, item.example.locations)),
                "locations": list(map(sentence.characters, item.predicted)),
                "confidence": item.confidence,
                "kinds": sorted({mistake.kind for mistake in item.mistakes}),
            }
            for item in errors.chosen()
            for sentence in [item.example.sentence]
        ]
        return Response({"errors": listed, "tables": as_json(errors.tables())})


@extend_schema(tags=["models"], request=None, responses={202: JobSerializer})
class Scoring(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """Score every linker again, on the test gold as it is now."""
        return accepted(rescoring.start_scoring(self.project))


@extend_schema(tags=["models"], parameters=[STUDY])
class StudyDetail(ProjectAPIView):
    @extend_schema(responses=StudySerializer)
    def get(self, request: Request, name: str) -> Response:
        """An experiment's latest result."""
        experiment_or_404(name)
        study = get_object_or_404(self.project.studies, name=name)
        found = studies.findings(study)
        return Response({"created_at": study.created_at, "summary": found.summary, "tables": as_json(found.tables)})

    @extend_schema(request=StudyOptionsSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Run an experiment."""
        experiment_or_404(name)
        return accepted(studies.start_study(self.project, name, **checked(StudyOptionsSerializer, request.data)))


@extend_schema(tags=["models"], request=TrialSerializer, responses=TriedSerializer)
class Trial(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """A sentence's verbs, each with the places that the live linker gives it."""
        return Response(control.ask(self.project, TRY, **checked(TrialSerializer, request.data)))


@extend_schema(tags=["models"], request=LinkingSerializer, responses=LinkingSerializer)
class SentenceLinking(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """The places of the given verbs, by the live linker. For more than 500 sentences, use the `link` command."""
        return Response(control.ask(self.project, "link", **checked(LinkingSerializer, request.data)))
