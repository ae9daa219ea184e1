from typing import Any

from django import template

from annotation.models import Project
from modeling.tables import Table
from webapp.training import pruning, tables
from webapp.training.purposes import purposes
from webapp.training.runs import trainings
from webapp.training.versions import previously_live

register = template.Library()
SHOWN = 8


@register.inclusion_tag("training/parts/versions.html", takes_context=True)
def versions_table(context: template.Context, project: Project, name: str, shown: int = SHOWN) -> dict[str, Any]:
    """A purpose's newest versions and its live one, with their buttons. Nothing if it has none."""
    purpose = purposes()[name]
    versions = list(project.versions.filter(purpose=name).defer("card"))
    listed = [version for place, version in enumerate(versions) if not shown or place < shown or version.is_live]
    columns = tables.metric_columns(purpose)
    scores = Table("", "", columns, [tables.metric_cells(purpose, version.scores, True) for version in listed])
    previous = previously_live(project, name)
    return {
        "csrf_token": context.get("csrf_token"),
        "project": project,
        "purpose": purpose,
        "versions": versions,
        "columns": columns,
        "rows": list(zip(listed, scores.shown_rows, strict=True)),
        "roll_back_to": previous.label if previous else purpose.fallback,
        "prunable": pruning.tally(pruning.prunable(project, name)),
    }


@register.inclusion_tag("training/parts/trainings.html", takes_context=True)
def training_progress(context: template.Context, project: Project, name: str) -> dict[str, Any]:
    """A purpose's trainings under way, or why the last one failed. The page needs parts/htmx.html in its head."""
    jobs = list(trainings(project, name)[:5])
    latest = project.versions.filter(purpose=name).defer("card").first()
    failed = [job for job in jobs[:1] if job.state == "failed" and not (latest and latest.created_at > job.created_at)]
    active = [job for job in reversed(jobs) if job.is_active]
    return {"csrf_token": context.get("csrf_token"), "project": project, "active": active, "failed": failed}
