from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from annotation.exporting import export_labels
from annotation.formats import WRITERS
from annotation.importing.options import DATE_ORDERS, read_options
from annotation.models import GoldItem, Project
from annotation.responses import CONTENT_TYPES, attachment
from annotation.validation import checked
from modeling.files import DOCUMENT_COLUMNS, preview
from webapp.importing import work
from webapp.importing.uploads import Upload
from webapp.jobs.api import JobSerializer, accepted


def column_field(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=200, help_text=help_text)


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    encoding = serializers.CharField(
        required=False, max_length=40, help_text="Such as cp1256. UTF-8, UTF-16 and Windows-1252 are recognised."
    )


class LabelFileSerializer(FileSerializer):
    gold = serializers.ChoiceField(GoldItem.Use.choices, required=False, help_text="Store the labels as gold.")


class DocumentFileSerializer(FileSerializer):
    text_column = column_field("By default, one with a usual name, such as text or body.")
    id_column = column_field("Empty for none.")
    date_column = column_field("Empty for none.")
    source_column = column_field("Empty for none.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False, help_text="For dates like 3/4/2016.")
    one_per_line = serializers.BooleanField(default=False, help_text="Each line of plain text is a document.")


class TablePreviewSerializer(serializers.Serializer[Any]):
    columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField(allow_blank=True)))
    found = serializers.DictField(child=serializers.CharField(), help_text="The column that each role is read from.")


class LabelExportSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITERS), default="situate")
    resolved = serializers.BooleanField(default=False, help_text="The labels that count, not every answer.")
    labelled_only = serializers.BooleanField(default=False, help_text="Leave out sentences without labels.")


def export_response(project: Project, format: str, resolved: object, labelled_only: object) -> HttpResponseBase:
    name = f"{project.slug}-{'resolved' if resolved else 'answers'}"
    name += "" if format in ("situate", "csv") else f"-{format}"
    chunks = export_labels(project, format, resolved=bool(resolved), labelled_only=bool(labelled_only))
    return attachment(f"{name}.{WRITERS[format].extension}", chunks)


@extend_schema(tags=["data"])
class Labels(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        parameters=[LabelExportSerializer],
        responses={
            (200, CONTENT_TYPES[writer.extension].partition(";")[0]): OpenApiTypes.ANY for writer in WRITERS.values()
        },
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Export the sentences with their answers and gold."""
        return export_response(self.project, **checked(LabelExportSerializer, request.query_params))

    @extend_schema(request=LabelFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import labels from Situate, Prodigy, Label Studio or doccano. The job's result is the report."""
        given = checked(LabelFileSerializer, request.data)
        upload = Upload.save(self.project.pk, given["file"])
        return accepted(work.start_labels(self.project, upload, given.get("encoding"), given.get("gold")))


@extend_schema(tags=["data"])
class Documents(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=DocumentFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import raw text: plain, CSV, TSV, xlsx, JSON or JSONL, or a zip or gzip of those."""
        given = checked(DocumentFileSerializer, request.data)
        upload = Upload.save(self.project.pk, given["file"])
        return accepted(work.start_documents(self.project, upload, read_options(given), given["one_per_line"]))


@extend_schema(tags=["data"])
class DocumentsPreview(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=DocumentFileSerializer, responses=TablePreviewSerializer)
    def post(self, request: Request) -> Response:
        """A table's columns and first rows. Nothing is stored."""
        given = checked(DocumentFileSerializer, request.data)
        upload = Upload.save(self.project.pk, given["file"])
        try:
            return Response(TablePreviewSerializer(preview(upload.path, DOCUMENT_COLUMNS, read_options(given))).data)
        finally:
            upload.delete()


@extend_schema(tags=["data"])
class CorpusImport(ProjectAPIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Download and import the corpus of Halterman 2019."""
        return accepted(work.start_corpus(self.project))
