"""The layouts that files of posts come in, each read as the same records."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from modeling.errors import SituateError
from modeling.files import LATITUDE, LENIENT, LONGITUDE, InputFile, Position, ReadOptions, WantedColumn
from modeling.files.json_records import json_records
from modeling.files.numbers import is_blank
from modeling.files.rows import cell_text, file_rows
from modeling.user_geolocation.records import Meaning, Record
from modeling.user_geolocation.tweets import is_tweet, tweet_records

_HANDLE_NAMES = ("screen name", "username", "user screen name", "author username")
POST_COLUMNS = (
    WantedColumn("user", ("user id", "author id", "uid", "author", "account", "handle", *_HANDLE_NAMES)),
    WantedColumn("text", ("full text", "post", "posts", "tweet", "tweets", "tweet text", "content", "message", "body")),
    replace(LATITUDE, required=False),
    replace(LONGITUDE, required=False),
    WantedColumn("home_lat", ("home latitude", "user lat", "user latitude"), required=False),
    WantedColumn("home_lon", ("home longitude", "home lng", "home long", "user lon", "user longitude"), required=False),
    WantedColumn("handle", _HANDLE_NAMES, required=False),
    WantedColumn("split", ("partition",), required=False),
)
POST_SEPARATOR = "|||"
_SPLIT_IN_NAME = re.compile(r"user_info\.(train|dev|test)\b", re.IGNORECASE)
_USER_INFO = "user, latitude, longitude and posts"
_FULL_TEXT = "user, time, location, latitude, longitude and text"


def records(input_file: InputFile, options: ReadOptions) -> Iterator[Record]:
    if not input_file.is_workbook:
        # GeoText and its kin are published with a few damaged bytes.
        lenient = replace(input_file, encoding=input_file.encoding or LENIENT)
        try:
            first_line = lenient.head.lstrip("\r\n").partition("\n")[0]
        except SituateError:  # UTF-16
            lenient, first_line = input_file, input_file.head.lstrip("\r\n").partition("\n")[0]
        if not lenient.is_json:
            match first_line.split("\t"):
                case [_, time, _, lat, lon, _, *_] if re.match(r"\d{4}-\d\d-", time) and _may_be_point(lat, lon):
                    return _headerless(lenient, _FULL_TEXT)
                case [_, lat, lon, posts, *_] if POST_SEPARATOR in posts or (posts.strip() and _may_be_point(lat, lon)):
                    return _headerless(lenient, _USER_INFO)
        elif not options.columns and any(is_tweet(record) for _, record in islice(json_records(input_file), 100)):
            return tweet_records(input_file)
    return _table(input_file, options)


def _may_be_point(*cells: str) -> bool:
    return all(is_blank(cell) or re.match(r"\W*\d", cell) for cell in cells)


def _headerless(input_file: InputFile, layout: str) -> Iterator[Record]:
    width = 4 if layout == _USER_INFO else 6
    split = named[1] if (named := _SPLIT_IN_NAME.search(input_file.name)) else ""
    for number, line in enumerate(input_file.lines(), 1):
        if line.isspace():
            continue
        position, cells = Position(input_file.name, number), line.lstrip("\ufeff").split("\t", width - 1)
        if len(cells) < width:
            raise position.error(f"a line needs {width} parts with tabs between them ({layout}), not {len(cells)}.")
        if cells[0].startswith('"') and cells[0].endswith('"'):  # as R writes tables
            cells = [next(csv.reader([cell.strip()], delimiter="\0"), [""])[0] for cell in cells]
        user, *_, lat, lon, text = cells
        if layout == _USER_INFO:
            yield Record(position, user.strip(), _posts(text), lat, lon, Meaning.HOME, split=split)
        else:
            yield Record(position, user.strip(), [text.strip()], lat, lon, Meaning.GEOTAG)


def _table(input_file: InputFile, options: ReadOptions) -> Iterator[Record]:
    for position, row, _ in file_rows(input_file, POST_COLUMNS, options):
        user, text, handle = cell_text(row["user"]), row["text"], cell_text(row["handle"])
        if isinstance(text, dict) or (isinstance(text, list) and not all(isinstance(post, str) for post in text)):
            raise position.error(
                "the text must be a post or a list of posts in quotes. Give each post a line of its own."
            )
        if isinstance(row["user"], dict | list):
            raise position.error("the user must be an id or a name.")
        split, has_home = cell_text(row["split"]), row["home_lat"] is not None or row["home_lon"] is not None
        if has_home:
            yield Record(position, user, [], row["home_lat"], row["home_lon"], Meaning.HOME, handle, split)
        meaning = Meaning.GEOTAG if has_home else Meaning.EITHER
        yield Record(position, user, _posts(text), row["lat"], row["lon"], meaning, handle, split)


def _posts(text: Any) -> list[str]:
    return [post.strip() for post in (text if isinstance(text, list) else cell_text(text).split(POST_SEPARATOR))]
