"""Uploading dated points, and comparing them with the events."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.gzip import gzip_page

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.responses import attachment, render_report
from annotation.validation import checked
from modeling.events.points import POINT_COLUMNS
from webapp import maps
from webapp.events import nearby
from webapp.events.fields import NearnessQuestionSerializer
from webapp.events.views.shared import filter_context
from webapp.importing.forms import TableForm, UploadForm
from webapp.importing.uploads import Upload


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def table_list(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return redirect("point_upload", project.slug, Upload.save(project.pk, form.cleaned_data["file"]).key)
    return render(request, "events/point_tables.html", {"form": form, "tables": project.point_tables.all()})


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def upload_page(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    upload = Upload.find(member.project_id, key)
    form = TableForm(request.POST if request.method == "POST" else request.GET, upload.path, POINT_COLUMNS)
    if request.method == "POST" and form.is_valid():
        return redirect(nearby.start_reading(member.project, upload, form.options))
    return render(request, "events/point_upload.html", {"upload": upload, "form": form})


@project_view(Role.LEAD)
def table_page(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    comparison = _comparison(request, member, pk)
    if request.GET.get("download") == "map.html":
        return attachment(f"{member.project.slug}-nearby.html", [maps.export(comparison.map())])
    result = comparison.result()
    context = {
        "comparison": comparison,
        "result": result,
        "share": "–" if result["share"] is None else f"{result['share']:.1%}",
        "weights": list(comparison.points.weights),
        "unusable": list(comparison.points.unusable.items()),
        "table": comparison.grid_table(result),
    }
    return render_report(request, "events/point_table.html", context | filter_context(request, comparison.selection))


@gzip_page
@project_view(Role.LEAD)
def table_map(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return maps.frame(request, _comparison(request, member, pk).map())


@project_view(Role.LEAD, "POST")
def remove_table(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    nearby.remove(get_object_or_404(member.project.point_tables, pk=pk))
    return redirect("point_tables", member.project.slug)


def _comparison(request: HttpRequest, member: Member, pk: int) -> nearby.Nearness:
    table = get_object_or_404(member.project.point_tables, pk=pk)
    return nearby.compare(table, **checked(NearnessQuestionSerializer, request.GET))
