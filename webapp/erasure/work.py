"""The job that erases. Each step is safe to repeat, and the target's own row goes last."""

import shutil
import time
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import Http404

from annotation.bulk import pages
from annotation.models import Project, Role
from annotation.queue.tasks import lock_project
from modeling.errors import SituateError
from modeling.progress import Progress
from webapp.erasure.targets import Target
from webapp.events.models import Event, Mention, Passage
from webapp.jobs import control
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.jobs.runner import SECONDS_TO_STOP
from webapp.storage import project_folder
from webapp.training import erasure
from webapp.training.pruning import delete_versions

ROWS_AT_ONCE = 500  # so that nobody's answer waits for long


def start_erasure(target: Target, confirmation: str, delete_models: bool) -> Job:
    """The job's title and arguments name no one, because they outlive the erasure."""
    if confirmation.strip() != target.confirmation:
        raise SituateError(f"Nothing was erased. Type “{target.confirmation}” to confirm.")
    arguments: dict[str, Any] = {"kind": target.kind, "pk": target.id, "delete_models": delete_models}
    return control.start(target.project, f"Erase a {target.kind}", "erase", **arguments)


def erase(job: Job, progress: Progress, kind: str, pk: int, delete_models: bool) -> Callable[[], Result]:
    try:
        target = Target.find(job.project, kind, pk)
    except Http404:
        raise SituateError(f"That {kind} has been erased already.") from None
    progress("Stopping the project’s other jobs")
    stopped = _cancel_other_jobs(job)
    if any(other.state != Job.State.QUEUED for other in stopped):
        time.sleep(SECONDS_TO_STOP + 2)
    if kind == "project":
        _empty(job.project, progress)
        return lambda: _erase_project(job.project)

    progress("Searching snapshots and results")
    subjects, learned = target.subjects, target.traces.learned
    if delete_models:
        delete_versions(job.project, learned)
    shutil.rmtree(project_folder(job.project_id, "uploads"))  # a file that awaits import may hold a copy

    def finish() -> Result:
        lock_project(job.project_id)
        for sentence_id, holder in target.shared.items():
            job.project.sentences.filter(pk=sentence_id, document=pk).update(**holder._asdict())
        target.sentences.delete()
        target.row.delete()
        stopped.extend(_cancel_other_jobs(job))  # those begun meanwhile
        transaction.on_commit(_overwrite_old_pages)
        notes.extend(f"“{other.title}” was cancelled. Start it again." for other in stopped)
        return {"summary": f"The {kind} is erased.", "notes": notes}

    found = erasure.erase(job.project, target.purpose, subjects)
    notes = [f"Snapshots that it was taken out of: {len(found.snapshots)}."]
    notes += [f"Models that learned from it, {'deleted' if delete_models else 'kept'}: {len(learned)}."]
    return finish


def _cancel_other_jobs(job: Job) -> list[Job]:
    """One that has read the target could write it back."""
    others = list(control.listed(job.project).filter(state__in=Job.ACTIVE).exclude(name=job.name))
    for other in others:
        control.cancel(other)
    return others


def _empty(project: Project, progress: Progress) -> None:
    project.members.exclude(role=Role.LEAD).update(is_removed=True)
    large_tables: list[QuerySet[Any]] = [
        Mention.objects.filter(run__project=project),
        Event.objects.filter(run__project=project),
        Passage.objects.filter(run__project=project),
        project.sentences.all(),
        project.documents.all(),
        project.posters.all(),
        project.studied_entities.all(),
    ]
    for number, rows in enumerate(large_tables):
        for page in pages(rows.values_list("pk"), ROWS_AT_ONCE):
            progress("Erasing", number / len(large_tables))
            rows.model.objects.filter(pk__in=[pk for (pk,) in page]).delete()


def _erase_project(project: Project) -> Result:
    shutil.rmtree(project_folder(project.pk))
    project.delete()
    transaction.on_commit(_overwrite_old_pages)
    return {}


def _overwrite_old_pages() -> None:
    """SQLite zeroes deleted rows in its main file, but its log keeps them until it is emptied."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
