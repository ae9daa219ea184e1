from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.access import project_view
from annotation.models import Member, Role
from webapp.erasure.targets import Target, search
from webapp.erasure.work import start_erasure


@project_view(Role.LEAD)
def choose(request: HttpRequest, member: Member) -> HttpResponse:
    words = request.GET.get("search", "").strip()
    found = list(search(member.project, words)) if words else []
    return render(request, "erasure/choose.html", {"words": words, "found": found})


@project_view(Role.LEAD, "GET", "POST")
def confirm(request: HttpRequest, member: Member, kind: str, pk: int) -> HttpResponse:
    target = Target.find(member.project, kind, pk)
    if request.method == "POST":
        return redirect(start_erasure(target, request.POST.get("confirmation", ""), "delete_models" in request.POST))
    return render(request, "erasure/confirm.html", {"target": target})
