"""The agreement page's tabs, and the sentences behind their figures."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from annotation.access import project_view
from annotation.comparisons import AgainstGold, against_gold, score_of
from annotation.models import Member, Role, Sentence
from annotation.quality import evidence, inputs, report, tables
from annotation.quality.pairs import between_annotators
from annotation.quality.progress import progress_of
from annotation.quality.report import Json
from annotation.quality.warnings import warnings_of
from annotation.responses import attachment, render_report
from annotation.validation import checked

PAGE = 50


@project_view(Role.REVIEWER)
def agreement(request: HttpRequest, member: Member) -> HttpResponseBase:
    scored = against_gold(member.project)
    figures = report.by_annotator(scored)
    shown = [tables.gold_table(member.project, scored, figures), tables.verb_table(member.project, scored, figures)]
    return _gold_tab(request, member, scored, tables=shown)


@project_view(Role.REVIEWER)
def by_source(request: HttpRequest, member: Member) -> HttpResponseBase:
    scored = against_gold(member.project)
    return _gold_tab(request, member, scored, tables=[tables.source_table(member.project, scored)])


@project_view(Role.REVIEWER)
def over_time(request: HttpRequest, member: Member) -> HttpResponseBase:
    scored = against_gold(member.project)
    figures = report.over_time(scored)
    runs = {scored.members[pk]: list(rows) for pk, rows in groupby(figures, lambda row: row["annotator_id"])}
    curves = {annotator: _curve(rows) for annotator, rows in runs.items() if len(rows) > 1}
    return _gold_tab(
        request, member, scored, tables=[tables.time_table(member.project, scored, figures)], curves=curves
    )


@project_view(Role.REVIEWER)
def pairs(request: HttpRequest, member: Member) -> HttpResponseBase:
    between = between_annotators(member.project)
    matrices = [tables.matrix(member.project, between, aspect) for aspect in ("locations", "verbs")]
    shown = [tables.overall_table(member.project, between), *matrices]
    return render_report(request, "quality/pairs.html", {"between": between, "tables": shown})


@project_view(Role.REVIEWER)
def gold_comparisons(request: HttpRequest, member: Member) -> HttpResponseBase:
    filters = checked(inputs.BehindGold, request.GET)
    annotator = inputs.member_with(member.project, filters.pop("annotator"))
    rows = evidence.comparisons_of(annotator, **filters)
    if "download" in request.GET:
        records = (record for *_, record in evidence.gold_records(annotator, rows))
        return attachment("against-gold-sentences.csv", evidence.as_csv(evidence.GOLD_COLUMNS, records))
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    context = {
        "annotator": annotator,
        "filters": filters,
        "selections": evidence.GOLD_FILTERS,
        "score": score_of(rows),
        "page": page,
        "rows": [(sentence, [row.gold], record) for row, sentence, record in evidence.gold_records(annotator, page)],
    }
    return render(request, "quality/gold_comparisons.html", context)


@project_view(Role.REVIEWER)
def pair_comparisons(request: HttpRequest, member: Member) -> HttpResponseBase:
    project, filters = member.project, checked(inputs.BehindPairs, request.GET)
    pair = inputs.pair_of(project, filters)
    found = evidence.shared_by(project, filters["aspect"], pair, filters["show"])
    if "download" in request.GET:
        records = evidence.pair_records(project, found)
        return attachment("shared-sentences.csv", evidence.as_csv(evidence.PAIR_COLUMNS, records))
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    sentences = Sentence.objects.in_bulk([beside.shared.sentence_id for beside in page])
    members = project.members.in_bulk()
    rows = [
        (sentences[shared.sentence_id], agrees, [(members[answer.member_id], answer) for answer in shared.answers])
        for shared, agrees in page
    ]
    return render(
        request, "quality/pair_comparisons.html", {"pair": pair, "filters": filters, "page": page, "rows": rows}
    )


@project_view(Role.REVIEWER)
def progress(request: HttpRequest, member: Member) -> HttpResponseBase:
    figures = progress_of(member.project)
    table = tables.pace_table(member.project, figures["annotators"])
    return render_report(request, "quality/progress.html", {"progress": figures, "table": table})


def _gold_tab(request: HttpRequest, member: Member, scored: AgainstGold, **context: Any) -> HttpResponseBase:
    project = member.project
    context |= {"scored": scored, "warnings": warnings_of(project, scored), "has_gold": project.gold_items.exists()}
    return render_report(request, "quality/agreement.html", context)


def _curve(periods: Sequence[Json]) -> Json:
    """On the same 0 to 1 scale for everyone, so that curves can be compared."""
    values = [period["exact"] for period in periods if period["exact"] is not None] or [0]
    step = 100 / max(len(values) - 1, 1)
    points = " ".join(f"{number * step:.1f},{100 * (1 - value):.1f}" for number, value in enumerate(values))
    return {"points": points, "first": f"{values[0]:.0%}", "last": f"{values[-1]:.0%}"}
