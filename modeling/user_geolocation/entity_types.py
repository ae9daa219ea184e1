"""How much each type of entity says about a place: Tables 1 and 2 and Figure 1 of Salehi et al. 2017."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import batched
from statistics import fmean
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.stats import entropy, rankdata
from sklearn.linear_model import LogisticRegression

from modeling.distance import kilometres
from modeling.entities.labels import TYPES
from modeling.progress import Progress, silent
from modeling.user_geolocation.cities import cities_near, coordinates_of
from modeling.user_geolocation.entity_places import Cities, EntityPlaces, Name, names_of
from modeling.user_geolocation.regions import MIN_REGION_USERS, Regions
from modeling.user_geolocation.users import USERS_AT_ONCE, Point, User, position

MIN_USERS = 5  # who mention an entity, for it to be measured or shown
TOP_TYPES = 3
SHOWN_CITIES = 30
PAIRED_CITIES = 300  # an entity's commonest, for its mean pairwise distance
DISTANCES_KM = (0, 10, 25, 50, 100, 161, 250, 500, 750, 1_000, 1_500, 2_000, 3_000, 5_000, 10_000, 20_000)
BETTER = {"city_entropy": -1, "country_entropy": -1, "pairwise_km": -1, "stability": 1}

ROUNDS = 50
SELECTION_USERS = 20_000
SELECTION_REGIONS = 16
SELECTION_PENALTY = 1.0
WEAKENING = 0.5

Row = dict[str, Any]


@dataclass
class Usage:
    """Who among the training users mentions what."""

    users: int = 0
    by_type: Counter[str] = field(default_factory=Counter)
    by_name: Counter[Name] = field(default_factory=Counter)
    cities: Cities = field(default_factory=Counter)
    sample: list[tuple[float, Point, list[Name]]] = field(default_factory=list)  # a heap

    @classmethod
    def count(cls, users: Iterable[User], progress: Progress = silent) -> Self:
        usage = cls()
        for batch in batched(users, USERS_AT_ONCE):
            usage.cities.update(cities_near([user.known_home() for user in batch]))
            for user in batch:
                names = names_of(user)
                usage.by_name.update(names)
                usage.by_type.update({kind for kind, _ in names} | {"All"} if names else ())
                add = heapq.heappush if len(usage.sample) < SELECTION_USERS else heapq.heappushpop
                add(usage.sample, (position(user.id, "sample"), user.known_home(), names))
            usage.users += len(batch)
            progress(f"Counted the entities of {usage.users:,} users")
        return usage


def table1(usage: Usage) -> list[Row]:
    """The share of training users who use each type, with its commonest entity."""
    examples = {kind: name for (kind, name), users in reversed(usage.by_name.most_common()) if users >= MIN_USERS}
    return [
        {"type": kind, "example": examples.get(kind), "users": users, "share": users / usage.users}
        for kind in (*sorted(TYPES, key=lambda kind: -usage.by_type[kind]), "All")
        for users in [usage.by_type[kind]]
    ]


def entity_rows(usage: Usage, places: EntityPlaces, seed: int = 0, progress: Progress = silent) -> list[Row]:
    """Table 2 for each entity that enough users mention, commonest first, with the cities where it is said."""
    names = sorted(
        (name for name, users in usage.by_name.items() if users >= MIN_USERS),
        key=lambda name: (-usage.by_name[name], name),
    )
    rows = []
    for name, stability in zip(names, _stability(usage, names, seed, progress), strict=True):
        cities = places.cities(name)
        shown = [
            {"city": city.name, "country": city.country, "lat": city.lat, "lon": city.lon, "count": count}
            for city, count in cities.most_common(SHOWN_CITIES)
        ]
        counts = {"users": usage.by_name[name], "sightings": cities.total()}
        rows.append(
            {"type": name[0], "name": name[1], **counts, **spread(cities), "stability": stability, "places": shown}
        )
        if len(rows) % 500 == 0:
            progress("Measuring entities")
    return rows


def table2(entities: Sequence[Row], usage: Usage) -> list[Row]:
    """Each type's means, best mean rank first. The last row is the spread of all homes, which knows no entity."""
    rows: list[Row] = []
    for kind in TYPES:
        own = [entity for entity in entities if entity["type"] == kind]
        values = {column: [entity[column] for entity in own if entity[column] is not None] for column in BETTER}
        means = {column: fmean(numbers) if numbers else None for column, numbers in values.items()}
        rows.append({"type": kind, "entities": len(own), **means, "mean_rank": None})
    if ranked := [row for row in rows if all(row[column] is not None for column in BETTER)]:
        ranks = rankdata([[-sign * row[column] for column, sign in BETTER.items()] for row in ranked], axis=0)
        for row, rank in zip(ranked, ranks.mean(axis=1).tolist(), strict=True):
            row["mean_rank"] = rank
    rows.sort(key=lambda row: (row["mean_rank"] or np.inf, row["pairwise_km"] or 0))
    return [
        *rows,
        {"type": "All homes", "entities": None, **spread(usage.cities), "stability": None, "mean_rank": None},
    ]


def top_types(table: Sequence[Row]) -> list[str]:
    return [row["type"] for row in table if row["mean_rank"]][:TOP_TYPES]


def figure1(test: Iterable[User], places: EntityPlaces, usage: Usage, progress: Progress = silent) -> Row:
    """For each type, the share of all test users whom its entities' majority city puts within each distance."""
    commonest = usage.cities.most_common(1)[0][0]
    errors: dict[str, list[float]] = {kind: [] for kind in (*TYPES, "Most common place")}
    users = 0
    for batch in batched(test, USERS_AT_ONCE):
        for user in batch:
            votes: dict[str, Cities] = {"Most common place": Counter([commonest])}
            for name in names_of(user):
                votes.setdefault(name[0], Counter()).update(places.cities(name))
            for kind, cities in votes.items():
                for city, _ in cities.most_common(1):
                    errors[kind].append(float(kilometres(city.lat, city.lon, *user.known_home())))
        users += len(batch)
        progress(f"Voted for {users:,} users")
    curves = [
        {
            "type": kind,
            "answered": len(km),
            "accuracy": (np.searchsorted(sorted(km), DISTANCES_KM, "right") / users).tolist(),
        }
        for kind, km in errors.items()
        if users
    ]
    return {"km": list(DISTANCES_KM), "n": users, "curves": curves}


def spread(cities: Cities) -> dict[str, float | None]:
    """Entropies in nats, and the mean distance between two sightings. A single sighting has no spread."""
    if cities.total() < 2:
        return dict.fromkeys(("city_entropy", "country_entropy", "pairwise_km"))
    countries: Counter[str] = Counter()
    for city, count in cities.items():
        countries[city.country] += count
    commonest, counts = zip(*cities.most_common(PAIRED_CITIES), strict=True)
    lat, lon = coordinates_of(list(commonest)).T
    summed = np.array(counts) @ kilometres(lat[:, None], lon[:, None], lat, lon) @ counts
    return {
        "city_entropy": float(entropy(list(cities.values()))),
        "country_entropy": float(entropy(list(countries.values()))),
        "pairwise_km": float(summed / (sum(counts) * (sum(counts) - 1))),
    }


def _stability(usage: Usage, names: list[Name], seed: int, progress: Progress) -> list[float]:
    """Stability selection (Meinshausen and Bühlmann 2010): how often L1 logistic regression keeps each entity.

    Each round takes half the users, weakens a random half of the entities, and fits each region against the rest.
    """
    if not names:
        return []
    sample = sorted(usage.sample)
    size = max(2 * MIN_REGION_USERS, 3 * len(sample) // (2 * SELECTION_REGIONS))
    _, labels = Regions.divide(np.array([home for _, home, _ in sample]), size)
    columns = {name: column for column, name in enumerate(names)}
    cells = [(row, columns[name]) for row, (_, _, own) in enumerate(sample) for name in own if name in columns]
    matrix = csr_array(
        (np.ones(len(cells)), tuple(np.array(cells, np.int32).reshape(-1, 2).T)), (len(sample), len(names))
    )
    random, kept = np.random.default_rng(seed), np.zeros(len(names))
    regression = LogisticRegression(alpha=SELECTION_PENALTY, l1_ratio=1, solver="newton-cd", tol=0.01)
    for done in range(ROUNDS):
        progress("Selecting predictive entities", done / ROUNDS)
        half = random.permutation(len(sample))[: len(sample) // 2]
        features = matrix[half] @ diags_array(random.choice([WEAKENING, 1], len(names)))
        if len(present := np.unique(labels[half])) > 1:
            kept += np.any(
                [regression.fit(features, labels[half] == region).coef_[0] > 0 for region in present], axis=0
            )
    return (kept / ROUNDS).tolist()
