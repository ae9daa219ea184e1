"""Where a project's uploads, snapshots and models live. No route serves this folder."""

import shutil
import time
from pathlib import Path
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from webapp.jobs.models import Job


def site_folder(*parts: str) -> Path:
    folder = Path(default_storage.path("/".join(parts)))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def project_folder(project_id: int, *parts: str) -> Path:
    """Keep all of a project's files in here, so that erasing the project erases them."""
    return site_folder("projects", str(project_id), *parts)


def save_upload(project_id: int, upload: UploadedFile) -> str:
    """Keep an upload under its own name, which readers and their messages use. Returns its key for a job."""
    name = (upload.name or "")[-100:]
    safe = "".join(character if character.isalnum() or character in " .-_()" else "_" for character in name)
    return default_storage.save(f"projects/{project_id}/uploads/{uuid4().hex}/{safe.strip(' .') or 'upload'}", upload)


def upload_path(key: str) -> Path:
    return Path(default_storage.path(key))


def forget_old_uploads() -> None:
    """A chore. An upload is needed until its job ends; what it held is in the database by then."""
    day_ago = time.time() - 24 * 3600
    for folder in Path(default_storage.path("projects")).glob("*/uploads/*"):
        busy = Job.objects.filter(project=int(folder.parents[1].name), state__in=Job.ACTIVE)
        if folder.stat().st_mtime < day_ago and not busy.exists():
            shutil.rmtree(folder, ignore_errors=True)
