"""Promoting, rolling back and downloading versions."""

import tempfile
from typing import IO
from zipfile import ZipFile

import orjson
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Project
from annotation.queue.tasks import lock_project
from modeling.errors import SituateError
from webapp.training import files
from webapp.training.live import live_version
from webapp.training.models import ModelVersion


def lock_versions(project: Project, purpose: str) -> QuerySet[ModelVersion]:
    """Whoever numbers, promotes or prunes versions takes turns, until the transaction ends."""
    lock_project(project.pk)
    return project.versions.filter(purpose=purpose)


def damaged_file(version: ModelVersion) -> str | None:
    for name, expected in version.checksums.items():
        path = version.model_folder / name
        if not path.is_file() or files.checksum(path) != expected:
            return name
    return None


def check_intact(version: ModelVersion) -> None:
    if name := damaged_file(version):
        raise SituateError(
            f"Version {version.number} is damaged: its file {name} is missing or has changed. "
            "Restore it from a backup, or retrain."
        )


def promote(version: ModelVersion) -> None:
    check_intact(version)
    set_live(version)


@transaction.atomic
def set_live(version: ModelVersion) -> None:
    versions = lock_versions(version.project, version.purpose)
    versions.filter(is_live=True).update(is_live=False)
    if not versions.filter(pk=version.pk).update(is_live=True, live_since=timezone.now()):
        raise SituateError(f"Version {version.number} has just been pruned. Choose another.")
    version.refresh_from_db(fields=["is_live", "live_since"])


def previously_live(project: Project, purpose: str) -> ModelVersion | None:
    once_live = project.versions.filter(purpose=purpose, is_live=False, live_since__isnull=False)
    return once_live.order_by("-live_since").first()


def roll_back(version: ModelVersion) -> ModelVersion | None:
    """Withdraw this live version for the one before it, or for the purpose's fallback. Returns what is live then."""
    project = version.project
    previous = previously_live(project, version.purpose)
    if previous:
        check_intact(previous)
    elif not version.serves.fallback:
        raise SituateError("No other version has been live, so there is nothing to roll back to.")
    with transaction.atomic():
        versions = lock_versions(project, version.purpose)
        if not versions.filter(pk=version.pk, is_live=True).update(is_live=False, live_since=None):
            raise SituateError(f"Version {version.number} is not live, so it cannot be rolled back.")
        if previous:
            set_live(previous)
    return live_version(project, version.purpose)


def facts_of(version: ModelVersion) -> dict[str, object]:
    """What the command prints, and a download carries."""
    return {
        "id": version.pk,
        "purpose": version.purpose,
        "kind": version.kind,
        "number": version.number,
        "created_at": version.created_at,
        "is_live": version.is_live,
        "verdict": version.verdict,
        "scores": version.scores or None,
        "seconds": version.seconds,
        "snapshot": {"digest": version.snapshot.digest, "counts": dict(version.snapshot.counts)},
        "card": version.card,
    }


def as_zip(version: ModelVersion) -> IO[bytes]:
    """The model's files and its card, without the data that it learned from or was scored on."""
    check_intact(version)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w") as archive:
        for name in version.checksums:
            archive.write(version.model_folder / name, name)
        facts = {"format": files.FORMAT, **facts_of(version)}
        archive.writestr("version.json", orjson.dumps(facts, option=orjson.OPT_INDENT_2))
    file.seek(0)
    return file
