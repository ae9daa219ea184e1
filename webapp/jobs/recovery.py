"""Chores that see every job to an end, whichever process dies."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from webapp.jobs.control import fail, send
from webapp.jobs.models import Job, Queue, Worker

MOST_CRASHES = 3
RESEND_AFTER = timedelta(seconds=3)
GAVE_UP = f"Its worker stopped {MOST_CRASHES} times, often a sign of too little memory. Nothing was published."


def retry_abandoned_jobs() -> None:
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=timezone.now() - settings.JOB_TIMEOUT)
    for job in silent.all():
        with transaction.atomic():
            retry = {"state": Job.State.QUEUED, "message": "Its worker stopped. Trying again."}
            if silent.filter(pk=job.pk).update(crashes=job.crashes + 1, heartbeat=timezone.now(), **retry):
                if job.crashes + 1 < MOST_CRASHES:
                    send(job)
                else:
                    fail(job, GAVE_UP)


def resend_lost_jobs() -> None:
    """A job that waits while a worker is free never reached it."""
    now = timezone.now()
    for queue in Queue:
        waiting = Job.objects.filter(queue=queue, state=Job.State.QUEUED, heartbeat__lt=now - RESEND_AFTER)
        if waiting.exists():
            capacity = Worker.alive().filter(queue=queue).aggregate(total=Sum("capacity", default=0))["total"]
            free = capacity - Job.objects.filter(queue=queue, state=Job.State.RUNNING).count()
            for job in waiting.order_by("pk")[: max(free, 0)]:
                if waiting.filter(pk=job.pk).update(heartbeat=now):
                    send(job)


def forget_quick_jobs() -> None:
    old = Job.objects.filter(queue=Queue.QUICK, created_at__lt=timezone.now() - timedelta(minutes=10))
    if old.exists():
        old.delete()
