"""The names of countries and towns that make a map readable without street tiles."""

from contextlib import closing
from functools import cache

from modeling.places import spelling
from modeling.places.gazetteer import builtin_file
from modeling.places.place import Precision
from modeling.places.store import Store

SMALLEST_TOWN = 15_000
LANDMARK_POPULATION = 1_000_000
MARGIN_DEGREES = 5
Label = tuple[str, float, float, int]  # name, latitude, longitude, and a country's radius in km or a town's population


@cache
def world_labels() -> dict[str, list[Label]]:
    """The largest first, since the first label to claim a spot keeps it."""
    with closing(Store(builtin_file())) as store:
        towns = store.places([number for number, _, _ in store.towns(SMALLEST_TOWN)])
        names = spelling.keys(store.area_names(Precision.COUNTRY).values())
        namesakes = store.places({number for name in names for number, _ in store.named(name, ())})
    countries = [place for place in namesakes if place.precision == Precision.COUNTRY]
    layers = {
        "countries": [(place.name, place.lat, place.lon, round(place.radius_km)) for place in countries],
        "towns": [(place.name, round(place.lat, 3), round(place.lon, 3), place.population) for place in towns],
    }
    return {name: sorted(labels, key=lambda label: -label[3]) for name, labels in layers.items()}


def labels_near(view: list[list[float]]) -> dict[str, list[Label]]:
    (south, west), (north, east) = view
    towns = [
        (name, lat, lon, population)
        for name, lat, lon, population in world_labels()["towns"]
        if population >= LANDMARK_POPULATION or max(south - lat, lat - north, west - lon, lon - east) < MARGIN_DEGREES
    ]
    return world_labels() | {"towns": towns}
