from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotation.access import project_view, projects_of, signed_in
from annotation.models import Member, Role
from annotation.projects import LONGEST_NAME, create_numbered_project, create_project
from annotation.quality.warnings import warnings_of
from webapp.importing.work import start_corpus
from webapp.jobs.control import listed
from webapp.jobs.models import Job
from webapp.projects.sample import start_sample
from webapp.projects.summary import check_may_create_projects, may_create_projects, steps

CORPUS_PROJECT = "Event corpus"


@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST":
        context = {"projects": projects_of(user), "may_create": may_create_projects(user), "longest": LONGEST_NAME}
        return render(request, "projects/home.html", context)
    check_may_create_projects(user)
    with transaction.atomic():
        match request.POST.get("start"):
            case "sample":
                return redirect(start_sample(user).project)
            case "corpus":
                job = start_corpus(create_numbered_project(CORPUS_PROJECT, user))
                return redirect("import_report", job.project.slug, job.pk)
            case "upload":
                return redirect("data", create_numbered_project(CORPUS_PROJECT, user).slug)
            case _:
                return redirect("data", create_project(request.POST.get("name", ""), user).slug)


@project_view(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "steps": steps(member),
        "warnings": warnings_of(member.project) if member.reviews else [],
        "jobs": listed(member.project).filter(state__in=Job.ACTIVE) if member.leads else [],
    }
    return render(request, "projects/overview.html", context)
