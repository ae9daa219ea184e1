"""Files of posts as users with homes. Posts wait on disk while they are grouped, so a file may outgrow memory."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import batched, groupby, islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from modeling.errors import SituateError
from modeling.files import Position, ReadOptions, coordinates, input_files
from modeling.progress import Progress, portion, silent
from modeling.user_geolocation.cities import cities_near, look_swapped
from modeling.user_geolocation.layouts import records
from modeling.user_geolocation.records import Meaning, Record
from modeling.user_geolocation.users import SPLITS, USERS_AT_ONCE, Point, User

MIN_GEOTAGS = 10
MAX_USER_CHARACTERS = 200
_SPLIT_NAMES = {"training": "train", "development": "dev", "validation": "dev", "valid": "dev", "val": "dev"}
_SPLIT_NAMES |= {"testing": "test"} | {split: split for split in SPLITS}
_BETWEEN_POSTS = "\0"  # readers never let it through
_RECORDS_PER_CHECK = 5_000


@dataclass
class PostsReport:
    """Complete once the last user has been read."""

    users: int = 0
    posts: int = 0
    homes_from_geotags: int = 0
    without_home: int = 0  # users left out: no home, and too few geotagged posts
    without_posts: int = 0  # users left out


def read_users(
    path: Path | str,
    options: ReadOptions | None = None,
    progress: Progress = silent,
    *,
    split: str | None = None,
    min_geotags: int = MIN_GEOTAGS,
    report: PostsReport | None = None,
    known: Callable[[list[str]], Collection[str]] = lambda ids: (),
) -> Iterator[User]:
    """Users with homes, in order of first appearance. The whole file is checked before the first one is given.

    `split` overrides the file's own. Users of the reference split need only one geotagged post, and no home.
    Nor do those whom `known` picks from a list of ids, because an earlier file gave theirs.
    """
    if min_geotags < 1:
        raise SituateError("The minimum number of geotagged posts must be at least 1.")
    report = report or PostsReport()
    collected = _Collected(split and _split(split), with_coordinates=True)
    for batch in batched(_grouped(path, options or ReadOptions(), collected, progress), USERS_AT_ONCE):
        homeless = [user for user in batch if not user.home and sum(map(bool, user.geotags)) >= min_geotags]
        _settle(homeless)
        report.homes_from_geotags += len(homeless)
        settled_before = known([user.id for user in batch if not user.home])
        for user in batch:
            if not user.posts:
                report.without_posts += 1
            elif not (user.home or user.id in settled_before or (user.split == "reference" and any(user.geotags))):
                report.without_home += 1
            else:
                report.users += 1
                report.posts += len(user.posts)
                yield user
    if not report.users:
        raise SituateError(
            f"No user in {Path(path).name} has both posts and a home. Give each user's home in the columns home_lat "
            f"and home_lon, or at least {min_geotags} posts with lat and lon (--min-geotags lowers that number)."
        )


def read_unlocated(path: Path | str, options: ReadOptions | None = None, progress: Progress = silent) -> Iterator[User]:
    """Every user, for prediction. Coordinates and splits are neither needed, nor checked, nor kept."""
    return _grouped(path, options or ReadOptions(), _Collected(None, with_coordinates=False), progress)


@dataclass(slots=True)
class _Known:
    number: int
    handle: str = ""
    split: str | None = None
    home: Point | None = None
    table_point: Point | None = None


@dataclass
class _Collected:
    """What the records say about each user, apart from the posts."""

    split: str | None
    with_coordinates: bool
    users: dict[str, _Known] = field(default_factory=dict)
    tables_have_geotags: bool = False

    def rows(self, batch: list[Record]) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = []
        located = []
        for record in batch:
            try:
                known = self._user(record)
                point = self._point(record, known) if self.with_coordinates else None
            except SituateError as error:
                raise record.position.error(error) from None
            if point:
                located.append((record.position, point, record.meaning is Meaning.HOME))
            if text := _BETWEEN_POSTS.join(filter(None, record.posts)):
                lat, lon = point if point and record.meaning is not Meaning.HOME else (None, None)
                rows.append((known.number, text, lat, lon, record.post_id))
        _refuse_swapped(located)
        return rows

    def _user(self, record: Record) -> _Known:
        if not (known := self.users.get(record.user)):
            if not record.user:
                raise SituateError("the user is missing. Give every post its user.")
            if len(record.user) > MAX_USER_CHARACTERS:
                raise SituateError(f"the user's id is longer than the limit of {MAX_USER_CHARACTERS} characters.")
            known = self.users[record.user] = _Known(len(self.users), split=self.split)
        known.handle = record.handle[:MAX_USER_CHARACTERS] or known.handle
        if record.split and self.with_coordinates and not self.split:
            if known.split not in (None, split := _split(record.split)):
                raise SituateError(f"{record.user} is in both {known.split} and {split}. Keep each user in one split.")
            known.split = split
        return known

    def _point(self, record: Record, known: _Known) -> Point | None:
        given = coordinates(record.lat, record.lon)
        if given is None or given == (0, 0):  # what many programs write for "unknown"
            return None
        point = Point(*given)
        if record.meaning is Meaning.HOME:
            if known.home not in (None, point):
                raise SituateError(f"{record.user} was given another home earlier. Give each user one home.")
            known.home = point
        elif record.meaning is Meaning.EITHER:
            self.tables_have_geotags |= known.table_point not in (None, point)
            known.table_point = point
        return point


def _grouped(path: Path | str, options: ReadOptions, collected: _Collected, progress: Progress) -> Iterator[User]:
    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, gone when it is closed
            database.execute("CREATE TABLE posts (user, text, lat, lon, id)")
            for input_file in input_files(path, options.encoding, portion(progress, 0, 0.5)):
                stream = records(input_file, options)
                while batch := list(islice(stream, _RECORDS_PER_CHECK)):
                    database.executemany("INSERT INTO posts VALUES (?, ?, ?, ?, ?)", collected.rows(batch))
            if not collected.users:
                raise SituateError(f"{Path(path).name} holds no posts.")
            groups = groupby(database.execute("SELECT * FROM posts ORDER BY user, rowid"), itemgetter(0))
            number, rows = next(groups, (None, ()))
            for name, known in collected.users.items():
                yield _user(name, known, rows if number == known.number else (), collected.tables_have_geotags)
                if number == known.number:
                    number, rows = next(groups, (None, ()))
                if known.number % 1_000 == 0:
                    progress("Grouping posts by user", 0.5 + known.number / len(collected.users) / 2)
    except sqlite3.OperationalError as error:
        raise SituateError(f"Could not sort the posts in the temporary folder ({error}). Free some space.") from error


def _user(name: str, known: _Known, rows: Iterable[tuple], tables_have_geotags: bool) -> User:
    posts: list[str] = []
    geotags: list[Point | None] = []
    seen = set()  # archives overlap
    for _, text, lat, lon, post_id in rows:
        if not post_id or post_id not in seen:
            seen.add(post_id)
            posts += text.split(_BETWEEN_POSTS)
            geotags += [None if lat is None else Point(lat, lon)] * (len(posts) - len(geotags))
    if known.table_point and not tables_have_geotags:
        return User(name, posts, known.home or known.table_point, known.split, known.handle)
    return User(name, posts, known.home, known.split, known.handle, geotags if any(geotags) else ())


def home_from(geotags: Sequence[Point | None]) -> Point | None:
    user = User("", (), geotags=list(geotags))
    _settle([user] if any(geotags) else [])
    return user.home


def _settle(users: list[User]) -> None:
    """Gives each the city of most of their geotagged posts."""
    cities = iter(cities_near([point for user in users for point in user.geotags if point]))
    for user in users:
        city = Counter(islice(cities, sum(map(bool, user.geotags)))).most_common(1)[0][0]
        user.home = Point(city.lat, city.lon)


def _refuse_swapped(located: list[tuple[Position, Point, bool]]) -> None:
    """One home at sea is a mistake. One post from there is a voyage, so it takes a third of them."""
    if not located:
        return
    swapped = look_swapped(np.array([point for _, point, _ in located]))
    for index in swapped.nonzero()[0]:
        position, (lat, lon), is_home = located[index]
        if is_home or swapped.mean() > 1 / 3:
            raise position.error(
                f"nobody lives near latitude {lat:g}, longitude {lon:g}, but {lon:g}, {lat:g} is in a town. "
                "Latitude and longitude look swapped; swap them back, or remove the line."
            )


def _split(name: str) -> str:
    if split := _SPLIT_NAMES.get(name.strip().lower()):
        return split
    raise SituateError(f"“{name[:40]}” is not a split. Use {', '.join(SPLITS[:-1])} or {SPLITS[-1]}.")
