"""Each worker's background thread: it says that the worker lives, and runs `settings.CHORES`."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn

from django.conf import settings
from django.db import OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from webapp.jobs.broker import IS_SQLITE, app
from webapp.jobs.models import Job, Queue, Worker

logger = logging.getLogger(__name__)
PAUSE_SECONDS = 1.5
BROKER_PAUSE_SECONDS = 600


def start(name: str, queues: Sequence[str], capacity: int) -> None:
    chores = [partial(_announce, name, queue, capacity) for queue in queues] + [*map(import_string, settings.CHORES)]
    threading.Thread(target=_repeat, args=[chores, PAUSE_SECONDS], daemon=True).start()
    if IS_SQLITE:
        threading.Thread(target=_repeat, args=[[empty_broker], BROKER_PAUSE_SECONDS], daemon=True).start()


def empty_broker() -> None:
    """On SQLite it keeps delivered messages, and each poll reads past them. A new one lost here is sent again."""
    with app.connection_for_write() as broker:
        for queue in Queue.values:
            if not Job.objects.filter(queue=queue, state=Job.State.QUEUED).exists():
                broker.default_channel.queue_purge(queue)


def _announce(name: str, queue: str, capacity: int) -> None:
    Worker.objects.update_or_create({"capacity": capacity, "heartbeat": timezone.now()}, name=name, queue=queue)


def _repeat(chores: Sequence[Callable[[], None]], pause: float) -> NoReturn:
    while True:
        for chore in chores:
            try:
                chore()
            except Exception as error:  # one failing chore must not end the others
                logger.warning("A chore failed: %s", error, exc_info=not isinstance(error, OperationalError))
                connection.close()
        time.sleep(pause)
