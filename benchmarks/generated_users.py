"""Invented users by the million, for timing. No accuracy measured on them means anything."""

import gzip
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path

import numpy as np

from modeling.user_geolocation.cities import coordinates_of, gazetteer
from modeling.user_geolocation.layouts import POST_SEPARATOR
from modeling.user_geolocation.users import Point, User

WORLD_USERS, WORLD_POSTS, WORLD_CITIES = 1_400_000, 12_000_000, 3_709
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfghjklmnprstvz", "aeiou")]
_VOCABULARY = 3_000_000
_WORDS_PER_POST = 12
_USERS_PER_DRAW = 2_000


def timing_users(count: int, seed: int = 0) -> Iterator[User]:
    """Users shaped like WORLD's: its number of cities and of posts a user, with words by Zipf's law."""
    random = np.random.default_rng(seed)
    named = gazetteer().prominent_names(100_000).values()
    towns = sorted({place for place in named if not place.precision.is_area}, key=lambda town: (-town.population, town))
    towns = towns[:WORLD_CITIES]
    centres, sizes = coordinates_of(towns), np.array([town.population for town in towns])
    cities = random.choice(len(towns), count, p=sizes / sizes.sum())
    by_city = cities.argsort()
    ranks = by_city.argsort()
    spelled = ("".join(parts) for length in range(1, 5) for parts in product(_SYLLABLES, repeat=length))
    vocabulary = np.array(list(islice(spelled, _VOCABULARY)), object)
    town_names = np.array([town.name for town in towns], object)
    for start in range(0, count, _USERS_PER_DRAW):
        numbers = np.arange(start, min(count, start + _USERS_PER_DRAW))
        lengths = 1 + random.poisson(WORLD_POSTS / WORLD_USERS - 1, len(numbers))
        authors = numbers.repeat(lengths)
        size = len(authors)
        words = vocabulary[(_VOCABULARY ** random.random((size, _WORDS_PER_POST)) ** 1.3).astype(int) - 1]
        chance, local = random.random((3, size)), cities[authors]
        words[:, 3] = np.where(
            chance[0] < 0.1, vocabulary[10_000 + local * 20 + random.integers(20, size=size)], words[:, 3]
        )
        words[:, 7] = np.where(chance[1] < 0.03, town_names[local], words[:, 7])
        mentioning = np.flatnonzero(chance[2] < 0.4)
        friends = by_city[(ranks[authors[mentioning]] + random.integers(-50, 50, len(mentioning))) % count]
        strangers = random.integers(4 * count, size=len(mentioning))
        mentioned = np.where(chance[2, mentioning] < 0.08, friends, strangers)
        words[mentioning, 0] = [f"@{_name(number)}" for number in mentioned.tolist()]
        posts = map(" ".join, words.tolist())
        homes = random.normal(centres[cities[numbers]], 0.05).round(2).clip(-180, 180).tolist()
        for number, length, home in zip(numbers.tolist(), lengths.tolist(), homes, strict=True):
            yield User(_name(number), list(islice(posts, length)), Point(*home))


def write_user_info(users: Iterable[User], path: Path) -> None:
    """As a gzipped `user_info` file. The posts must hold no tabs or line ends."""
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        for user in users:
            lat, lon = user.known_home()
            file.write(f"{user.id}\t{lat}\t{lon}\t{f' {POST_SEPARATOR} '.join(user.posts)}\n")


def _name(number: int) -> str:
    return f"synthetic_{number}"
