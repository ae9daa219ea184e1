"""What the pages that filter events have in common."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest

from annotation.validation import checked
from webapp.events.fields import EventFilterSerializer
from webapp.events.selection import Selection

CONFIDENCES = (0.5, 0.7, 0.9)


def filter_context(request: HttpRequest, selection: Selection) -> dict[str, Any]:
    """For `events/filters.html` and `events/tabs.html`. `query` carries the filters to another page."""
    run, filters = selection.run, checked(EventFilterSerializer, request.GET)
    return {
        "run": run,
        "selection": selection,
        "query": urlencode({name: value for name, value in filters.items() if value}),
        "type_choices": sorted({*run.summary["types"], selection.type or ""} - {""}),
        "source_choices": sorted({*run.summary["sources"], selection.source or ""} - {""}),
        "confidence_choices": sorted({*CONFIDENCES, selection.confidence or 0} - {0}),
    }
