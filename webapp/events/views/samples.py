"""Reviewing a random sample of the map."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access import project_view
from annotation.models import Member, Role
from annotation.responses import attachment, render_report
from annotation.validation import checked
from webapp import maps
from webapp.events import runs, sampling
from webapp.events.fields import EventFilterSerializer, EventSampleDrawSerializer
from webapp.events.models import SampleItem
from webapp.events.selection import Selection
from webapp.events.views.shared import filter_context


@project_view(Role.REVIEWER)
def sample_list(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"samples": [(sample, sampling.tally(sample)) for sample in member.project.event_samples.all()[:50]]}
    if run := runs.current_run(member.project):
        context |= filter_context(request, Selection(run, **checked(EventFilterSerializer, request.GET)))
    return render(request, "events/samples.html", context)


@project_view(Role.LEAD, "POST")
def draw(request: HttpRequest, member: Member) -> HttpResponse:
    given = checked(EventSampleDrawSerializer, request.POST)
    size = given.pop("size")
    sample = sampling.draw(Selection(runs.required_run(member.project), **given), size)
    return redirect("event_sample", member.project.slug, sample.pk)


@project_view(Role.REVIEWER)
def sample_page(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    """The first event that nobody has judged, or the result."""
    sample = get_object_or_404(member.project.event_samples, pk=pk)
    if request.GET.get("download") == "verdicts.csv":
        return attachment(f"{member.project.slug}-sample-{pk}.csv", sampling.verdicts_as_csv(sample))
    counted = sampling.tally(sample)
    item = sample.items.filter(verdict="").first()
    if item and not request.GET:
        return redirect("event_sample_item", member.project.slug, item.pk)
    context = {
        "sample": sample,
        "tally": counted,
        "table": counted.reviewed and sampling.verdict_table(sample, counted),
        "wrong": sample.items.exclude(verdict__in=["", SampleItem.Verdict.RIGHT])[:200],
    }
    return render_report(request, "events/sample.html", context)


@project_view(Role.REVIEWER, "GET", "HEAD", "POST")
def item_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(SampleItem, sample__project=member.project, pk=pk)
    if request.method == "POST":
        sampling.judge(member, item, request.POST.get("verdict", ""))
        return redirect("event_sample", member.project.slug, item.sample_id)
    context = {
        "item": item,
        "tally": sampling.tally(item.sample),
        "previous": item.sample.items.filter(pk__lt=pk).last(),
        "verdicts": SampleItem.Verdict.choices,
    }
    return render(request, "events/sample_item.html", context)


@project_view(Role.REVIEWER)
def item_map(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    shown = get_object_or_404(SampleItem, sample__project=member.project, pk=pk).shown
    return maps.frame(
        request, maps.Map(shown["place"], [maps.Marker(shown["lat"], shown["lon"], shown["place"], tone=1)])
    )
