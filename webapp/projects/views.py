from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotation.access import project_view, projects_of, signed_in
from annotation.models import Member, Role
from annotation.projects import LONGEST_NAME, create_project
from webapp.jobs.control import listed
from webapp.jobs.models import Job
from webapp.projects.summary import may_create_projects, totals


class NewProjectForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, label="Name")


@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = NewProjectForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not may_create_projects(user):
        raise PermissionDenied("Only administrators and leads start projects.")
    if form.is_valid():
        return redirect(create_project(form.cleaned_data["name"], user))
    context = {"projects": projects_of(user), "form": form, "may_create": may_create_projects(user)}
    return render(request, "projects/home.html", context)


@project_view(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "mine": member.answers.filter(is_current=True).count(),
        "totals": totals(member.project) if member.reviews else None,
        "jobs": listed(member.project).filter(state__in=Job.ACTIVE) if member.leads else [],
    }
    return render(request, "projects/overview.html", context)
