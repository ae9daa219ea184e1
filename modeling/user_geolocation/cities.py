"""What the gazetteer says about homes: their city, and whether their coordinates were swapped."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modeling.distance import kilometres
from modeling.places.gazetteer import Gazetteer
from modeling.places.place import Place
from modeling.user_geolocation.regions import Floats

CITY_SIZES = (100_000, 1_000_000, 5_000_000)
SUBURB_KM = 25
WILDERNESS_KM = 100
VILLAGE = 500


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()


def cities_near(points: ArrayLike) -> list[Place]:
    """The nearest town of 15,000 people. As in Han et al. 2012, a suburb counts as its city."""
    if not (points := np.reshape(points, (-1, 2))).size:
        return []
    nearest = gazetteer().nearest_cities(*points.T)
    towns = list({town.number: town for town in nearest}.values())
    cities = {town.number: town for town in towns}
    for size in CITY_SIZES:
        for town, city, km in zip(towns, *_nearest(coordinates_of(towns), size), strict=True):
            same_province = (city.country, city.province) == (town.country, town.province)
            if km <= SUBURB_KM and same_province and city.population > cities[town.number].population:
                cities[town.number] = city
    return [cities[town.number] for town in nearest]


def look_swapped(points: Floats) -> NDArray[np.bool_]:
    """Which points are far from any village, yet would be in a town with latitude and longitude exchanged."""
    suspect = (_nearest(points)[1] > WILDERNESS_KM) & (abs(points[:, 1]) <= 90)
    if suspect.any():
        suspect[suspect] = _nearest(points[suspect, ::-1])[1] < SUBURB_KM
    if suspect.any():
        suspect[suspect] = _nearest(points[suspect], VILLAGE)[1] > WILDERNESS_KM
    return suspect


def coordinates_of(places: list[Place]) -> Floats:
    return np.array([(place.lat, place.lon) for place in places]).reshape(-1, 2)


def _nearest(points: Floats, min_population: int = 15_000) -> tuple[list[Place], Floats]:
    lat, lon = points.T
    places = gazetteer().nearest_cities(lat, lon, min_population)
    return places, kilometres(lat, lon, *coordinates_of(places).T)
