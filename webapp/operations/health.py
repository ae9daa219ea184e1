"""Whether each part of the site works, and what to do if it does not."""

import shutil
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.db import DatabaseError, connection
from django.template.defaultfilters import filesizeformat

from modeling.errors import SituateError
from webapp.jobs.control import NO_WORKER
from webapp.jobs.models import Queue, Worker
from webapp.training.models import ModelVersion
from webapp.training.versions import damaged_file

LEAST_FREE_BYTES = 2**30


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str


def check_all(thorough: bool = False) -> list[Check]:
    """Only a thorough check reads the live models' files to their end."""
    parts: dict[str, Callable[[], str]] = {
        "database": _database,
        "broker": _broker,
        "workers": _workers,
        "disk": _disk,
        "models": lambda: _models(thorough),
    }
    return [_check(name, part) for name, part in parts.items()]


def _check(name: str, part: Callable[[], str]) -> Check:
    try:
        return Check(name, True, part())
    except (SituateError, OSError) as error:
        return Check(name, False, str(error))
    except DatabaseError:
        return Check(name, False, "The database does not answer. Check that it is running, and DATABASE_URL.")


def _database() -> str:
    Worker.objects.exists()
    return f"{connection.display_name} answers."


def _broker() -> str:
    from webapp.jobs.broker import app

    try:
        with app.connection_for_write() as broker:
            broker.default_channel.queue_declare(Queue.LONG.value)
    except Exception as error:  # each broker has errors of its own
        raise SituateError("The broker does not answer, so new jobs wait. Check it, and CELERY_BROKER_URL.") from error
    return "It takes jobs."


def _workers() -> str:
    counts = {queue: Worker.alive().filter(queue=queue).count() for queue in Queue}
    if unserved := [queue for queue, count in counts.items() if not count]:
        raise SituateError(f"{NO_WORKER} Queues that have none: {', '.join(unserved)}.")
    return ", ".join(f"{count} on the {queue} queue" for queue, count in counts.items()) + "."


def _disk() -> str:
    free = shutil.disk_usage(settings.MEDIA_ROOT).free
    if free < LEAST_FREE_BYTES:
        raise SituateError(f"Only {filesizeformat(free)} is free. Prune old model versions, or free other space.")
    return f"{filesizeformat(free)} free."


def _models(thorough: bool) -> str:
    live = ModelVersion.objects.filter(is_live=True).select_related("project")
    for version in live:
        present = all((version.model_folder / name).is_file() for name in version.checksums)
        if not present or (thorough and damaged_file(version)):
            raise SituateError(f"In {version.project}, the live {version} is damaged. Roll back, retrain or restore.")
    return f"{len(live)} trained and live, with no file missing or changed."
