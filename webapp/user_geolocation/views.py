from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.responses import render_report
from modeling.entities.labels import STAND_IN_MISSING, TYPES
from modeling.errors import SituateError
from modeling.files import ReadOptions
from modeling.tables import Cell, Column, Table
from webapp import maps
from webapp.importing.uploads import Upload
from webapp.training.live import live_version
from webapp.user_geolocation import drawing, import_jobs, locating, people, reports, study
from webapp.user_geolocation.forms import EntitiesForm, PastedPostsForm, PostsForm

ENTITIES_PER_PAGE = 25


@project_view(Role.LEAD)
def results(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    live = live_version(project, "locator")
    context: dict[str, Any] = {"live": live, "has_users": project.posters.exists(), "maps": drawing.TITLES}
    context["shown_map"] = request.GET["map"] if request.GET.get("map") in drawing.TITLES else "homes"
    if live and live.scores:
        context |= {"table": reports.metrics(project, live), "charts": reports.curves(live)}
    return _page(request, member, "results", context)


@project_view(Role.LEAD)
def version_map(request: HttpRequest, member: Member, pk: int, name: str) -> HttpResponse:
    version = get_object_or_404(member.project.versions, purpose="locator", pk=pk)
    if name == "chances":
        try:
            chances = {int(key[1:]): float(value) for key, value in request.GET.dict().items() if key.startswith("r")}
        except ValueError:
            raise SituateError("This map's address is damaged. Send the posts again.") from None
        return maps.frame(request, drawing.chances(version, chances))
    if name not in drawing.OF_A_VERSION:
        raise Http404
    return maps.frame(request, drawing.OF_A_VERSION[name](version))


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def posts(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    form = PostsForm(request.POST, request.FILES) if request.method == "POST" else PostsForm()
    if form.is_valid():
        given = form.cleaned_data
        upload, options = Upload.save(project.pk, given["file"]), ReadOptions(given["encoding"] or None)
        return redirect(import_jobs.start_posts(project, upload, options, given["split"], given["min_geotags"]))
    return _page(request, member, "posts", {"form": form, "census": people.census(project)})


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def tagger(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    if "wnut" in request.POST:
        return redirect(import_jobs.start_wnut(project))
    form = EntitiesForm(request.POST, request.FILES) if request.method == "POST" else EntitiesForm()
    if form.is_valid():
        upload = Upload.save(project.pk, form.cleaned_data["file"])
        return redirect(import_jobs.start_entities(project, upload, form.cleaned_data["split"]))
    live = live_version(project, "tagger")
    context = {
        "form": form,
        "live": live,
        "missing": live.card["missing_types"] if live else STAND_IN_MISSING,
        "counts": project.entity_posts.values("split").annotate(posts=Count("pk")).order_by("-split"),
        "table": reports.tagger_types(live) if live and live.scores else None,
    }
    return _page(request, member, "tagger", context)


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def paper(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    if request.method == "POST":
        study.start(project)
        return redirect("entity_study", project.slug)
    latest = study.latest(project)
    context: dict[str, Any] = {"study": latest, "jobs": study.active(project), "published": reports.published()}
    if latest:
        context |= reports.paper(latest.result) | {"findings": reports.findings(latest.result)}
    return _page(request, member, "paper", context)


@project_view(Role.LEAD)
def entities(request: HttpRequest, member: Member) -> HttpResponseBase:
    found = study.search(member.project, request.GET.get("name", ""), request.GET.get("type", ""))
    page = Paginator(found.defer("places"), ENTITIES_PER_PAGE).get_page(request.GET.get("page"))
    chosen = next((entity for entity in page if str(entity.pk) == request.GET.get("entity")), page[0] if page else None)
    query = request.GET.copy()
    rows: list[list[Any]] = []
    for entity in found.defer("places") if "download" in request.GET else page:
        query["entity"] = str(entity.pk)
        name = Cell(entity.name, url=f"?{query.urlencode()}", strong=entity == chosen)
        rows.append([name, entity.type, entity.users, *(getattr(entity, key) for key in reports.SPREAD_COLUMNS)])
    columns = [Column("Entity"), Column("Type"), Column("Users", ","), *reports.SPREAD_COLUMNS.values()]
    table = Table("entities", "Entities", columns, rows, "Those that at least five training users mention.")
    context = {"page": page, "chosen": chosen, "table": table, "types": TYPES, "study": study.latest(member.project)}
    return _page(request, member, "entities", context)


@project_view(Role.LEAD)
def entity_map(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return maps.frame(request, drawing.sightings(get_object_or_404(member.project.studied_entities, pk=pk)))


@never_cache
@project_view(Role.LEAD, "GET", "HEAD", "POST")
def privacy(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = PastedPostsForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form, "live": live_version(member.project, "locator")}
    if form.is_valid():
        lines = [line for line in form.cleaned_data["posts"].splitlines() if line.strip()]
        try:
            context["revealed"] = revealed = locating.ask_to_reveal(member.project, lines)
            context["sides"] = [
                ("As written", lines, revealed["prediction"]),
                ("With those names masked", revealed["masked_posts"], revealed["masked_prediction"]),
            ]
        except SituateError as error:
            form.add_error(None, str(error))  # keeps what was pasted
    return _page(request, member, "privacy", context)


def _page(request: HttpRequest, member: Member, name: str, context: dict[str, Any]) -> HttpResponseBase:
    shared = {"tab": name, "synthetic": people.is_synthetic(member.project)}
    return render_report(request, f"user_geolocation/{name}.html", context | shared)
