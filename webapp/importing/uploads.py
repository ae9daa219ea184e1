"""Uploaded files, kept under their own names until a job has read them."""

import re
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.db import transaction

from modeling.errors import SituateError
from webapp.jobs.control import Result
from webapp.storage import project_folder

SECONDS_KEPT = 2 * 24 * 3600  # for files that were never imported
_LONGEST_NAME_BYTES = 200


@dataclass(frozen=True)
class Upload:
    """Give a job the `key`. The readers tell some kinds of file by name, and quote it in messages."""

    key: str
    path: Path

    @classmethod
    def save(cls, project_id: int, file: UploadedFile) -> Upload:
        uploads = project_folder(project_id, "uploads")
        _forget_old(uploads)
        key = secrets.token_hex(16)
        name = re.sub(r'[<>:"/\\|?*]', "_", file.name or "upload")
        name = name.encode(errors="replace")[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
        upload = cls(key, project_folder(project_id, "uploads", key) / name)
        try:
            if isinstance(file, TemporaryUploadedFile):
                file_move_safe(file.temporary_file_path(), str(upload.path))
            else:
                with upload.path.open("wb") as stored:
                    stored.writelines(file.chunks())
        except OSError:
            upload.delete()
            raise
        return upload

    @classmethod
    def find(cls, project_id: int, key: str) -> Upload:
        if re.fullmatch(r"[0-9a-f]{32}", key):
            for path in (project_folder(project_id, "uploads") / key).glob("*"):
                return cls(key, path)
        raise SituateError("That file has been imported or discarded. Upload it again if you need it.")

    @property
    def name(self) -> str:
        return self.path.name

    def delete(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)

    def ending(self, result: Result) -> Callable[[], Result]:
        """What the job that read this file returns. Until the job is over, another attempt may need the file."""

        def end() -> Result:
            transaction.on_commit(self.delete)
            return result

        return end


def _forget_old(uploads: Path) -> None:
    for folder in uploads.iterdir():
        with suppress(FileNotFoundError):  # a job may finish with it meanwhile
            if folder.stat().st_mtime < time.time() - SECONDS_KEPT:
                shutil.rmtree(folder)
