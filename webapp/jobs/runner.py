"""One attempt at a job: claim it, report on it, end it."""

import logging
import os
import threading
import time
import traceback
from typing import Any

from django.conf import settings
from django.db import DatabaseError, OperationalError, close_old_connections, connection, transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.failures import explain, is_disk_full
from webapp.jobs.control import Outcome, Parts, end, fail, send
from webapp.jobs.models import Job, Queue

logger = logging.getLogger(__name__)
HEARTBEAT_SECONDS = 0.7
SECONDS_TO_STOP = 3
CRASHED = "This is a fault in Situate. The job's log has the details to report."


class Superseded(BaseException):
    """The job was cancelled or given to another worker. Not an Exception, so that no handler swallows it."""


def run(job_id: int, *, in_worker: bool = False) -> None:
    """Does nothing unless the job is queued, so a message that arrives twice is harmless."""
    if in_worker:
        close_old_connections()
    with transaction.atomic():
        queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if not queued.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now()):
            return
        job = Job.objects.select_related("project").get(pk=job_id)
    attempt = Attempt(job)
    if in_worker:
        threading.Thread(target=attempt.beat, daemon=True).start()
    try:
        attempt.finish(import_string(settings.JOBS[job.name])(job, attempt.report, **job.arguments))
    except Superseded:
        pass
    except Exception as error:
        if isinstance(error, OperationalError) and not is_disk_full(error):
            logger.warning("Job %s lost the database, and will be tried again: %s", job_id, error)
        elif message := explain(error):
            fail(job, message)
        else:
            logger.exception("Job %s crashed", job_id)
            fail(job, CRASHED, traceback.format_exc())
    finally:
        attempt.over.set()


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.status: dict[str, Any] = {"points": []}
        self.over = threading.Event()
        self.superseded_at: float | None = None

    @property
    def row(self) -> QuerySet[Job]:
        """Empty once this attempt is no longer the one that counts."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def report(self, message: str, fraction: float | None = None, /, **point: float) -> None:
        if self.superseded_at:
            raise Superseded
        # NaN is not JSON, and a diverged loss must not stop the heartbeat.
        numbers = {name: float(value) for name, value in point.items() if abs(value) < float("inf")}
        points = [*self.status["points"], numbers] if numbers else self.status["points"]
        self.status = self.status | {"message": message, "points": points}
        if fraction is not None:
            self.status["fraction"] = float(fraction)

    def beat(self) -> None:
        while not self.over.wait(HEARTBEAT_SECONDS):
            try:
                if not self.row.update(heartbeat=timezone.now(), **self.status):
                    self.superseded_at = self.superseded_at or time.monotonic()
            except DatabaseError:
                connection.close()
            overdue = self.superseded_at and time.monotonic() > self.superseded_at + SECONDS_TO_STOP
            if overdue and self.job.queue == Queue.LONG and not self.over.is_set():
                os._exit(1)  # it is deep in a library call; Celery starts a new process
        connection.close()

    @transaction.atomic
    def finish(self, outcome: Outcome) -> None:
        if self.job.parent_id:
            # Parts that end together take turns, or none would see that it is the last.
            Job.objects.filter(pk=self.job.parent_id).update(heartbeat=timezone.now())
        if not self.row.update(**self.status):
            raise Superseded
        if isinstance(outcome, Parts):
            self._share(outcome)
            return
        result = outcome() if callable(outcome) else outcome
        end(self.row, Job.State.DONE, result=result, fraction=1, message="")
        if self.job.parent:
            _advance(self.job.parent)

    def _share(self, parts: Parts) -> None:
        job = self.job
        self.row.update(state=Job.State.SHARED, name=parts.then, arguments=parts.then_arguments)
        for part in Job.objects.bulk_create(
            Job(project=job.project, parent=job, title=job.title, name=parts.name, arguments=arguments)
            for arguments in parts.arguments
        ):
            send(part)
        _advance(job)


def _advance(whole: Job) -> None:
    counts = whole.parts.aggregate(all=Count("pk"), done=Count("pk", filter=Q(state=Job.State.DONE)))
    shared = Job.objects.filter(pk=whole.pk, state=Job.State.SHARED)
    if counts["done"] < counts["all"]:
        shared.update(fraction=counts["done"] / counts["all"], message="{done} of {all} parts done".format(**counts))
    elif shared.update(state=Job.State.QUEUED):
        send(whole)
