"""What speaks for each candidate for a name, whatever the document's other names mean."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.distance import kilometres
from modeling.places import spelling
from modeling.places.gazetteer import Gazetteer, Match
from modeling.places.place import Place, Precision, largest
from modeling.places.store import NameKind
from modeling.places.wording import Name, Route

# What each piece of evidence is expected to weigh. Fitting starts here, and stays near where examples are few.
NAME_EVIDENCE = {
    # The place
    "population": 1.0, "fame": 0.5, "large": 0.5, "capital": 1.5, "user's own": 7.0,
    "site": -1.0, "neighbourhood": 0.0, "district": -3.0, "province": 0.0, "country": 4.0, "region": 4.0,
    "holds its namesake": -2.0, "in its namesake": 1.0,
    # How it came to be a candidate
    "common": 0.0, "alternate": -1.5, "alternate, alike": 1.0, "alternate of another's name": -1.0,
    "abbreviation": 2.0, "demonym": 2.0, "initials of no abbreviation": -2.0,
    "lower case and small": -3.0, "ordinary word": -2.0,
    "trimmed": 0.0, "stem": -3.0, "undirected": -3.0, "part": -4.0, "guessed and large": 0.0,
    "around": 1.0, "listed under": 0.0,
    "respelled": -1.0, "difference": -2.0, "difference in spelling": 0.0, "difference from closest": -1.0,
    "respelled by vowels only": 0.0, "respelled and short": -1.0, "respelled area": -1.0,
    "respelled, population": 0.0, "respelled out of focus": -2.0, "respelled and imported": 1.0,
    # What the project and the text say
    "in focus": 3.0, "large and in focus": 2.5, "borders focus": 1.5, "out of focus and small": -2.0,
    "kind agrees": 2.0, "kind differs": -3.0,
    "inside outer": 5.0, "beside outer": 2.0, "outside outer": -2.0, "respelled inside outer": 0.0,
    # That it is none of the candidates
    "none": 1.0, "none, of several words": 0.0, "none, among many": 0.0,
}  # fmt: skip
EXPECTED_WEIGHTS = np.array(list(NAME_EVIDENCE.values()))
_COLUMNS = {name: column for column, name in enumerate(NAME_EVIDENCE)}
_BESIDE_KM = 20

Found = tuple[Match, Route]


class Occurrence(NamedTuple):
    name: Name
    kind: Precision | None
    outer: tuple[Place, ...]  # what the text may say that it lies in


class Focus:
    def __init__(self, gazetteer: Gazetteer, countries: frozenset[str]) -> None:
        self.countries = countries
        self.neighbours = gazetteer.neighbours(countries) - countries

    def __contains__(self, place: Place) -> bool:
        return place.country in self.countries or place.is_users_own


class Rivals:
    """All the candidates for one mention, since some evidence is relative to the others."""

    def __init__(self, mention: Occurrence, found: list[Found], gazetteer: Gazetteer, focus: Focus) -> None:
        self._mention, self._found, self._gazetteer, self._focus = mention, found, gazetteer, focus
        direct = [match for match, route in found if route in (Route.WHOLE, Route.TRIMMED)]
        self._closest = max((match.similarity for match in direct), default=1)
        best = [match for match in direct if match.similarity > self._closest - 0.1]
        others = [match.place for match in best if match.kind == NameKind.ALTERNATE]
        self._sound, *sounds = spelling.sounds([mention.name.core, *spelling.keys(place.name for place in others)])
        # Odessa is a spelling of Odesa, whereas most alternate names are forgotten or foreign.
        self._unlike = {place.number for place, sound in zip(others, sounds, strict=True) if sound != self._sound}
        self._unlike = self._unlike if mention.name.core.isascii() else set()
        self._has_main_name = any(match.kind <= NameKind.COMMON for match in direct)
        self._has_the_kind = any(agreement(mention.kind, match.place) > 0 for match in best)
        places = largest(match.place for match in best)
        towns = [place for place in reversed(places) if place.number not in self._unlike]
        self.seats = {area.number: town.number for area in places for town in towns if town.is_seat_of(area)}

    def evidence(self) -> NDArray[np.float32]:
        """A row for each candidate, and a last one for "none of these"."""
        none = {
            "none": 1,
            "none, of several words": " " in self._mention.name.core,
            "none, among many": math.log1p(len({match.place.number for match, _ in self._found})),
        }
        evidence = np.zeros((len(self._found) + 1, len(_COLUMNS)), np.float32)
        for row, values in zip(evidence, [*(self._of(*each) for each in self._found), none], strict=True):
            for feature, value in values.items():
                if value:
                    row[_COLUMNS[feature]] = value
        return evidence

    def _of(self, match: Match, route: Route) -> dict[str, float]:
        evidence = self._of_place(match.place)
        if route != Route.WHOLE:
            evidence[route.value] = 1
        if route in (Route.AROUND, Route.LISTED_UNDER):
            return evidence | {"large and in focus": 0}
        if route not in (Route.WHOLE, Route.TRIMMED):
            evidence["guessed and large"] = match.place.is_large
        evidence |= self._of_respelling(match) if match.similarity < 1 else self._of_name(match)
        return evidence | self._of_statements(match)

    def _of_place(self, place: Place) -> dict[str, float]:
        name, is_large, in_focus = self._mention.name, place.is_large, place in self._focus
        evidence: dict[str, float] = {
            "population": _size(place),
            "fame": math.log1p(place.name_count) / 2,
            "large": max(0, _size(place) - 2),
            "capital": place.number in self._gazetteer.capitals,
            "user's own": place.is_users_own,
            "holds its namesake": place.number in self.seats,
            "in its namesake": place.number in self.seats.values(),
            "ordinary word": name.is_ordinary_word,
            "lower case and small": name.is_lower_case and not is_large and not in_focus,
        }
        if place.precision != Precision.TOWN and not place.is_users_own:
            evidence[place.precision] = 1
        if self._focus.countries:
            evidence |= {
                "in focus": in_focus,
                "large and in focus": is_large and in_focus,
                "borders focus": place.country in self._focus.neighbours,
                "out of focus and small": not in_focus and not is_large,
            }
        return evidence

    def _of_name(self, match: Match) -> dict[str, float]:
        is_alternate, is_unlike = match.kind == NameKind.ALTERNATE, match.place.number in self._unlike
        evidence: dict[str, float] = {
            "alternate, alike": is_alternate and not is_unlike,
            "alternate of another's name": is_unlike and self._has_main_name,
            "initials of no abbreviation": self._mention.name.is_initials and (is_alternate or not match.kind),
        }
        if match.kind != NameKind.MAIN:
            evidence[match.kind.name.lower()] = 1
        return evidence

    def _of_respelling(self, match: Match) -> dict[str, float]:
        return {
            "respelled": 1,
            "difference": 10 * (1 - match.similarity),
            "difference in spelling": 10 * match.spelling_difference,
            "difference from closest": 10 * max(0, self._closest - match.similarity),
            "respelled by vowels only": match.sounds_the_same,
            "respelled and short": max(0, 5 - len(self._sound)) / 2,
            "respelled area": match.place.precision.is_area,
            "respelled, population": _size(match.place),
            "respelled out of focus": match.place not in self._focus,
            "respelled and imported": match.is_imported,
            "large and in focus": 0,
            "user's own": match.place.is_users_own / 2,
        }

    def _of_statements(self, match: Match) -> dict[str, float]:
        place, (_, kind, outer) = match.place, self._mention
        evidence: dict[str, float] = {}
        if self._has_the_kind and (agrees := agreement(kind, place)):
            evidence["kind agrees" if agrees > 0 else "kind differs"] = 1
        if outer:
            inside = any(area == place or area.contains(place) for area in outer)
            beside = any(_is_beside(place, town) for town in outer)
            evidence |= {"inside outer": inside, "beside outer": beside, "outside outer": not (inside or beside)}
            if inside:
                evidence |= {"respelled inside outer": match.similarity < 1, "out of focus and small": 0}
        return evidence


def agreement(kind: Precision | None, place: Place) -> int:
    """1 if the place is the kind that the text says, -1 if it cannot be, and otherwise 0."""
    if kind is None or place.precision in (Precision.COUNTRY, Precision.REGION):
        return 0
    if kind.is_area:
        return 1 if place.precision.is_area else -1
    return -1 if place.precision.is_area else int(kind == place.precision)


def _size(place: Place) -> float:
    return math.log10(max(place.population, 300)) - 3


def _is_beside(place: Place, town: Place) -> bool:
    if town.precision.is_area or place.precision.is_area or abs(place.lat - town.lat) > 1:
        return False
    return float(kilometres(place.lat, place.lon, town.lat, town.lon)) < town.radius_km + _BESIDE_KM
