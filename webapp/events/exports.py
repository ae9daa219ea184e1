"""A selection of events as a file, sent as it is read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched
from typing import Any

import orjson
from django.db.models import Count, Q
from django.http import HttpResponseBase

from annotation.bulk import pages
from annotation.responses import attachment
from modeling.events.records import date_origin
from modeling.spreadsheets import csv_chunks, shift_of
from webapp import maps
from webapp.events.corrections import PICKED
from webapp.events.drawing import event_map
from webapp.events.models import Location, Run
from webapp.events.selection import Selection

FORMATS = ("csv", "geojson", "html")
# The name of each column, and the field that holds it.
_STORED = {
    "id": "pk",
    "document": "event__passage__document_key",
    "source": "event__source",
    "date": "event__date",
    "date_words": "event__date_words",
    "type": "event__type",
    "status": "event__status",
    "place_text": "name",
    "confidence": "confidence",
    "corrected": "is_corrected",
    "sentence": "event__passage__text",
    "sentence_start": "event__passage__start",
    "verb_start": "event__trigger_start",
    "verb_end": "event__trigger_end",
    "place_start": "name_start",
    "place_end": "name_end",
}
_OF_THE_PLACE = ("place", "place_id", "precision", "country", "lat", "lon")
COLUMNS = (
    *("id", "document", "source", "date", "date_from", "date_words", "type", "status", "verb", "place_text"),
    *_OF_THE_PLACE,
    *("confidence", "corrected", "reports", "sentence", "sentence_start"),
    *("verb_start", "verb_end", "place_start", "place_end", "model"),
)


def export(selection: Selection, extension: str) -> HttpResponseBase:
    chunks: Any
    if extension == "csv":
        chunks = csv_chunks(COLUMNS, map(_csv_row, records(selection)))
    elif extension == "geojson":
        chunks = _geojson(replace(selection, placed="yes"))
    else:
        chunks = [maps.export(event_map(selection, with_sentences=True))]
    return attachment(f"{selection.run.project.slug}-events.{extension}", chunks)


def _csv_row(record: dict[str, Any]) -> list[Any]:
    if shift := shift_of(record["sentence"]):
        offsets = ("verb_start", "verb_end", "place_start", "place_end")
        record |= {name: record[name] + shift for name in offsets if record[name] is not None}
    return [record[name] for name in COLUMNS]


def records(selection: Selection, among: Q | None = None) -> Iterator[dict[str, Any]]:
    """A record for each event at each of its places, in the order of their ids."""
    run, places = selection.run, {None: dict.fromkeys(_OF_THE_PLACE)}
    firsts = selection.first_reports().annotate(count=Count("*"))
    reports = dict(firsts.values_list("first", "count")) if selection.once else {}
    for page in pages(selection.reports.filter(among or Q()).values_list(*_STORED.values(), "place")):
        places |= _places(run, {row[-1] for row in page} - places.keys())
        for *values, number in page:
            record = dict(zip(_STORED, values, strict=True))
            if selection.once and number and record["id"] not in reports:
                continue
            date, confidence = record["date"], record["confidence"]
            yield (
                record
                | places[number]
                | {
                    "date": date and date.isoformat(),
                    "date_from": date_origin(date, record["date_words"]),
                    "verb": record["sentence"][record["verb_start"] : record["verb_end"]],
                    "confidence": confidence and round(confidence, 3),
                    "reports": reports.get(record["id"], 1),
                    "model": run.model,
                }
            )


def _places(run: Run, numbers: set[int]) -> dict[Any, dict[str, Any]]:
    return {each.number: _described(each) for each in run.locations.filter(number__in=numbers)}


def _described(location: Location) -> dict[str, Any]:
    place = location.place
    country = "" if location.label.endswith(f"({PICKED})") else place.country  # there it is only the nearest town's
    return dict(
        zip(_OF_THE_PLACE, (location.label, place.id, location.precision, country, place.lat, place.lon), strict=True)
    )


def _geojson(selection: Selection) -> Iterator[bytes]:
    yield b'{"type":"FeatureCollection","features":[\n'
    for number, some in enumerate(batched(records(selection), 500)):
        features = (
            {"type": "Feature", "geometry": {"type": "Point", "coordinates": [r["lon"], r["lat"]]}, "properties": r}
            for r in some
        )
        yield b",\n" * bool(number) + b",\n".join(map(orjson.dumps, features))
    yield b"\n]}\n"
