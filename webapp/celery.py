"""The Celery app. Its one task carries a job's id; all else about a job is in the database."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")

app = Celery("situate")
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_publish_retry=False,  # a job that could not be sent is sent again by a worker
    worker_enable_remote_control=False,
    worker_pool_start_method="spawn",  # torch hangs in a forked child
    worker_proc_alive_timeout=60,
    worker_prefetch_multiplier=1,
    worker_max_memory_per_child=1_500_000,  # kB; gives a training's memory back
)
if settings.BROKER_URL.startswith("sqla+"):
    TRANSPORT_ALIASES["sqla"] = "webapp.jobs.broker:Transport"  # the address's scheme outranks any setting
else:
    app.conf.broker_transport_options = {"max_retries": 0, "socket_connect_timeout": 3, "socket_timeout": 10}
    app.conf.worker_disable_prefetch = True


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from webapp.jobs.runner import run

    run(job_id, in_worker=True)


@signals.worker_ready.connect
def start_chores(sender: Any, **kwargs: Any) -> None:
    from webapp.jobs.chores import start

    start(sender.hostname, list(app.amqp.queues.consume_from), sender.controller.concurrency)
