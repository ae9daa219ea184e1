"""Removing old versions and their snapshots."""

import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.template.defaultfilters import filesizeformat, pluralize

from annotation.models import Project
from modeling.errors import SituateError
from webapp.training import files
from webapp.training.models import ModelVersion, Snapshot
from webapp.training.purposes import purposes
from webapp.training.versions import lock_versions, previously_live

KEEP = 3


class Pruned(NamedTuple):
    versions: int
    size: int

    def __str__(self) -> str:
        return f"{self.versions} old version{pluralize(self.versions)} ({filesizeformat(self.size)})"


def prunable(project: Project, purpose: str, keep: int = KEEP) -> list[ModelVersion]:
    """All but the live version, the one that a roll-back would bring back, and the newest `keep` of each kind."""
    if keep < 1:
        raise SituateError("Keep at least 1 version of each kind.")
    previous, seen, old = previously_live(project, purpose), Counter[str](), []
    for version in project.versions.filter(purpose=purpose).select_related("snapshot").defer("card"):
        seen[version.kind] += 1
        if seen[version.kind] > keep and not version.is_live and version != previous:
            old.append(version)
    return old


def tally(versions: Iterable[ModelVersion]) -> Pruned:
    sizes = [version.size + version.snapshot.size for version in versions]
    return Pruned(len(sizes), sum(sizes))


def prune(project: Project, keep: int = KEEP, purpose: str | None = None, *, dry_run: bool = False) -> Pruned:
    old = []
    with transaction.atomic():
        for name in [purpose] if purpose else purposes():
            lock_versions(project, name)
            old += prunable(project, name, keep)
        if dry_run:
            return tally(old)
        _delete_rows(project, old)
    _delete_folders(old)
    remove_leftovers(project)
    return tally(old)


def delete_versions(project: Project, versions: Sequence[ModelVersion]) -> None:
    """Live or not, with their snapshots."""
    _delete_rows(project, versions)
    _delete_folders(versions)


@transaction.atomic
def _delete_rows(project: Project, versions: Sequence[ModelVersion]) -> None:
    project.versions.filter(pk__in=[version.pk for version in versions]).delete()
    project.snapshots.filter(pk__in=[version.snapshot_id for version in versions]).delete()


def _delete_folders(versions: Sequence[ModelVersion]) -> None:
    for version in versions:
        shutil.rmtree(version.folder, ignore_errors=True)
        shutil.rmtree(version.snapshot.folder, ignore_errors=True)


def remove_leftovers(project: Project) -> None:
    for model in (Snapshot, ModelVersion):
        owned = set(model.objects.filter(project=project).values_list("key", flat=True))
        files.remove_unowned(project.pk, model.SHELF, owned)
