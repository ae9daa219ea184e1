from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from annotation.access import project_view
from annotation.labelling.guidelines import DEFAULT_GUIDELINES
from annotation.models import Answer, Member, Role
from annotation.queue.leases import MOST_HELD


@never_cache
@project_view(Role.ANNOTATOR)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context = {
        # Two sites can have the same address and ids, one after the other, and must not share unsent answers.
        "storage_key": f"situate {project.created_at.timestamp()} {member.pk}",
        "hold": MOST_HELD,
        "answered": member.answers.filter(is_current=True).exclude(kind=Answer.Kind.PRACTICE).count(),
        "guidelines": project.guidelines or DEFAULT_GUIDELINES,
    }
    return render(request, "labelling/label.html", context)
