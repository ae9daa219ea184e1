"""Sending files, and pages whose tables and charts can be downloaded."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol, runtime_checkable

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "geojson": "application/geo+json",
    "html": "text/html; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "svg": "image/svg+xml",
    "tex": "application/x-tex",
}


@runtime_checkable
class Downloadable(Protocol):
    @property
    def name(self) -> str: ...

    def as_file(self, extension: str) -> str | None:
        """The content in that format, or None if it has no such form."""


def attachment(filename: str, chunks: Iterable[bytes] | Iterable[str]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type=CONTENT_TYPES[filename.rpartition(".")[2]])
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def render_report(request: HttpRequest, template: str, context: Mapping[str, Any]) -> HttpResponseBase:
    """The page or, for `?download=NAME.EXTENSION`, the table or chart of that name anywhere in its context."""
    filename = request.GET.get("download")
    if filename is None:
        return render(request, template, context)
    name, _, extension = filename.rpartition(".")
    for item in _downloadables(context):
        if item.name == name and (content := item.as_file(extension)) is not None:
            return attachment(filename, [content])
    raise Http404("This page has no such table or chart.")


def _downloadables(value: object) -> Iterator[Downloadable]:
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _downloadables(item)
    elif hasattr(type(value), "as_file") and isinstance(value, Downloadable):
        yield value
