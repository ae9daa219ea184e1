"""Finding a document's sentences or a geolocated user in snapshots and results, and taking them out."""

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from annotation.models import Project
from modeling.linking.examples import sentence_hash
from webapp.jobs import control
from webapp.jobs.models import Job
from webapp.storage import project_folder
from webapp.training import files
from webapp.training.models import RESULTS, ModelVersion, Snapshot
from webapp.training.purposes import Purpose, purposes
from webapp.training.runs import trainings
from webapp.training.versions import lock_versions


class Traces(NamedTuple):
    snapshots: list[Snapshot]  # that hold a subject
    learned: list[ModelVersion]  # that were trained or calibrated on one
    scored: list[ModelVersion]  # whose test results hold one


def sentence_subjects(texts: Iterable[str]) -> set[str]:
    """The linker's subjects. The locator's are users' keys."""
    return set(map(sentence_hash, texts))


def traces(project: Project, purpose: str, subjects: Collection[str]) -> Traces:
    found, serves = Traces([], [], []), purposes()[purpose]
    for version in project.versions.filter(purpose=purpose).select_related("snapshot"):
        holders = [path for path in version.snapshot.folder.glob("*.jsonl") if _holds(path, serves, subjects)]
        if holders:
            found.snapshots.append(version.snapshot)
        if any(path.stem != "test" for path in holders):
            found.learned.append(version)
        if _holds(version.folder / RESULTS, serves, subjects):
            found.scored.append(version)
    return found


def erase(project: Project, purpose: str, subjects: Collection[str]) -> Traces:
    """Weights stay as they are."""
    serves = purposes()[purpose]
    _stop_trainings(project, purpose)
    found = traces(project, purpose, subjects)
    for snapshot in found.snapshots:
        snapshot.erased_rows += sum(_remove(path, serves, subjects) for path in [*snapshot.folder.glob("*.jsonl")])
        snapshot.digest, snapshot.size = files.digest_of(snapshot.folder), files.size_of(snapshot.folder)
        snapshot.save(update_fields=["erased_rows", "digest", "size"])
    for version in found.scored:
        _remove(version.folder / RESULTS, serves, subjects)
        results = list(version.results())
        version.scores = serves.summarise(results) if results else {}
        version.save(update_fields=["scores"])
    serves.forget(project, subjects)
    return found


@transaction.atomic
def _stop_trainings(project: Project, purpose: str) -> None:
    """Their scratch folders may hold the subjects. Without those, one that a command runs cannot publish either."""
    for job in trainings(project, purpose).filter(state=Job.State.RUNNING):
        control.cancel(job)
    owned = {key for keys in lock_versions(project, purpose).values_list("key", "snapshot__key") for key in keys}
    for shelf in (Snapshot.SHELF, ModelVersion.SHELF):
        for folder in project_folder(project.pk, shelf).glob(f"{purpose}-*"):
            if folder.name not in owned:
                shutil.rmtree(folder, ignore_errors=True)


def _holds(path: Path, purpose: Purpose, subjects: Collection[str]) -> bool:
    return path.exists() and any(purpose.subject(row) in subjects for row in files.read_rows(path))


def _remove(path: Path, purpose: Purpose, subjects: Collection[str]) -> int:
    before = sum(1 for _ in files.read_rows(path))
    return before - files.write_rows(path, (r for r in files.read_rows(path) if purpose.subject(r) not in subjects))
