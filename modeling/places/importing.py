"""Adds, lists and removes the user's places. Each import is one file in the user's folder, named by its content."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from modeling.errors import SituateError
from modeling.files import ReadOptions, input_files
from modeling.places import store, user_files
from modeling.places.gazetteer import IMPORT_SUFFIX, imported_stores
from modeling.places.store import Entry, Store
from modeling.progress import Progress, portion, silent


class Import(NamedTuple):
    id: str
    name: str  # of the file that it came from
    kind: str  # "geonames" or "table"
    places: int
    imported_at: datetime


def import_places(
    path: Path | str, user_folder: Path, options: ReadOptions | None = None, progress: Progress = silent
) -> tuple[Import, bool]:
    """The import, and whether it is new. Nothing changes if the same places were imported before, or on an error."""
    options = options or ReadOptions()
    about: dict[str, Any] = {"name": Path(path).name.encode(errors="replace").decode()}
    digest = hashlib.sha256()

    def entries() -> Iterator[Entry]:
        for input_file in input_files(path, options.encoding, portion(progress, 0, 0.8)):
            if user_files.is_readme(input_file):
                continue
            kind = "geonames" if user_files.is_dump(input_file) else "table"
            for place, names in (
                user_files.dump_entries(input_file)
                if kind == "geonames"
                else user_files.table_entries(input_file, options)
            ):
                if about.setdefault("kind", kind) != kind:
                    raise SituateError(f"{about['name']} holds a GeoNames dump and a table. Import them one by one.")
                digest.update(repr((*place[:4], *place[5:], place.precision.value, [n for n, _ in names])).encode())
                yield place, names
        if "kind" not in about:
            raise SituateError(f"{about['name']} holds no places. Give a GeoNames dump, or a table of name, lat, lon.")
        about["imported_at"] = datetime.now(UTC).isoformat(timespec="microseconds")

    with store.drafted(user_folder, entries(), about, lambda: progress("Indexing the names", 0.8)) as draft:
        destination = user_folder / f"{digest.hexdigest()[:16]}{IMPORT_SUFFIX}"
        if is_new := not destination.exists():
            draft.replace(destination)
    return _described(Store(destination)), is_new


def list_imports(user_folder: Path) -> list[Import]:
    """The oldest first. Where two list the same place, the later one counts."""
    return [_described(each) for each in imported_stores(user_folder)]


def remove_import(user_folder: Path, import_id: str) -> None:
    paths = {path.name: path for path in user_folder.glob(f"*{IMPORT_SUFFIX}")}
    if not (path := paths.get(import_id + IMPORT_SUFFIX)):
        raise SituateError(f"There is no import “{import_id[:40]}”. It may have been removed already.")
    path.unlink(missing_ok=True)


def _described(opened: Store) -> Import:
    with closing(opened):
        about = opened.about
    when = datetime.fromisoformat(about["imported_at"])
    return Import(opened.path.name.removesuffix(IMPORT_SUFFIX), about["name"], about["kind"], about["places"], when)
