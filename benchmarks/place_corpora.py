"""LGL, GeoWebNews and the Syrian incidents, each cut into a half to develop on and a half to report on."""

import csv
import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from benchmarks.data import DATA
from modeling.distance import NEAR_KM, kilometres
from modeling.places.place import Place
from modeling.spans import Span

HALVES = ("development", "reporting")
RIGHT_WITHIN_KM = {"LGL": NEAR_KM, "GeoWebNews": NEAR_KM, "Syria": 10}


class Toponym(NamedTuple):
    span: Span
    lat: float
    lon: float
    number: int | None = None  # GeoNames' id, where the corpus gives one

    def is_within(self, km: float, place: Place | None) -> bool:
        return place is not None and float(kilometres(self.lat, self.lon, place.lat, place.lon)) <= km


class PlacedDocument(NamedTuple):
    id: str
    text: str
    toponyms: list[Toponym]


def stories(corpus: str, half: str) -> list[PlacedDocument]:
    """The development half is the stories whose id has an even SHA-256."""
    everything = {"LGL": _lgl, "GeoWebNews": _geowebnews, "Syria": _syria}[corpus]()
    return [story for story in everything if HALVES[hashlib.sha256(story.id.encode()).digest()[-1] % 2] == half]


def _articles(name: str) -> Any:
    return ElementTree.parse(DATA / "toponyms" / name).getroot()


def _lgl() -> Iterator[PlacedDocument]:
    for article in _articles("lgl.xml"):
        toponyms = [
            _toponym(toponym, tag.findtext("lat"), tag.findtext("lon"), tag.get("geonameid"))
            for toponym in article.iter("toponym")
            if (tag := toponym.find("gaztag")) is not None
        ]
        yield PlacedDocument(article.get("docid"), article.findtext("text"), toponyms)


def _geowebnews() -> Iterator[PlacedDocument]:
    for article in _articles("geowebnews.xml"):
        toponyms = [
            _toponym(toponym, lat, toponym.findtext("longitude"), toponym.findtext("geonamesID"))
            for toponym in article.iter("toponym")
            if (lat := toponym.findtext("latitude"))
        ]
        yield PlacedDocument(article.get("file"), article.findtext("text"), toponyms)


def _syria() -> Iterator[PlacedDocument]:
    """Each incident is a story that holds nothing but the name of its place."""
    with (DATA / "syria" / "incidents_2016.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            name = row["location"]
            yield PlacedDocument(
                name, name, [Toponym(Span(0, len(name)), float(row["latitude"]), float(row["longitude"]))]
            )


def _toponym(element: Element, lat: str, lon: str, number: str | None) -> Toponym:
    span = Span(int(element.findtext("start", "")), int(element.findtext("end", "")))
    return Toponym(span, float(lat), float(lon), int(number) if number and number.isdecimal() else None)
