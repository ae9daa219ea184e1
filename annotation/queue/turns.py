"""Letting many annotators write to one SQLite file without waiting for each other's trips to the disk."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection

_writing = threading.Lock()


@contextmanager
def durable_turn() -> Iterator[None]:
    """Whatever is committed inside is on the disk when this ends, as with any commit.

    SQLite flushes each commit while it still bars other writers, and those poll for their turn. Here threads queue
    instead, and each flushes the write-ahead log once, after giving way.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.ensure_connection()
    with _writing:
        connection.connection.execute("PRAGMA synchronous=NORMAL")
        try:
            yield
        finally:
            connection.connection.execute("PRAGMA synchronous=FULL")
    with Path(f"{connection.settings_dict['NAME']}-wal").open("rb", buffering=0) as log:
        os.fsync(log.fileno())
