"""The files of snapshots and versions."""

import hashlib
import os
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import orjson
from filelock import FileLock, Timeout

from modeling.errors import SituateError
from webapp.storage import project_folder

FORMAT = 1
LOCK = ".lock"
SECONDS_TO_PUBLISH = 600


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> int:
    """JSON lines that appear whole or not at all. Returns how many."""
    partial, count = path.with_name(f".{uuid4().hex}"), 0
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    try:
        with partial.open("wb") as file:
            for row in rows:
                file.write(orjson.dumps({"format": FORMAT, **row}, default=list, option=options))
                count += 1
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return count


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with path.open("rb") as file:
            for line in file:
                row = orjson.loads(line)
                if row.pop("format", FORMAT) > FORMAT:
                    raise SituateError(f"{path} was written by a later Situate. Upgrade to use it.")
                yield row
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise SituateError(f"{path} is missing or damaged. Restore it from a backup, or retrain.") from error


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file())


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in files_in(folder))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(folder: Path) -> dict[str, str]:
    """Each file's checksum, once it would survive a power cut."""
    for path in files_in(folder):
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    return {path.relative_to(folder).as_posix(): checksum(path) for path in files_in(folder)}


def digest_of(folder: Path) -> str:
    return hashlib.sha256(orjson.dumps(seal(folder))).hexdigest()


@contextmanager
def scratch(project_id: int, shelf: str, purpose: str) -> Iterator[Path]:
    """A new folder, which counts for nothing until a row names it."""
    folder = project_folder(project_id, shelf, f"{purpose}-{uuid4().hex}")
    try:
        with FileLock(folder / LOCK):
            yield folder
            os.utime(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def remove_unowned(project_id: int, shelf: str, owned: Collection[str]) -> None:
    """Clear away what killed trainings left. One that is under way holds its lock, or let go a moment ago."""
    for folder in project_folder(project_id, shelf).iterdir():
        with suppress(Timeout, OSError):
            if folder.name not in owned and folder.stat().st_mtime < time.time() - SECONDS_TO_PUBLISH:
                with FileLock(folder / LOCK, timeout=0):
                    shutil.rmtree(folder, ignore_errors=True)
