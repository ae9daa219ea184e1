from django.http import HttpRequest, HttpResponseBase

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.responses import render_report


@project_view(Role.LEAD)
def results_page(request: HttpRequest, member: Member) -> HttpResponseBase:
    return render_report(request, "training/linker/results.html", {})
