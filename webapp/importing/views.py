from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import project_view
from annotation.models import Member, Role
from modeling.errors import SituateError
from modeling.files import DOCUMENT_COLUMNS, ReadOptions
from webapp.importing import previews, work
from webapp.importing.api import export_response
from webapp.importing.forms import ExportForm, LabelsForm, PlainTextForm, TableForm, UploadForm
from webapp.importing.uploads import Upload


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def data(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return redirect("upload", project.slug, Upload.save(project.pk, form.cleaned_data["file"]).key)
    context = {
        "upload_form": form,
        "export_form": ExportForm(),
        "imports": work.imports_of(project)[:8],
        "counts": {
            "Documents": project.documents.count(),
            "Sentences": project.sentences.count(),
            "Answers": project.answers.filter(is_current=True).count(),
            "Gold labels": project.gold_items.count(),
        },
    }
    return render(request, "importing/data.html", context)


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def upload_page(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    """GET previews the file under the choices made so far, and POST imports it."""
    project, upload = member.project, Upload.find(member.project_id, key)
    choices = request.POST if request.method == "POST" else request.GET
    encoding, one_per_line = choices.get("encoding") or None, bool(choices.get("one_per_line"))
    recognised = previews.kind_of(upload.path, encoding)
    kind = "table" if recognised == "labels" and choices.get("as") == "documents" else recognised
    context: dict[str, Any] = {"upload": upload, "kind": kind, "recognised": recognised}
    form: LabelsForm | PlainTextForm | TableForm
    if kind == "table":
        form = TableForm(choices, upload.path, DOCUMENT_COLUMNS)
        context["problem"] = form.problem
    else:
        form = LabelsForm(choices) if kind == "labels" else PlainTextForm(choices)
        try:
            if kind == "labels":
                context |= previews.first_labels(upload.path, encoding)
            else:
                context |= previews.first_texts(upload.path, encoding, one_per_line)
        except SituateError as error:
            context["problem"] = str(error)
    if request.method != "POST" or context.get("problem") or not form.is_valid():
        return render(request, "importing/upload.html", context | {"form": form})
    if kind == "labels":
        job = work.start_labels(project, upload, encoding, form.cleaned_data["gold"] or None)
    else:
        options = form.options if isinstance(form, TableForm) else ReadOptions(encoding)
        job = work.start_documents(project, upload, options, one_per_line)
    return redirect("import_report", project.slug, job.pk)


@project_view(Role.LEAD, "POST")
def discard_upload(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    with suppress(SituateError):
        Upload.find(member.project_id, key).delete()
    return redirect("data", member.project.slug)


@project_view(Role.LEAD, "POST")
def import_corpus(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect("import_report", member.project.slug, work.start_corpus(member.project).pk)


@project_view(Role.LEAD)
def import_report(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(work.imports_of(member.project), pk=pk)
    context: dict[str, Any] = {"job": job}
    with suppress(SituateError):
        context["upload"] = Upload.find(member.project_id, job.arguments.get("key", ""))
    return render(request, "importing/report.html", context)


@project_view(Role.LEAD)
def export(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = ExportForm(request.GET)
    if not form.is_valid():
        raise SituateError("Choose the export's format on the Data page.")
    return export_response(member.project, **form.cleaned_data)
