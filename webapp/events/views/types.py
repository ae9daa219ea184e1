"""Defining event types."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.validation import checked
from modeling.errors import SituateError
from modeling.events.types import Rule
from webapp.events import codebook
from webapp.events.fields import EventTypeDraftSerializer, EventTypeSerializer
from webapp.events.models import pieces_of


@project_view(Role.LEAD)
def type_list(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "events/types.html", {"types": codebook.types_of(member.project)})


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def edit_type(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponse:
    existing = None if pk is None else get_object_or_404(codebook.types_of(member.project), pk=pk)
    draft: dict[str, Any] = {"name": existing.name, "rules": existing.rules} if existing else {"rules": []}
    problem = ""
    if request.method == "POST":
        if existing and "delete" in request.POST:
            existing.delete()
            return redirect("event_types", member.project.slug)
        draft = {"name": request.POST.get("name", ""), "rules": _posted_rules(request.POST)}
        try:
            codebook.save_type(member.project, checked(EventTypeSerializer, draft), existing)
        except SituateError as error:
            problem = str(error)
        else:
            messages.success(request, "Saved. Extract the events again to use it.")
            return redirect("event_types", member.project.slug)
    return render(request, "events/type.html", draft | {"existing": existing, "problem": problem})


@project_view(Role.LEAD, "POST")
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    draft = {"rules": _posted_rules(request.POST)} | (
        {"text": text} if (text := request.POST.get("text", "").strip()) else {}
    )
    context: dict[str, Any] = {"is_own_text": bool(text)}
    try:
        if draft["rules"]:
            found = codebook.preview(member.project, **checked(EventTypeDraftSerializer, draft))
            matches = [(pieces_of(m["sentence"], m["verb"], m["places"]), m["status"]) for m in found["matches"]]
            context |= {"found": found, "matches": matches}
    except SituateError as error:
        context["problem"] = str(error)
    return render(request, "events/preview.html", context)


def _posted_rules(posted: QueryDict) -> list[dict[str, list[str]]]:
    rows = zip(*(posted.getlist(part) for part in Rule._fields), strict=False)
    return [
        {part: [text] for part, text in zip(Rule._fields, row, strict=True)} for row in rows if "".join(row).strip()
    ]
