from collections.abc import Iterator
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation.models import Project
from webapp.training.files import read_rows
from webapp.training.purposes import Purpose, Row, purposes

RESULTS, MODEL = "results.jsonl", "model"


class Stored(models.Model):
    """A row that owns a folder. No folder's name is ever used twice."""

    SHELF: str

    project = models.ForeignKey(Project, models.CASCADE)
    purpose = models.CharField(max_length=10)
    key = models.CharField(max_length=50, unique=True, help_text="The name of its folder.")
    size = models.BigIntegerField(help_text="Of its files, in bytes.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def folder(self) -> Path:
        return Path(default_storage.path(f"projects/{self.project_id}/{self.SHELF}/{self.key}"))

    @property
    def serves(self) -> Purpose:
        return purposes()[self.purpose]


class Snapshot(Stored):
    """The data that a model learned from and was scored on. Only an erasure changes it."""

    SHELF = "snapshots"

    digest = models.CharField(max_length=64)
    counts = models.JSONField(default=list, help_text="Pairs of a title and a number.")
    erased_rows = models.PositiveIntegerField(default=0)

    class Meta:
        default_related_name = "snapshots"

    def __str__(self) -> str:
        return f"Snapshot {self.digest[:8]}"


class ModelVersion(Stored):
    SHELF = "models"

    kind = models.CharField(max_length=20)
    number = models.PositiveIntegerField()
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, related_name="versions")
    card = models.JSONField(default=dict)
    scores = models.JSONField(default=dict, help_text="On its test items. Empty if there were none.")
    checksums = models.JSONField(default=dict, help_text="The SHA-256 of each of the model's files.")
    seconds = models.FloatField(default=0, help_text="How long it took to train.")
    verdict = models.TextField(help_text="Why it went live by itself, or did not.")
    is_live = models.BooleanField(default=False)
    live_since = models.DateTimeField(null=True, blank=True, help_text="Kept when it is replaced, for rolling back.")

    class Meta:
        default_related_name = "versions"
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "purpose", "number"], name="one_version_per_number"),
            models.UniqueConstraint(
                fields=["project", "purpose"], condition=models.Q(is_live=True), name="one_live_version_per_purpose"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.title}, {self.label}"

    def get_absolute_url(self) -> str:
        return reverse("model_version", args=[self.project.slug, self.pk])

    @property
    def label(self) -> str:
        return f"version {self.number}"

    @property
    def title(self) -> str:
        return self.serves.kinds[self.kind]

    @property
    def model_folder(self) -> Path:
        return self.folder / MODEL

    def results(self) -> Iterator[Row]:
        """One row for each test item."""
        return read_rows(self.folder / RESULTS)


class Study(models.Model):
    """The latest result of an experiment on a project's labels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=20)
    result = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_study_per_name")]

    def __str__(self) -> str:
        return self.name


class Retraining(models.Model):
    """Where the count of new answers towards the next automatic retraining starts."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    last_answer_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"After answer {self.last_answer_id}"
