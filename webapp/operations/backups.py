"""A whole site as one zip file, which restores onto SQLite or PostgreSQL, in this or any later version.

`manifest.json` names the migrations that the rows follow. `tables/` has a JSON line per row, and `files/` the rest.
"""

import base64
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import orjson
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor

from annotation.bulk import BATCH, insert_rows
from modeling.errors import SituateError
from modeling.progress import Progress, silent

FORMAT = 1
LEFT_OUT = {"sessions.session", "jobs.worker"}
CACHED_PARSES = "projects/*/parses/*"


def back_up(destination: Path, progress: Progress = silent) -> None:
    """Safe while the site runs. The file appears whole or not at all, and only its owner can read it."""
    if destination.exists():
        raise SituateError(f"{destination} exists already. Choose another name.")
    if destination.resolve().is_relative_to(settings.MEDIA_ROOT) or not destination.parent.is_dir():
        raise SituateError(f"Choose an existing folder outside {settings.MEDIA_ROOT}.")
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".backup-") as scratch:
        partial = Path(scratch, "backup.zip")
        partial.touch(mode=0o600)
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            _write_tables(archive, progress)
            # Files are written before the rows that name them, so copying them second misses none.
            for path in sorted(settings.MEDIA_ROOT.rglob("*")):
                progress("Copying files")
                name = "files" / path.relative_to(settings.MEDIA_ROOT)
                if not name.match(CACHED_PARSES):
                    with suppress(FileNotFoundError):  # scratch files come and go
                        archive.write(path, name)
        partial.rename(destination)


def restore(source: Path, progress: Progress = silent) -> None:
    """Only into a site that holds nothing, so that a restore never destroys anything."""
    _require_empty_site()
    try:
        with ZipFile(source) as archive, tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
            manifest = orjson.loads(archive.read("manifest.json"))
            progress("Unpacking files")
            archive.extractall(scratch, [name for name in archive.namelist() if name.startswith("files/")])
            _load_tables(archive, manifest, progress, then=lambda: _move_files(Path(scratch, "files")))
    except (BadZipFile, KeyError, EOFError, zlib.error, orjson.JSONDecodeError) as error:
        raise SituateError(
            f"{source} is damaged, or is not a Situate backup ({error}). Nothing was restored."
        ) from error
    call_command("migrate", interactive=False, verbosity=0)


def _write_tables(archive: ZipFile, progress: Progress) -> None:
    tables = {}
    with _one_moment():
        for model in apps.get_models(include_auto_created=True):
            if (label := model._meta.label_lower) in LEFT_OUT:
                continue
            tables[label] = [field.attname for field in model._meta.concrete_fields]
            rows = model._base_manager.order_by("pk").values_list(*tables[label]).iterator(BATCH)
            with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as file:
                for batch in batched(rows, BATCH):
                    progress(f"Copying {model._meta.verbose_name_plural}")
                    file.write(b"".join(orjson.dumps(row, _encoded, orjson.OPT_APPEND_NEWLINE) for row in batch))
    migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
    archive.writestr("manifest.json", orjson.dumps({"format": FORMAT, "migrations": migrations, "tables": tables}))


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees no later write and, unlike the site's usual ones on SQLite, blocks none."""
    is_postgresql = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if is_postgresql else "BEGIN DEFERRED")
    try:
        yield
    finally:
        connection.close()


def _encoded(binary: bytes | memoryview) -> str:
    return base64.b64encode(binary).decode()


def _require_empty_site() -> None:
    tables = connection.introspection.table_names()
    for model in map(apps.get_model, ["auth.User", "annotation.Project"]):
        if model._meta.db_table in tables and model._base_manager.exists():
            raise SituateError(
                "This site already has users or projects. Restore into a new one: "
                "set SITUATE_HOME to a new folder and, for PostgreSQL, DATABASE_URL to an empty database."
            )


def _load_tables(archive: ZipFile, manifest: dict[str, Any], progress: Progress, then: Callable[[], None]) -> None:
    executor = MigrationExecutor(connection)
    migrations = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT or any(migration not in executor.loader.graph for migration in migrations):
        raise SituateError("A later version of Situate made this backup. Update Situate to restore it.")
    progress("Creating tables")
    # The tables must be as they were then. The usual migrations bring them up to date afterwards.
    executor.migrate([(app, None) for app in executor.loader.migrated_apps])
    models_then = MigrationExecutor(connection).migrate(migrations).apps
    with transaction.atomic(), connection.cursor() as cursor:
        for label, names in manifest["tables"].items():
            model = models_then.get_model(label)
            readers = [_reader(model._meta.get_field(name)) for name in names]
            with archive.open(f"tables/{label}.jsonl") as file:
                for lines in batched(file, BATCH):
                    progress(f"Restoring {label}")
                    rows = (zip(readers, orjson.loads(line), strict=True) for line in lines)
                    insert_rows(model, names, ([read(value) for read, value in row] for row in rows))
            for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
                cursor.execute(statement)
        then()


def _reader(field: Any) -> Callable[[Any], Any]:
    """Turns a value in the backup into one for this database."""
    database = connections[DEFAULT_DB_ALIAS]  # far quicker than the proxy
    if isinstance(field, models.BinaryField | models.DateField | models.UUIDField | models.JSONField):
        return lambda value: field.get_db_prep_save(field.to_python(value), database)
    return lambda value: value


def _move_files(unpacked: Path) -> None:
    if unpacked.is_dir():
        shutil.copytree(unpacked, settings.MEDIA_ROOT, copy_function=shutil.move, dirs_exist_ok=True)
