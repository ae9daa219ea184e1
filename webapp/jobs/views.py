from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import project_view
from annotation.models import Member, Role
from webapp.jobs import control


@project_view(Role.LEAD)
def job_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = Paginator(control.listed(member.project), 30).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"page": page})


@project_view(Role.LEAD)
def job_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return render(request, "jobs/job.html", {"job": get_object_or_404(control.listed(member.project), pk=pk)})


@project_view(Role.LEAD)
def job_progress(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """What `jobs/progress.html` polls. When the job ends, the page that shows it reloads."""
    job = get_object_or_404(control.listed(member.project), pk=pk)
    return render(request, "jobs/progress.html", {"job": job}) if job.is_active else HttpResponseClientRefresh()


@project_view(Role.LEAD, "POST")
def cancel_job(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(control.listed(member.project), pk=pk)
    control.cancel(job)
    return redirect(job)
