"""One SQLite file of places and their names. It is written once and never changed, so readers need no locks."""

import json
import sqlite3
import time
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from enum import IntEnum
from itertools import batched
from pathlib import Path
from typing import Any

from modeling.errors import SituateError
from modeling.places import spelling
from modeling.places.place import Place, Precision

FORMAT = 1
MOST_NAMESAKES = 150
_BATCH = 5_000
_ABANDONED_AFTER_SECONDS = 24 * 3600
_PRECISIONS = {precision.value: precision for precision in Precision}
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -50000;
    CREATE TABLE about (json TEXT);
    CREATE TABLE places (
        number INTEGER PRIMARY KEY, name TEXT, lat REAL, lon REAL, precision TEXT, country TEXT, province TEXT,
        district TEXT, population INTEGER, extent_km REAL, name_count INTEGER
    );
    CREATE TABLE names (
        key TEXT, number INTEGER, kind INTEGER, country TEXT, sound TEXT, PRIMARY KEY (key, number)
    ) WITHOUT ROWID;
    CREATE TEMP TABLE unsorted_names (key, number, kind, country, sound);
"""
_INDEXES = """
    INSERT OR IGNORE INTO names SELECT * FROM unsorted_names ORDER BY key, number, kind;
    CREATE INDEX names_by_sound ON names (sound, country) WHERE sound != '';
    CREATE INDEX areas ON places (precision) WHERE precision IN ('country', 'province');
"""


class NameKind(IntEnum):
    MAIN = 0
    COMMON = 1  # as usual in English as the main name
    ALTERNATE = 2
    ABBREVIATION = 3
    DEMONYM = 4


Entry = tuple[Place, Sequence[tuple[str, NameKind]]]


def alternates(names: Iterable[str]) -> list[tuple[str, NameKind]]:
    """GeoNames' alternate names, without its airport codes and its lower-case transliterations by machine."""
    kind = NameKind.ALTERNATE
    return [
        (name, kind)
        for name in names
        if name and not (name.isascii() and (name.islower() or (len(name) <= 4 and name.isupper())))
    ]


@contextmanager
def drafted(
    folder: Path, entries: Iterable[Entry], about: dict[str, Any], while_indexing: Callable[[], None] = lambda: None
) -> Iterator[Path]:
    """A finished file in `folder` that no reader sees. Rename it to publish it; otherwise it is deleted."""
    draft = folder / f".{uuid.uuid4().hex}.draft"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for other in folder.glob(".*.draft"):
            with suppress(FileNotFoundError):
                if other.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:  # left by a killed process
                    other.unlink()
        with closing(sqlite3.connect(draft)) as database:
            _write(database, iter(entries), about, while_indexing)
        yield draft
    except (OSError, sqlite3.OperationalError) as error:
        raise SituateError(f"Could not write places to {folder} ({error}). Check its space and permissions.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _write(
    database: sqlite3.Connection, entries: Iterator[Entry], about: dict[str, Any], while_indexing: Callable[[], None]
) -> None:
    """Memory stays bounded, since SQLite sorts on disk."""
    database.executescript(_SCHEMA)
    towns: Counter[str] = Counter()
    for batch in batched(entries, _BATCH):
        places = [(*place[:4], str(place.precision), *place[5:]) for place, _ in batch]
        towns.update(place[5] for place in places if place[4] == "town")
        database.executemany("INSERT OR REPLACE INTO places VALUES (?,?,?,?,?,?,?,?,?,?,?)", places)
        database.executemany("INSERT INTO unsorted_names VALUES (?,?,?,?,?)", _name_rows(batch))
    interruptions: list[BaseException] = []

    def keep_reporting() -> bool:
        # SQLite would swallow the exception with which a listener cancels the work.
        try:
            while_indexing()
        except BaseException as interruption:
            interruptions.append(interruption)
        return bool(interruptions)

    database.set_progress_handler(keep_reporting, 200_000)
    try:
        database.executescript(_INDEXES)
    finally:
        if interruptions:
            raise interruptions[0]
    database.set_progress_handler(None, 0)
    (count,) = database.execute("SELECT count(*) FROM places").fetchone()
    database.execute("INSERT INTO about VALUES (?)", [json.dumps(about | {"places": count, "towns": towns})])
    database.commit()


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            if self._rows("PRAGMA user_version")[0][0] > FORMAT:
                raise SituateError(f"{path} was written by a later version of Situate. Upgrade Situate to read it.")
            self.about: dict[str, Any] = json.loads(self._rows("SELECT json FROM about")[0][0])
        except sqlite3.DatabaseError as error:
            raise SituateError(
                f"The gazetteer file {path} is damaged ({error}). Delete it; if it held an import, import that again."
            ) from error

    def close(self) -> None:
        self._database.close()

    def places(self, numbers: Collection[int]) -> list[Place]:
        query = "SELECT * FROM places WHERE number IN (SELECT value FROM json_each(?))"
        rows = self._rows(query, json.dumps(list(numbers)))
        return [Place._make((*row[:4], _PRECISIONS[row[4]], *row[5:])) for row in rows]

    def named(self, key: str, countries: Collection[str]) -> list[tuple[int, int]]:
        """The number and kind of name of the places with this key: those in `countries`, then the largest."""
        return self._rows(
            f"""SELECT number, kind FROM names JOIN places USING (number) WHERE key = ?
            ORDER BY names.country IN (SELECT value FROM json_each(?)) DESC, population DESC, name_count DESC
            LIMIT {MOST_NAMESAKES}""",
            key,
            json.dumps(list(countries)),
        )

    def sounding(self, sounds: Collection[str], countries: Collection[str]) -> list[tuple[str, int]]:
        """The key and number of each name with one of these sounds, in `countries` if any are given."""
        query = "SELECT key, number FROM names WHERE sound != '' AND sound IN (SELECT value FROM json_each(?))"
        if not countries:
            return self._rows(query, json.dumps(list(sounds)))
        query += " AND country IN (SELECT value FROM json_each(?))"
        return self._rows(query, json.dumps(list(sounds)), json.dumps(list(countries)))

    def starting(self, prefix: str, countries: Collection[str], limit: int) -> list[int]:
        query = """SELECT number FROM (SELECT number FROM names WHERE key > ? AND key < ? LIMIT 20000) JOIN places
            USING (number) GROUP BY number
            ORDER BY country IN (SELECT value FROM json_each(?)) DESC, population DESC LIMIT ?"""
        return [row[0] for row in self._rows(query, prefix, prefix + "\U0010ffff", json.dumps(list(countries)), limit)]

    def towns(self, min_population: int) -> list[tuple[int, float, float]]:
        query = "SELECT number, lat, lon FROM places WHERE precision = 'town' AND population >= ?"
        return self._rows(query, min_population)

    def area_names(self, precision: Precision) -> dict[str, str]:
        """The names of countries by `SY`, or of provinces by `SY.09`."""
        query = """SELECT rtrim(country || '.' || province, '.'), name FROM places
            WHERE precision IN ('country', 'province') AND precision = ? ORDER BY name"""
        return dict(self._rows(query, precision.value))

    def all_names(self, min_population: int) -> list[tuple[str, int, int]]:
        """The key, number and kind of every name of populous places."""
        query = "SELECT key, number, kind FROM names JOIN places USING (number) WHERE population >= ?"
        return self._rows(query, min_population)

    def usual_names(self, min_population: int) -> list[tuple[str, int]]:
        """Main and common names of populous places, the most populous last."""
        query = f"""SELECT key, number FROM names JOIN places USING (number)
            WHERE kind <= {NameKind.COMMON} AND population >= ? AND precision != 'district'
            ORDER BY population, number"""
        return self._rows(query, min_population)

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()


def _name_rows(batch: Sequence[Entry]) -> Iterator[tuple[object, ...]]:
    name_keys = iter(spelling.keys(name for place, others in batch for name, _ in ((place.name, 0), *others)))
    rows = []
    for place, others in batch:
        kinds = {next(name_keys): 0}
        for (_, kind), key in zip(others, name_keys, strict=False):
            if key not in kinds or kind < kinds[key]:
                kinds[key] = int(kind)
        rows += [(key, place.number, kind, place.country) for key, kind in kinds.items() if key]
    # Only whole names in Latin letters have other transliterations.
    whole = int(NameKind.ALTERNATE)
    sounds = spelling.sounds([key if kind <= whole and key.isascii() else "" for key, _, kind, _ in rows])
    return map(tuple.__add__, rows, zip(sounds))
