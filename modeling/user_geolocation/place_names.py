"""The gazetteer's names, each with the people who live in the places of that name."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from modeling.distance import EARTH_RADIUS_KM, unit_vectors
from modeling.places.gazetteer import builtin_file
from modeling.places.place import Precision
from modeling.places.store import NameKind, Store
from modeling.user_geolocation.cities import coordinates_of
from modeling.user_geolocation.features import MAX_PHRASE_WORDS
from modeling.user_geolocation.regions import Floats, Integers, Regions

MIN_POPULATION = 5_000
FAMOUS_POPULATION = 100_000  # smaller towns' other names are mostly noise
OTHER_NAME_WEIGHT = 0.2
COVERED_KM = 100  # a town farther than this from every training user is outside what the model knows
SAMPLED_HOMES = 200_000


@dataclass(frozen=True)
class PlaceNames:
    names: list[str]
    towns: Floats  # lat, lon
    populations: Floats
    meanings: csr_array  # names by towns; a province or a country means all its towns

    def residents(self, homes: Floats, labels: Integers, regions: Regions) -> tuple[list[str], csr_array]:
        """The names near these homes, and how many of each region's users should live in a place of each name."""
        step = 1 + len(homes) // SAMPLED_HOMES
        chords, nearest = KDTree(unit_vectors(*homes[::step].T)).query(
            unit_vectors(*self.towns.T), distance_upper_bound=COVERED_KM / EARTH_RADIUS_KM
        )
        (towns,) = np.isfinite(chords).nonzero()
        people = csr_array(
            (self.populations[towns], (towns, labels[::step][nearest[towns]])), shape=(len(self.towns), len(regions))
        )
        users_per_head = regions.sizes.sum() / max(1, people.sum())
        residents = self.meanings @ people * users_per_head
        (known,) = np.diff(residents.indptr).nonzero()
        return [self.names[row] for row in known], residents[known].astype(np.float32)


@cache
def place_names() -> PlaceNames:
    store = Store(builtin_file())
    rows = store.all_names(MIN_POPULATION)
    places = {place.number: place for place in store.places({number for _, number, _ in rows})}
    towns = [place for place in places.values() if place.precision == Precision.TOWN]
    inside = defaultdict(list)
    for column, town in enumerate(towns):
        inside[Precision.PROVINCE, town.country, town.province].append(column)
        inside[Precision.COUNTRY, town.country, ""].append(column)
    own_column = {town.number: [column] for column, town in enumerate(towns)}

    numbers: dict[str, int] = {}
    names, columns, weights = [], [], []
    for key, number, kind in rows:
        place = places[number]
        is_other = kind in (NameKind.ALTERNATE, NameKind.DEMONYM)
        if key.count(" ") >= MAX_PHRASE_WORDS or (is_other and place.population < FAMOUS_POPULATION):
            continue
        meant = own_column.get(number) or inside.get((place.precision, place.country, place.province), [])
        for name in {key, key if is_other else key.replace(" ", "")}:  # as in #newyork
            names += [numbers.setdefault(name, len(numbers))] * len(meant)
            columns += meant
            weights += [OTHER_NAME_WEIGHT if is_other else 1.0] * len(meant)
    meanings = csr_array((weights, (names, columns)), shape=(len(numbers), len(towns)), dtype=np.float32)
    return PlaceNames(
        list(numbers), coordinates_of(towns), np.array([town.population for town in towns], float), meanings
    )
