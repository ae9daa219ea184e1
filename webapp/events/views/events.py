"""The event map, and the list behind it."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.gzip import gzip_page

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.validation import checked
from modeling.errors import SituateError
from modeling.places.place import number_of
from webapp import maps
from webapp.events import codebook, drawing, exports, labelling, runs
from webapp.events.fields import EventFilterSerializer, EventListFilterSerializer
from webapp.events.selection import Selection, with_locations
from webapp.events.views.shared import filter_context

PLACES_BESIDE_THE_MAP = 100
EVENTS_PER_PAGE = 30


@project_view(Role.REVIEWER)
def event_map(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    run, latest = runs.current_run(project), project.extractions.select_related("job").order_by("pk").last()
    context: dict[str, Any] = {
        "job": runs.active_job(project),
        "failed": latest.job if latest and latest.job and latest.job.state == "failed" else None,
        "has_text": runs.has_text(project),
        "types": codebook.types_of(project),
        "used_types": [each["name"] for each in run.types] if run else [],
    }
    if run:
        selection = Selection(run, **checked(EventFilterSerializer, request.GET))
        counts, days = selection.counts_by("place"), selection.counts_by("event__date")
        period, bars = drawing.timeline(days)
        context |= filter_context(request, selection) | {
            "total": sum(counts.values()),
            "place_count": len(counts),
            "spots": drawing.spots_of(selection, counts, PLACES_BESIDE_THE_MAP),
            "left_off": selection.left_off(),
            "period": period,
            "bars": bars,
            "tallest": max((bar.events for bar in bars), default=0),
            "undated": days.get(None, 0),
        }
    return render(request, "events/map.html", context)


@gzip_page
@project_view(Role.REVIEWER)
def map_frame(request: HttpRequest, member: Member) -> HttpResponse:
    selection = Selection(runs.required_run(member.project), **checked(EventFilterSerializer, request.GET))
    return maps.frame(request, drawing.event_map(selection))


@project_view(Role.REVIEWER)
def event_list(request: HttpRequest, member: Member) -> HttpResponse:
    """Also the panel beside the map, which asks for one place."""
    if not (run := runs.current_run(member.project)):
        return redirect("events", member.project.slug)
    selection = Selection(run, **checked(EventListFilterSerializer, request.GET))
    ids = selection.rows.order_by(F("event__date").asc(nulls_last=True), "pk").values_list("pk", flat=True)
    page = Paginator(ids, EVENTS_PER_PAGE).get_page(request.GET.get("page"))
    found = run.mentions.select_related("event__passage").in_bulk(list(page))
    context = filter_context(request, selection) | {
        "page": page,
        "mentions": with_locations(run, (found[pk] for pk in page if pk in found)),
        "location": selection.place and run.locations.filter(number=number_of(selection.place) or 0).first(),
    }
    return render(request, "events/panel.html" if "panel" in request.GET else "events/list.html", context)


@project_view(Role.REVIEWER)
def export(request: HttpRequest, member: Member, extension: str) -> HttpResponseBase:
    if extension not in exports.FORMATS:
        raise Http404
    filters = checked(EventListFilterSerializer, request.GET)
    return exports.export(Selection(runs.required_run(member.project), **filters), extension)


@project_view(Role.LEAD, "POST")
def extract(request: HttpRequest, member: Member) -> HttpResponse:
    by_type = request.POST.get("scope") == "types"
    if by_type and "type" not in request.POST:
        raise SituateError("Tick at least one event type, or choose every verb.")
    runs.start_extraction(member.project, request.POST.getlist("type") if by_type else [])
    return redirect("events", member.project.slug)


@project_view(Role.REVIEWER, "POST")
def send_to_labelling(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    try:
        labelling.send_to_labelling(member.project, pk)
    except SituateError as error:
        return render(request, "events/event.html#sent", {"problem": str(error)})
    return render(request, "events/event.html#sent")
