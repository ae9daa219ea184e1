"""An entry of the gazetteer, and which entries lie inside which."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from modeling.distance import kilometres

CITY_POPULATION = 100_000
_PEOPLE_PER_SQUARE_KM = 8_000
_OWN_NUMBERS = 2**48 + 1
_SEAT_KM = 15
_ID = re.compile(r"(geonames|local):([0-9]{1,18})")


class Precision(StrEnum):
    """What kind of thing a place is, from the finest to the coarsest."""

    SITE = "site"  # a building, camp, airport, bridge or hill
    NEIGHBOURHOOD = "neighbourhood"
    TOWN = "town"  # any settlement, from a hamlet to a capital
    DISTRICT = "district"  # a county, or another division below the first level
    PROVINCE = "province"
    COUNTRY = "country"
    REGION = "region"  # an area that no government draws: a continent, sea, river, desert or mountain range

    @property
    def is_area(self) -> bool:
        return self not in (Precision.SITE, Precision.NEIGHBOURHOOD, Precision.TOWN)


_USUAL_RADIUS_KM = {Precision.DISTRICT: 25, Precision.PROVINCE: 100, Precision.COUNTRY: 400, Precision.REGION: 50}


class Place(NamedTuple):
    number: int  # GeoNames' id, or a negative number for a place that has none
    name: str
    lat: float
    lon: float
    precision: Precision
    country: str = ""  # ISO 3166 alpha-2; empty for seas and continents
    province: str = ""  # GeoNames' admin1 code
    district: str = ""  # GeoNames' admin2 code
    population: int = 0
    extent_km: float = 0  # 0 where it is unknown
    name_count: int = 0  # how many names it has in all languages, a measure of its fame

    @property
    def id(self) -> str:
        """What to store and export: `geonames:170063`, or `local:` and a number."""
        return f"geonames:{self.number}" if self.number > 0 else f"local:{-self.number}"

    @property
    def is_large(self) -> bool:
        return self.population >= CITY_POPULATION or self.precision == Precision.COUNTRY or self.extent_km >= 200

    @property
    def is_users_own(self) -> bool:
        return -_OWN_NUMBERS < self.number < 0

    @property
    def radius_km(self) -> float:
        """Roughly how far from the coordinates something in this place may be."""
        built_up = math.sqrt(self.population / _PEOPLE_PER_SQUARE_KM / math.pi)
        return self.extent_km or _USUAL_RADIUS_KM.get(self.precision) or round(max(1.0, built_up), 1)

    def is_seat_of(self, area: Place) -> bool:
        """Whether this is a main town of that division. Where they share a name, writers rarely say which they mean."""
        return (
            self.precision == Precision.TOWN
            and area.precision in (Precision.DISTRICT, Precision.PROVINCE)
            and self.population * 25 > area.population
            and (area.contains(self) or float(kilometres(self.lat, self.lon, area.lat, area.lon)) < _SEAT_KM)
        )

    def contains(self, other: Place) -> bool:
        """Whether `other` is a smaller place inside this one."""
        if other.number == self.number:
            return False
        match self.precision:
            case Precision.COUNTRY:
                return other.country == self.country and other.precision != Precision.COUNTRY
            case Precision.PROVINCE if self.province and other.province:
                same = (other.country, other.province) == (self.country, self.province)
                return same and other.precision != Precision.PROVINCE
            case Precision.DISTRICT if self.district and other.district:
                same = (other.country, other.province, other.district) == (self.country, self.province, self.district)
                return same and (not other.precision.is_area or other.radius_km < self.radius_km)
        # Without codes to compare, only the distance tells.
        return (
            (self.precision.is_area or not other.precision.is_area)
            and (self.country == other.country or not (self.country and other.country))
            and (other.radius_km < self.radius_km or (self.precision, other.precision) in _FINER_AT_ANY_SIZE)
            and (self.precision != Precision.TOWN or other.precision != Precision.TOWN or _is_suburb(other, self))
            and float(kilometres(self.lat, self.lon, other.lat, other.lon)) <= self.radius_km
        )


_FINER_AT_ANY_SIZE = {(Precision.TOWN, Precision.SITE), (Precision.TOWN, Precision.NEIGHBOURHOOD)}


def most_specific(places: Sequence[Place | None]) -> list[int]:
    """The positions worth keeping among one event's places: no repeat, and none that contains another.

    An unresolved name (None) is always kept, so that it can be listed and corrected.
    """
    known = [place for place in places if place]
    return [
        position
        for position, place in enumerate(places)
        if place is None or (place not in places[:position] and not any(map(place.contains, known)))
    ]


def largest(places: Iterable[Place]) -> tuple[Place, ...]:
    """The few most populous, in order."""
    return tuple(sorted(dict.fromkeys(places), key=lambda place: -place.population)[:8])


def local_number(*identity: object, builtin: bool = False) -> int:
    """A number for a place that GeoNames does not list, the same on every machine."""
    return -1 - int.from_bytes(hashlib.sha256(repr(identity).encode()).digest()[:6]) - builtin * _OWN_NUMBERS


def number_of(place_id: str) -> int | None:
    """The inverse of `Place.id`."""
    if match := _ID.fullmatch(place_id):
        return int(match[2]) if match[1] == "geonames" else -int(match[2])
    return None


def _is_suburb(town: Place, city: Place) -> bool:
    # Gazetteers list many quarters of a city as towns of their own.
    return city.population >= max(CITY_POPULATION, 4 * town.population) and town.province == city.province
