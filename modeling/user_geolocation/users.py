"""A user with their posts, and the split that they belong to."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from modeling.entities.labels import Entity
from modeling.errors import SituateError

SPLITS = ("train", "dev", "test", "reference")
TEST_SHARE = 0.1

USERS_AT_ONCE = 2_000


class Point(NamedTuple):
    lat: float
    lon: float


@dataclass(slots=True)
class User:
    id: str
    posts: Sequence[str]
    home: Point | None = None
    split: str | None = None  # only where the file or the person importing it gave one
    handle: str = ""  # what others write after "@", where that is not the id
    geotags: Sequence[Point | None] = ()  # one for each post, where the file has them
    entities: Sequence[Sequence[Entity]] = ()  # one list for each post, once they are tagged

    def known_home(self) -> Point:
        if self.home is None:
            raise SituateError(
                f"The user {self.id} has no home, so a model can neither learn from nor be scored on them."
            )
        return self.home

    def names(self) -> Iterator[tuple[str, str]]:
        """The type and name of each entity in the posts."""
        for post, entities in zip(self.posts, self.entities, strict=False):
            for entity in entities:
                yield entity.type, entity.name(post)


def position(user_id: str, salt: str = "") -> float:
    """From 0 to 1, by the id alone, so that importing other users never moves this one."""
    return int.from_bytes(hashlib.sha256(f"{salt}{user_id}".encode()).digest()[:6]) / 2**48


def default_split(user_id: str) -> str:
    """For users who came without one. Models calibrate by cross-validation, so none is kept for development."""
    return "test" if position(user_id) < TEST_SHARE else "train"
