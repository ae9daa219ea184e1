"""Salehi et al. 2017 on a project's own users: every table and figure, as plain data."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from modeling.entities.labels import TYPES
from modeling.progress import Progress, portion, silent
from modeling.user_geolocation import entity_types
from modeling.user_geolocation.baselines import CommonPlace, NoWordsError, Reference
from modeling.user_geolocation.entity_places import EntityPlaces, Name, fold_of, names_of
from modeling.user_geolocation.evaluation import outcomes, paired_gain, summary
from modeling.user_geolocation.geolocator import DEFAULTS, GeolocatorSettings
from modeling.user_geolocation.privacy import masked
from modeling.user_geolocation.users import User

MAX_REPETITIONS = 100  # of one entity's places; a commoner entity's are scaled down, or they would drown the posts

Rewrite = Callable[[User], list[str]]


def study(
    train: Iterable[User],
    test: Iterable[User],
    reference: Iterable[User] = (),
    progress: Progress = silent,
    settings: GeolocatorSettings = DEFAULTS,
) -> dict[str, Any]:
    """`train` and `test` are tagged users, and are read many times. Test users reach only Figure 1 and the scores."""
    if iter(train) is train or iter(test) is test:
        raise TypeError("The study reads its users many times, so it needs a list or a re-iterable, not an iterator.")
    baseline = CommonPlace.fit(train, settings, progress)  # first, since it refuses too few users
    usage = entity_types.Usage.count(train, progress)
    places = EntityPlaces.from_reference(reference, {user.id for user in chain(train, test)}, progress)
    if not (from_reference := bool(places.everywhere)):
        places = EntityPlaces.from_homes(train, progress)
    entities = entity_types.entity_rows(usage, places, settings.seed, portion(progress, 0.05, 0.25))
    table2 = entity_types.table2(entities, usage)
    top = entity_types.top_types(table2)
    return {
        "places_from": "reference" if from_reference else "train",
        "table1": entity_types.table1(usage),
        "table2": table2,
        "top_types": top,
        "entities": entities,
        "figure1": entity_types.figure1(test, places, usage, progress),
        "table4": table4(baseline, train, test, places, top, portion(progress, 0.3, 1)),
    }


def table4(
    common_place: CommonPlace,
    train: Iterable[User],
    test: Iterable[User],
    places: EntityPlaces,
    top: Collection[str],
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """A `summary` for each method, with its paired `gain` over the Baseline."""
    methods: dict[str, tuple[Rewrite, Rewrite]] = {
        "Baseline": (_posts, _posts),
        "Only NE": (only_entities, only_entities),
        "Baseline without NE": (without_entities, without_entities),
    }
    for label, kinds in (("all types", TYPES), ("top three types", top)):
        add = place_adder(places, kinds)
        methods[f"Entity places, {label}"] = (partial(add, in_training=True), add)
    results = {"Most common place": list(outcomes(common_place, test, progress))}
    for number, (method, (for_training, for_testing)) in enumerate(methods.items()):
        step = portion(progress, number / len(methods), (number + 1) / len(methods))
        try:
            model = Reference.fit(_rewritten(train, for_training), common_place.settings, step)
            results[method] = list(outcomes(model, _rewritten(test, for_testing), step))
        except NoWordsError:  # no two users share an entity, so the row has no figures
            results[method] = []
    return [
        {
            "method": method,
            **summary(own),
            "gain": None if method == "Baseline" else paired_gain(results["Baseline"], own),
        }
        for method, own in results.items()
    ]


def only_entities(user: User) -> list[str]:
    """Each entity becomes one word, as in the paper's Table 3."""
    return [re.sub(r"\W+", "_", f"_{name}") for kind, name in user.names() if kind in TYPES]


def without_entities(user: User) -> list[str]:
    ranges = [(post, start, end) for post, own in enumerate(user.entities) for start, end, kind in own if kind in TYPES]
    return masked(user.posts, ranges)


def place_adder(places: EntityPlaces, kinds: Collection[str]) -> Callable[..., list[str]]:
    """The paper's method: the posts, and each entity's cities as often as it was said in them."""

    @lru_cache(maxsize=100_000)
    def repeated(name: Name, fold: int | None) -> str:
        cities: Counter = places.cities(name) if fold is None else places.cities_unaware_of(name, fold)
        scale = min(1, MAX_REPETITIONS / max(1, cities.total()))
        return "".join(f"_city{city.number} " * round(count * scale) for city, count in cities.items())

    def add(user: User, in_training: bool = False) -> list[str]:
        fold = fold_of(user) if in_training else None
        return [*user.posts, *(repeated(name, fold) for name in names_of(user) if name[0] in kinds)]

    return add


def _posts(user: User) -> list[str]:
    return list(user.posts)


def _rewritten(users: Iterable[User], rewrite: Rewrite) -> Iterable[User]:
    return (replace(user, posts=rewrite(user), entities=(), geotags=()) for user in users)
