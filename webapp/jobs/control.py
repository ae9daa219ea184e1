"""Starting, cancelling and waiting for jobs.

A job is stored under a name, and `settings.JOBS` gives each name its handler.
That is a function `(job, progress, **arguments)`. It may run twice, so it must be safe to repeat. It returns:

- its result, a dict. A job's page shows the keys `summary` (text), `notes` (texts), and `url` with `url_label`;
- or a function without arguments that stores the work and returns that dict. It is called in the transaction that
  ends the job, so it takes effect exactly once, and never after a cancellation;
- or `Parts`, to share the work among the workers.
"""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Project
from modeling.errors import SituateError
from webapp.jobs.models import Job, Queue, Worker

logger = logging.getLogger(__name__)
Result = dict[str, Any]
NO_WORKER = "No worker is running. Start Situate with `situate up`, or start a worker with `situate worker`."


@dataclass(frozen=True)
class Parts:
    """Run the job `name` once for each of `arguments`, on any workers; then the job goes on as `then`."""

    name: str
    arguments: Sequence[dict[str, Any]]
    then: str
    then_arguments: dict[str, Any] = field(default_factory=dict)


Outcome = Result | Callable[[], Result] | Parts


def start(project: Project, title: str, name: str, /, *, queue: Queue = Queue.LONG, **arguments: Any) -> Job:
    job = Job.objects.create(project=project, title=title, name=name, arguments=arguments, queue=queue)
    send(job)
    return job


def send(job: Job) -> None:
    transaction.on_commit(partial(_publish, job.pk, job.queue))


def cancel(job: Job) -> None:
    end(Job.objects.filter(Q(pk=job.pk) | Q(parent=job)), Job.State.CANCELLED, message="")


def end(jobs: QuerySet[Job], state: Job.State, **fields: Any) -> bool:
    """End those of the jobs that are still active, and say whether any was."""
    return jobs.filter(state__in=Job.ACTIVE).update(state=state, ended_at=timezone.now(), **fields) > 0


@transaction.atomic
def fail(job: Job, message: str, log: str = "") -> None:
    """End this attempt at the job, and with it the whole that it is a part of."""
    attempt = Job.objects.filter(pk=job.pk, attempt=job.attempt)
    if end(attempt, Job.State.FAILED, message=message, log=log) and job.parent_id:
        end(Job.objects.filter(pk=job.parent_id), Job.State.FAILED, message=message, log=log)
        end(Job.objects.filter(parent=job.parent_id), Job.State.CANCELLED)


def ask(project: Project, name: str, /, *, seconds: float = 60, **arguments: Any) -> Result:
    """The result of a quick job, for a request that waits on it. Its row, with the user's text, is not kept."""
    if not Worker.alive().filter(queue=Queue.QUICK).exists():
        raise SituateError(NO_WORKER)
    job = start(project, "A quick question", name, queue=Queue.QUICK, **arguments)
    deadline = time.monotonic() + seconds
    while job.is_active and time.monotonic() < deadline:
        time.sleep(0.03)
        job.refresh_from_db(fields=["state", "message", "result"])
    job.delete()
    if job.state != Job.State.DONE:
        raise SituateError("The worker is busy. Try again in a moment." if job.is_active else job.message)
    return job.result


def listed(project: Project) -> QuerySet[Job]:
    """The jobs that people started, without their parts and the quick ones."""
    return project.jobs.filter(parent=None, queue=Queue.LONG)


def _publish(job_id: int, queue: str) -> None:
    from webapp.jobs.broker import RUN_JOB, app  # slow to import, and most commands start no job

    try:
        app.send_task(RUN_JOB, [job_id], queue=queue, ignore_result=True)
    except Exception as error:  # each broker has errors of its own
        logger.warning("Job %s could not be sent, and waits until the broker is back: %s", job_id, error)
