"""Starting an extraction, sharing it out, and making it the current one."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from annotation.models import Project
from annotation.queue.tasks import lock_project
from modeling.errors import SituateError
from modeling.events.types import EventType
from modeling.places.resolver import Resolver
from modeling.progress import Progress
from modeling.sentences import split_sentences, unsplit
from webapp.events import codebook, documents
from webapp.events.models import Event, Location, Mention, Passage, Run
from webapp.events.storing import Harvest
from webapp.jobs import control
from webapp.jobs.control import Parts, Result
from webapp.jobs.models import Job
from webapp.places.gazetteer import site_gazetteer
from webapp.training.live import label_of, linker_of, live_version

MOST_CHOICES = 300
PROBLEMS_SHOWN = 20
KEPT_AFTER_REPLACEMENT = timedelta(hours=1)  # for an export that is still being sent
ROWS_DELETED_AT_ONCE = 2_000


def current_run(project: Project) -> Run | None:
    return project.extractions.filter(is_current=True).first()


def required_run(project: Project) -> Run:
    if run := current_run(project):
        return run
    raise SituateError("No events have been extracted yet. A lead starts that on the event map.")


def active_job(project: Project) -> Job | None:
    return Job.objects.filter(pk__in=project.extractions.values("job"), state__in=Job.ACTIVE).first()


def has_text(project: Project) -> bool:
    return project.documents.exists() or project.sentences.exists()


def start_extraction(project: Project, type_names: Sequence[str] = ()) -> Job:
    """Without names, every verb is an event."""
    types = [each.to_json() for each in codebook.definitions(project, list(type_names))]
    if not has_text(project):
        raise SituateError("This project has no text yet. Import documents on the Data page.")
    with transaction.atomic():
        lock_project(project.pk)
        if active_job(project):
            raise SituateError("An extraction is running already. Wait for it, or cancel it.")
        version = live_version(project)
        run = project.extractions.create(types=types, countries=project.focus_countries, model=label_of(version))
        arguments: dict[str, Any] = {"run_id": run.pk, "version_id": version and version.pk}
        run.job = control.start(project, "Extract events", "extract", **arguments)
        run.save(update_fields=["job"])
    return run.job


def share_out(job: Job, progress: Progress, run_id: int, version_id: int | None) -> Parts:
    progress("Opening the gazetteer")
    Run.objects.filter(pk=run_id).update(gazetteer=site_gazetteer().version)
    progress("Sharing out the text")
    parts = [part | {"run_id": run_id, "version_id": version_id} for part in documents.parts_of(job.project)]
    return Parts("extract_part", parts, "extract_finish", {"run_id": run_id})


def extract_part(
    job: Job, progress: Progress, run_id: int, version_id: int | None, kind: str, first: int, last: int
) -> Callable[[], Result]:
    from modeling.events.pipeline import Pipeline
    from modeling.events.rule_reader import RuleReader

    run, gazetteer = Run.objects.get(pk=run_id), site_gazetteer()
    version = job.project.versions.filter(pk=version_id or 0).first()
    if (version_id and not version) or gazetteer.version != run.gazetteer:
        raise SituateError("The model was removed or the gazetteer changed during the extraction. Start it again.")
    resolver = _resolver(gazetteer.version, tuple(run.countries))
    reader = RuleReader([*map(EventType.from_json, run.types)])
    pipeline = Pipeline(
        reader, linker_of(version), resolver, splitting=unsplit if kind == "sentence" else split_sentences
    )
    harvest, found = Harvest(run, gazetteer, kind), documents.documents_between(job.project, kind, first, last)
    for pk, result in zip(found, pipeline.extract(found.values()), strict=True):
        progress("Extracting events")
        harvest.add(pk, result)
    return harvest.store


def finish(job: Job, progress: Progress, run_id: int) -> Callable[[], Result]:
    progress("Counting the events")
    run, counts, problems = Run.objects.get(pk=run_id), Counter[str](), list[str]()
    for result in job.parts.order_by("pk").values_list("result", flat=True):
        counts.update(result["counts"])
        problems += result["problems"]
    if problems and counts["unread"] == counts["stories"]:
        raise SituateError(f"No story could be read, so the map stays as it was. {problems[0]}")
    run.summary = {**counts, "types": _commonest(run, "type"), "sources": _commonest(run, "source")}
    events, read, unread = counts["events"], counts["stories"] - counts["unread"], counts["unread"]
    notes = (
        [f"{counts['nowhere']:,} of them name no place{'' if run.types else ', and are not listed'}."]
        if counts["nowhere"]
        else []
    )
    notes += [f"{unread:,} could not be read:", *problems[:PROBLEMS_SHOWN]] if unread else []

    def publish() -> Result:
        now = timezone.now()
        job.project.extractions.filter(is_current=True).update(is_current=False, replaced_at=now)
        run.is_current, run.finished_at = True, now
        run.save(update_fields=["is_current", "finished_at", "summary"])
        return {
            "summary": f"Found {events:,} event{pluralize(events)} in {read:,} text{pluralize(read)}.",
            "notes": notes,
            "counts": {name: counts[name] for name in ("stories", "unread", "events", "nowhere")},
            "url": reverse("events", args=[job.project.slug]),
            "url_label": "Open the map",
        }

    return publish


def forget_old_runs() -> None:
    """A chore. It deletes a little at a time, so that nobody's answer waits for it."""
    long_replaced = Q(replaced_at__lt=timezone.now() - KEPT_AFTER_REPLACEMENT)
    abandoned = Q(finished_at=None) & ~Q(job__state__in=Job.ACTIVE)
    if run := Run.objects.filter(long_replaced | abandoned).first():
        for model in (Mention, Event, Passage, Location):
            if pks := list(model.objects.filter(run=run).values_list("pk", flat=True)[:ROWS_DELETED_AT_ONCE]):
                model.objects.filter(pk__in=pks).delete()
                return
        run.delete()


@lru_cache(maxsize=1)
def _resolver(gazetteer_version: str, countries: tuple[str, ...]) -> Resolver:
    """Kept from part to part, with the names that it has looked up."""
    return Resolver(site_gazetteer(), countries)


def _commonest(run: Run, field: str) -> list[str]:
    counted = run.events.exclude(**{field: ""}).values_list(field).annotate(count=Count("pk")).order_by("-count")
    return sorted(value for value, _ in counted[:MOST_CHOICES])
