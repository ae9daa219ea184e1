from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.access import project_view
from annotation.importing.options import read_options
from annotation.models import Member, Role
from modeling.errors import SituateError
from modeling.places.importing import list_imports
from webapp.importing.forms import EncodingForm, UploadForm
from webapp.places import gazetteer


@project_view(Role.REVIEWER)
def gazetteer_page(request: HttpRequest, member: Member) -> HttpResponse:
    countries = gazetteer.site_gazetteer().countries
    context = {
        "countries": countries,
        "focus": {code: countries.get(code, code) for code in member.project.focus_countries},
        "imports": list_imports(gazetteer.folder()),
        "upload_form": UploadForm(),
        "encoding_form": EncodingForm(),
    }
    return render(request, "places/gazetteer.html", context)


@project_view(Role.LEAD, "POST")
def change_focus(request: HttpRequest, member: Member) -> HttpResponse:
    wanted = {*member.project.focus_countries, request.POST.get("add", "")} - {request.POST.get("remove")}
    gazetteer.set_focus(member.project, wanted)
    return redirect("gazetteer", member.project.slug)


@project_view(Role.LEAD, "POST")
def add_places(request: HttpRequest, member: Member) -> HttpResponse:
    gazetteer.check_administrator(member)
    upload, encoding = UploadForm(request.POST, request.FILES), EncodingForm(request.POST)
    if not (upload.is_valid() and encoding.is_valid()):
        raise SituateError("Choose a file that is not empty.")
    return redirect(gazetteer.start_import(member, upload.cleaned_data["file"], read_options(encoding.cleaned_data)))


@project_view(Role.LEAD, "POST")
def remove_places(request: HttpRequest, member: Member, import_id: str) -> HttpResponse:
    gazetteer.remove_import(member, import_id)
    return redirect("gazetteer", member.project.slug)
