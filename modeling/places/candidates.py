"""Finds the places that a name may mean."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.distance import unit_vectors
from modeling.places import spelling
from modeling.places.evidence import EXPECTED_WEIGHTS, Focus, Found, Occurrence, Rivals, agreement
from modeling.places.gazetteer import Gazetteer, Match
from modeling.places.place import Place, Precision, largest
from modeling.places.store import NameKind
from modeling.places.wording import Name, Route

_MOST_CANDIDATES = 40
_REMEMBERED = 8_000
_CLOSE_SPELLING = 0.83
_VAST_KM = 100
_NOTABLE_POPULATION = 5_000


class Level(IntEnum):
    NONE = 0
    LOCAL = 1
    PROVINCE = 2
    COUNTRY = 3
    VAST = 4


class Candidates(NamedTuple):
    """The arrays have a row per place, and a last row for "none of these"."""

    places: list[Place]
    evidence: NDArray[np.float32]
    position: NDArray[np.float64]  # unit vectors
    codes: NDArray[np.int64]  # numbers for the place, its country and its province, then its `Level`
    seats: dict[int, int]  # the row of the town that a bare name means, by the row of the division named after it


class Finder:
    """Remembers a bounded number of names, since news repeats the same few."""

    def __init__(self, gazetteer: Gazetteer, countries: frozenset[str]) -> None:
        self._gazetteer, self._focus = gazetteer, Focus(gazetteer, countries)
        remembered = lru_cache(_REMEMBERED)
        self._named = remembered(lambda key: gazetteer.named(key, countries))
        self._similar = remembered(gazetteer.similar)
        self._known = remembered(self._find_known)
        self._candidates = remembered(self._find_candidates)
        self.areas = remembered(self._find_areas)
        self.outer_places = remembered(self._find_outer_places)
        self.evident_place = remembered(self._find_evident_place)
        self.is_place = lru_cache(10 * _REMEMBERED)(self._is_place)
        self.is_inside = remembered(self._is_inside)

    def candidates(self, mention: Occurrence, countries: frozenset[str]) -> Candidates:
        """`countries` are those that the document is evidently about, where other spellings are looked for."""
        if self.evident_place(mention.name):
            return self._candidates(mention, frozenset())
        countries = countries.union(place.country for place in mention.outer[:1] if place.country)
        if any(match.place.country in countries for match, _ in self._known(mention.name)):
            countries = frozenset()
        return self._candidates(mention, countries | self._focus.countries)

    def may_lie_in(self, name: Name, outer: tuple[Place, ...]) -> bool:
        """Whether `outer` can be meant to hold the name, and is not just the next of a list, as in `China, Japan`."""
        if not (evident := self.evident_place(name)):
            return True
        return not evident.precision == outer[0].precision == Precision.COUNTRY and self.is_inside(name, outer)

    def _is_place(self, phrase: str, only_as_demonym: bool) -> bool:
        """Whether an unmarked phrase is worth hearing as context."""
        matches = self._gazetteer.named(spelling.key(phrase), self._focus.countries)
        if only_as_demonym:
            return any(match.kind == NameKind.DEMONYM for match in matches)
        return any(
            match.kind <= NameKind.COMMON
            and (match.place.population >= _NOTABLE_POPULATION or match.place in self._focus)
            for match in matches
        )

    def may_be(self, name: Name, place: Place) -> bool:
        return any(match.place.number == place.number for match, _ in self._known(name))

    def _is_inside(self, name: Name, outer: tuple[Place, ...]) -> bool:
        return any(area.contains(match.place) for area in outer for match, _ in self._known(name))

    def _find_evident_place(self, name: Name) -> Place | None:
        """The best-known place of this name, if any is well known."""
        places = largest(
            match.place
            for match, _ in self._known(name)
            if match.place.is_large and match.kind != NameKind.ALTERNATE and match.place.precision != Precision.DISTRICT
        )
        return places[0] if places else None

    def _find_areas(self, phrase: str) -> tuple[Place, ...]:
        """The countries, provinces and districts that a phrase beside a name may be."""
        is_word = len(phrase) <= 2 and not phrase.isupper()  # ", In" is not Indiana
        return largest(
            place
            for place, kind, *_ in ([] if is_word else self._named(spelling.key(phrase)))
            if place.precision.is_area and (place.precision != Precision.DISTRICT or kind == NameKind.MAIN)
        )

    def _find_outer_places(self, key: str) -> tuple[Place, ...]:
        """What a name's own qualifier may be, as in `Marjah (Aleppo)`."""
        matches, focus = self._named(key), self._focus
        if focus.countries and not any(match.place in focus or match.place.is_large for match in matches):
            matches = [m for m in self._similar(key, focus.countries) if m.similarity > _CLOSE_SPELLING] or matches
        places = [match.place for match in matches if match.kind != NameKind.ALTERNATE or len(key) > 3]
        return largest([place for place in places if place in focus or place.is_large] or places)

    def _find_known(self, name: Name) -> list[Found]:
        found: list[Found] = []
        for key, route in name.readings:
            may_abbreviate = name.is_initials or len(key) > 2
            matches = [match for match in self._named(key) if may_abbreviate or match.kind != NameKind.ABBREVIATION]
            found += [(match, route) for match in matches]
            if any(agreement(name.kind, match.place) >= 0 for match in matches):
                break
        return found

    def _find_candidates(self, mention: Occurrence, countries: frozenset[str]) -> Candidates:
        name, known = mention.name, self._known(mention.name)
        found = [*known, *self._respelled(name, countries), *([] if known else self._guessed(name))]
        found += self._towns_around(mention)
        comparison = Rivals(mention, found, self._gazetteer, self._focus)
        evidence = comparison.evidence()
        best_rows: dict[int, int] = {}
        for row in np.argsort(-evidence[:-1] @ EXPECTED_WEIGHTS, kind="stable").tolist():
            best_rows.setdefault(found[row][0].place.number, row)
        rows = list(best_rows.values())[:_MOST_CANDIDATES]
        places = [found[row][0].place for row in rows]
        row_of = {place.number: row for row, place in enumerate(places)}
        seats = {} if mention.kind and mention.kind.is_area else comparison.seats
        return Candidates(
            places,
            evidence[[*rows, -1]],
            unit_vectors([*(place.lat for place in places), 0], [*(place.lon for place in places), 0]),
            np.array([*map(_codes, places), (0, 0, 0, Level.NONE)]),
            {row_of[area]: row_of[town] for area, town in seats.items() if area in row_of and town in row_of},
        )

    def _respelled(self, name: Name, countries: frozenset[str]) -> list[Found]:
        if name.is_initials or name.is_ordinary_word:
            return []
        matches = self._similar(name.core, countries) if countries else []
        if not self._known(name) and not self._focus.countries:
            matches = matches + self._similar(name.core)
        route = dict(name.readings).get(name.core, Route.TRIMMED)
        return [(match, route) for match in matches if match.similarity > _CLOSE_SPELLING or match.place in self._focus]

    def _guessed(self, name: Name) -> list[Found]:
        return [
            (match, route)
            for key, route in name.guesses
            for match in self._named(key)
            if match.kind < NameKind.ABBREVIATION
            and (match.place.is_large or (match.kind <= NameKind.COMMON and route != Route.STEM))
        ]

    def _towns_around(self, mention: Occurrence) -> list[Found]:
        """Gazetteers lack most quarters of cities, so `Sukkari neighbourhood, Aleppo` is best placed at Aleppo."""
        town = next((place for place in mention.outer if place.precision == Precision.TOWN), None)
        if not town or mention.kind not in (None, Precision.NEIGHBOURHOOD):
            return []
        if mention.kind or mention.name.is_part_of_town:
            return [(Match(town, NameKind.MAIN), Route.AROUND)]
        # A bare `Sukkari, Aleppo` could be a village of the province, unless those are all known.
        if town.is_large and town.country in self._gazetteer.imported_countries:
            return [(Match(town, NameKind.MAIN), Route.LISTED_UNDER)]
        return []


def _codes(place: Place) -> tuple[int, int, int, int]:
    levels = {Precision.PROVINCE: Level.PROVINCE, Precision.COUNTRY: Level.COUNTRY}
    is_vast = place.precision == Precision.REGION and place.radius_km > _VAST_KM
    return (
        place.number,
        hash(place.country) if place.country else place.number,
        hash((place.country, place.province)) if place.province else place.number,
        Level.VAST if is_vast else levels.get(place.precision, Level.LOCAL),
    )
