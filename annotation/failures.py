"""Telling an expected failure from a crash, the same way in pages, the API, commands and jobs."""

import errno

from django.db import OperationalError

from modeling.errors import SituateError

DISK_FULL = "The disk that holds Situate's data is full. Free some space and try again."


def explain(error: BaseException) -> str | None:
    """The cause and the cure, or None if this is a fault in Situate."""
    if isinstance(error, SituateError):
        return str(error)
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OperationalError):
        cause = str(error).strip().partition("\n")[0]
        return f"The database did not answer ({cause}). Try again in a moment, or check that it is running."
    if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return None


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    # SQLite, PostgreSQL and safetensors report it only in words.
    return "disk is full" in str(error) or "No space left on device" in str(error)
