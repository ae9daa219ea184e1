from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation.models import Project


class Queue(models.TextChoices):
    LONG = "long"
    QUICK = "quick"  # for work that someone is waiting on, which training must not block


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SHARED = "shared", "Running"  # its parts are jobs of their own
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING, State.SHARED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    title = models.TextField()
    name = models.CharField(max_length=200, help_text="A key of settings.JOBS.")
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.LONG)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    message = models.TextField(blank=True, help_text="The current step, or why it failed.")
    fraction = models.FloatField(null=True, blank=True)
    points = models.JSONField(default=list, help_text="Points on its curves, such as each epoch's loss.")
    result = models.JSONField(default=dict)
    log = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat = models.DateTimeField(default=timezone.now, help_text="When it was last sent or last heard from.")
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.project.slug, self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def has_no_worker(self) -> bool:
        return self.is_active and not Worker.alive().filter(queue=self.queue).exists()


class Worker(models.Model):
    name = models.CharField(max_length=200)
    queue = models.CharField(max_length=10, choices=Queue)
    capacity = models.PositiveSmallIntegerField(help_text="How many jobs it runs at once.")
    heartbeat = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_per_worker_and_queue")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls) -> models.QuerySet[Worker]:
        return cls.objects.filter(heartbeat__gt=timezone.now() - settings.JOB_TIMEOUT / 2)
