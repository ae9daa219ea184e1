"""The pages of versions, whatever their purpose."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from annotation.access import project_view
from annotation.models import Member, Project, Role
from annotation.responses import render_report
from modeling.tables import Table
from webapp.training import pruning, tables, versions
from webapp.training.comparison import compare
from webapp.training.forms import TrainingForm
from webapp.training.models import ModelVersion
from webapp.training.purposes import Purpose, purpose_of, purposes
from webapp.training.runs import start_training


def version_or_404(project: Project, pk: object) -> ModelVersion:
    if not str(pk).isdecimal() or len(str(pk)) > 18:
        raise Http404("This project has no such model version.")
    return get_object_or_404(project.versions.select_related("snapshot"), pk=pk)


def purpose_or_404(name: str) -> Purpose:
    if name not in purposes():
        raise Http404("There is no such model.")
    return purposes()[name]


def zip_response(version: ModelVersion) -> FileResponse:
    name = f"{version.project.slug}-{version.kind}-{version.number}.zip"
    return FileResponse(versions.as_zip(version), as_attachment=True, filename=name)


@project_view(Role.LEAD, "POST")
def retrain(request: HttpRequest, member: Member) -> HttpResponse:
    kind, options = TrainingForm(request.POST).choice()
    start_training(member.project, kind, **options)
    return redirect(purpose_of(kind).route, member.project.slug)


@project_view(Role.LEAD)
def version_list(request: HttpRequest, member: Member, purpose: str) -> HttpResponseBase:
    serves = purpose_or_404(purpose)
    table = tables.versions_table(serves, list(member.project.versions.filter(purpose=purpose).defer("card")))
    return render_report(request, "training/versions.html", {"purpose": serves, "table": table})


@project_view(Role.LEAD)
def version_page(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    version = version_or_404(member.project, pk)
    purpose = version.serves
    row = tables.metric_cells(purpose, version.scores, strong=True)
    context = {
        "version": version,
        "purpose": purpose,
        "table": Table("scores", "Test scores", tables.metric_columns(purpose), [row], tables.INTERVALS),
        "charts": tables.history_charts(version),
        "settings": sorted(version.card.get("settings", {}).items()),
        "libraries": sorted(version.card.get("libraries", {}).items()),
    }
    return render_report(request, "training/version.html", context)


@project_view(Role.LEAD)
def compare_page(request: HttpRequest, member: Member) -> HttpResponseBase:
    old, new = (version_or_404(member.project, request.GET.get(side)) for side in ("old", "new"))
    comparison = compare(old, new)
    groups = {
        "all": comparison.changes,
        "better": [change for change in comparison.changes if change.gain > 0],
        "worse": [change for change in comparison.changes if change.gain < 0],
    }
    show = request.GET.get("show", "all")
    context = {
        "old": old,
        "new": new,
        "purpose": new.serves,
        "versions": member.project.versions.filter(purpose=new.purpose).defer("card"),
        "comparison": comparison,
        "table": tables.comparison_table(comparison, old, new) if comparison.new else None,
        "counts": {name: len(changes) for name, changes in groups.items()},
        "show": show,
        "page": Paginator(groups.get(show, comparison.changes), 25).get_page(request.GET.get("page")),
    }
    return render_report(request, "training/compare.html", context)


@project_view(Role.LEAD, "POST")
def promote(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member.project, pk)
    versions.promote(version)
    messages.success(request, f"Version {version.number} is live.")
    return redirect(version.serves.route, member.project.slug)


@project_view(Role.LEAD, "POST")
def roll_back(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    version = version_or_404(member.project, pk)
    live = versions.roll_back(version)
    messages.success(request, f"Rolled back to {live.label if live else version.serves.fallback}.")
    return redirect(version.serves.route, member.project.slug)


@project_view(Role.LEAD)
def download(request: HttpRequest, member: Member, pk: int) -> FileResponse:
    return zip_response(version_or_404(member.project, pk))


@project_view(Role.LEAD, "POST")
def prune(request: HttpRequest, member: Member, purpose: str) -> HttpResponse:
    route = purpose_or_404(purpose).route
    messages.success(request, f"Removed {pruning.prune(member.project, purpose=purpose)}.")
    return redirect(route, member.project.slug)
