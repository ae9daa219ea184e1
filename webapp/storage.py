"""Where a project's uploads, snapshots and models live. No route serves this folder."""

from pathlib import Path

from django.core.files.storage import default_storage


def site_folder(*parts: str) -> Path:
    folder = Path(default_storage.path("/".join(parts)))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def project_folder(project_id: int, *parts: str) -> Path:
    """Keep all of a project's files in here, so that erasing the project erases them."""
    return site_folder("projects", str(project_id), *parts)
