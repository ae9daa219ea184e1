"""Where a Celery worker starts."""

from typing import Any

from celery import signals

from webapp.jobs.broker import RUN_JOB, app


@app.task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    from webapp.jobs.runner import run  # Celery sets Django up after it has imported this module

    run(job_id, in_worker=True)


@signals.worker_ready.connect
def start_chores(sender: Any, **kwargs: Any) -> None:
    from webapp.jobs.chores import start

    start(sender.hostname, list(app.amqp.queues.consume_from), sender.controller.concurrency)
