"""What all of Situate's commands share: a ready database, progress on standard error, and plain errors."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as ProgressBars

from annotation.failures import explain
from modeling.progress import Progress

SECONDS_BETWEEN_LOG_LINES = 5


def migrate_if_needed() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


class SituateCommand(BaseCommand):
    """Subclasses write `run`, and report through `self.progress`."""

    requires_system_checks: list[str] = []
    needs_database = True
    progress: Progress

    def run(self, **options: Any) -> None:
        raise TypeError(f"{type(self).__module__} must define run()")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_database:
                migrate_if_needed()
            with self._shown_progress() as self.progress:
                self.run(**options)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            sys.stderr.close()
        except Exception as error:
            if message := explain(error):
                raise CommandError(message) from error
            raise

    def print_json(self, value: object) -> None:
        self.stdout.write(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=list).decode())

    def print_line(self, line: dict[str, Any]) -> None:
        """A user's own JSON again. It may hold numbers that are too large for orjson."""
        self.stdout.write(json.dumps(line, ensure_ascii=False))

    def note(self, message: str) -> None:
        """Tell the person at the terminal, leaving standard output to the results."""
        self.stderr.write(message, style_func=str)

    @contextmanager
    def _shown_progress(self) -> Iterator[Progress]:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        bars = ProgressBars(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
        bar = bars.add_task("", total=1)
        next_line = time.monotonic() + SECONDS_BETWEEN_LOG_LINES

        def report(message: str, fraction: float | None = None, /, **point: float) -> None:
            nonlocal next_line
            if bars.console.is_terminal:
                bars.update(bar, description=message, completed=fraction)
                bars.start()
            elif time.monotonic() > next_line:
                next_line = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
                self.note(message if fraction is None else f"{fraction:4.0%} {message}")

        try:
            yield report
        finally:
            if bars.live.is_started:
                bars.stop()
