"""Archived responses of Twitter's API, versions 1.1 and 2."""

import html
from collections.abc import Iterator, Mapping
from typing import Any

from modeling.files import InputFile, Position
from modeling.files.columns import plain_name
from modeling.files.json_records import json_records
from modeling.files.rows import cell_text
from modeling.user_geolocation.records import Meaning, Record

MAX_PLACE_DEGREES = 1.0  # a tagged place any larger is a province or a country, and says nothing of the city
_NOTICES = {
    "delete",
    "limit",
    "scrub_geo",
    "status_withheld",
    "user_withheld",
    "warning",
    "disconnect",
    "errors",
    "meta",
}
_TABLE_COLUMNS = {"lat", "latitude", "homelat", "homelatitude", "split"}


def is_tweet(record: Any) -> bool:
    """Whether a record is a tweet or a page of them."""
    if not isinstance(record, dict) or _TABLE_COLUMNS.intersection(map(plain_name, record)):
        return False
    return any(
        isinstance(tweet["user"], dict) if "user" in tweet else "author_id" in tweet
        for tweet in _tweets(record)
        if isinstance(tweet, dict) and ("text" in tweet or "full_text" in tweet)
    )


def tweet_records(input_file: InputFile) -> Iterator[Record]:
    for position, page in json_records(input_file):
        try:
            if page.keys() <= _NOTICES:
                continue
            includes = page.get("includes") or {}
            authors, places = ({each["id"]: each for each in includes.get(part, ())} for part in ("users", "places"))
            found = [_record(position, tweet, authors, places) for tweet in _tweets(page)]
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise position.error(
                "this is not a tweet as Twitter's API gives them, with its text and its user or author_id. "
                "Remove it, or export the file again."
            ) from error
        yield from found


def _tweets(page: Mapping[str, Any]) -> list[Any]:
    inner = page.get("data", page.get("statuses", page))
    return inner if isinstance(inner, list) else [inner]


def _record(position: Position, tweet: Any, authors: Mapping[str, Any], places: Mapping[str, Any]) -> Record:
    author = tweet.get("user") or tweet.get("author") or authors.get(tweet["author_id"], {})
    handle = author.get("screen_name") or author.get("username")
    user = tweet.get("author_id") or author.get("id_str") or author.get("id") or handle
    whole = tweet.get("extended_tweet") or tweet.get("note_tweet") or tweet
    text = html.unescape(whole["full_text"] if "full_text" in whole else whole["text"])
    lon, lat = _position(tweet, places) or (None, None)
    post_id = cell_text(tweet.get("id_str") or tweet.get("id"))
    return Record(position, cell_text(user), [text.strip()], lat, lon, Meaning.GEOTAG, cell_text(handle), "", post_id)


def _position(tweet: Any, places: Mapping[str, Any]) -> list[float] | None:
    """Longitude first, as in GeoJSON."""
    geo = tweet.get("geo") or {}
    if point := tweet.get("coordinates") or geo.get("coordinates"):
        return point["coordinates"] if isinstance(point, dict) else point[::-1]  # 1.1's old `geo` is the other way
    if outline := (tweet.get("place") or {}).get("bounding_box"):
        lons, lats = zip(*outline["coordinates"][0], strict=True)
    elif box := places.get(geo.get("place_id", ""), geo).get("geo", {}).get("bbox"):
        lons, lats = box[::2], box[1::2]
    else:
        return None
    if any(max(side) - min(side) > MAX_PLACE_DEGREES for side in (lons, lats)):
        return None
    return [(min(side) + max(side)) / 2 for side in (lons, lats)]
