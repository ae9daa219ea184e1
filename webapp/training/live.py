"""Which model does a project's work. Only `linker_for` and `linker_of` load torch."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from annotation.models import Project
from webapp.training.models import ModelVersion
from webapp.training.purposes import Rival

if TYPE_CHECKING:
    from modeling.linking.linker import Linker


def live_version(project: Project | None, purpose: str = "linker") -> ModelVersion | None:
    return project.versions.filter(purpose=purpose, is_live=True).first() if project else None


def label_of(version: ModelVersion | None) -> str:
    return version.label if version else "starter"


def linker_for(project: Project | None) -> Linker:
    return linker_of(live_version(project))


def linker_of(version: ModelVersion | Rival | None) -> Linker:
    """For work that must keep to one version, whatever goes live meanwhile. None is the starter."""
    from modeling.linking.loading import starter

    return _load(version.model_folder) if version else starter()


@lru_cache(maxsize=2)
def _load(folder: Path) -> Linker:
    from modeling.linking.loading import load_linker

    return load_linker(folder)
