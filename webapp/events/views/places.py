"""Place names that need a person's eye."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.validation import checked
from modeling.events.corrections import name_key
from modeling.places.place import Precision
from webapp import maps
from webapp.events import corrections, runs
from webapp.events.fields import PlaceCorrectionSerializer, PlaceNameFilterSerializer, PlaceQuestionSerializer
from webapp.events.selection import name_counts, place_names, with_locations, with_places
from webapp.places import gazetteer

NAMES_PER_PAGE = 50
EXAMPLES = 4


@project_view(Role.REVIEWER)
def names(request: HttpRequest, member: Member) -> HttpResponse:
    context = checked(PlaceNameFilterSerializer, request.GET)
    if run := runs.current_run(member.project):
        page = Paginator(place_names(run, **context), NAMES_PER_PAGE).get_page(request.GET.get("page"))
        context |= {"run": run, "page": page, "names": with_places(run, page)}
    return render(request, "events/names.html", context)


@project_view(Role.REVIEWER)
def correction_list(request: HttpRequest, member: Member) -> HttpResponse:
    listed = Paginator(member.project.corrections.select_related("member"), NAMES_PER_PAGE)
    return render(request, "events/corrections.html", {"page": listed.get_page(request.GET.get("page"))})


@project_view(Role.REVIEWER, "POST")
def withdraw(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    corrections.withdraw(get_object_or_404(member.project.corrections, pk=pk))
    return redirect("place_corrections", member.project.slug)


@project_view(Role.REVIEWER, "GET", "HEAD", "POST")
def correct(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        given, choice = request.POST.copy(), request.POST.get("choice", "")
        if choice != "point":
            given["lat"] = given["lon"] = ""
            given["not_a_place" if choice == "nothing" else "place"] = "true" if choice == "nothing" else choice
        made = corrections.correct(member, **checked(PlaceCorrectionSerializer, given))
        messages.success(request, f"“{made.name}” is now {made.label or 'left off the map'}.")
        return redirect("places", project.slug)
    asked = checked(PlaceQuestionSerializer, request.GET)
    context = asked | {
        "candidates": gazetteer.candidates(project, asked.get("q") or asked["name"]),
        "precisions": list(Precision),
    }
    if run := runs.current_run(project):
        mentions = run.mentions.filter(key=name_key(asked["name"]))
        context["examples"] = with_locations(run, mentions.select_related("event__passage").order_by("pk")[:EXAMPLES])
        context["guesses"] = name_counts(run, mentions)
    return render(request, "events/correct.html", context)


@project_view(Role.REVIEWER)
def candidate_map(request: HttpRequest, member: Member) -> HttpResponse:
    asked = checked(PlaceQuestionSerializer, request.GET)
    found = gazetteer.candidates(member.project, asked.get("q") or asked["name"])
    points = [
        maps.Marker(
            each["lat"], each["lon"], each["label"], hollow=Precision(each["precision"]).is_area, key=each["id"]
        )
        for each in found
    ]
    return maps.frame(
        request, maps.Map("Candidates", points, note="Click a candidate, or any other spot.", pickable=True)
    )
