"""Where each entity is said: the table behind the paper's method, its Table 2 and the entity explorer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched
from typing import Self

from modeling.entities.labels import TYPES
from modeling.places.place import Place
from modeling.progress import Progress, silent
from modeling.user_geolocation.cities import cities_near
from modeling.user_geolocation.users import USERS_AT_ONCE, Point, User, position

FOLDS = 5

Name = tuple[str, str]  # an entity's type and name
Cities = Counter[Place]


def names_of(user: User) -> list[Name]:
    """Each of the user's entities of the paper's nine types, once."""
    return sorted({name for name in user.names() if name[0] in TYPES})


@dataclass
class EntityPlaces:
    everywhere: defaultdict[Name, Cities] = field(default_factory=lambda: defaultdict(Counter))
    by_fold: defaultdict[tuple[int, Name], Cities] = field(default_factory=lambda: defaultdict(Counter))

    @classmethod
    def from_homes(cls, users: Iterable[User], progress: Progress = silent) -> Self:
        """Each user counts once for each of their entities, in their home city."""
        table = cls()
        for batch in batched(users, USERS_AT_ONCE):
            for user, city in zip(batch, cities_near([user.known_home() for user in batch]), strict=True):
                fold = fold_of(user)
                for name in names_of(user):
                    table.everywhere[name][city] += 1
                    table.by_fold[fold, name][city] += 1
            progress("Finding where entities are said")
        return table

    @classmethod
    def from_reference(cls, users: Iterable[User], excluded: Collection[str], progress: Progress = silent) -> Self:
        """Each post counts where it was sent. `excluded` are the studied users, whose own places must stay out."""
        table = cls()
        for batch in batched((user for user in users if user.id not in excluded), USERS_AT_ONCE):
            sightings = [sighting for user in batch for sighting in _sightings(user)]
            for (name, _), city in zip(sightings, cities_near([point for _, point in sightings]), strict=True):
                table.everywhere[name][city] += 1
            progress("Finding where entities are said")
        return table

    def cities(self, name: Name) -> Cities:
        return self.everywhere.get(name) or Counter()

    def cities_unaware_of(self, name: Name, fold: int) -> Cities:
        """Without the training users of one fold, for use in their own features."""
        return self.cities(name) - self.by_fold.get((fold, name), Counter())


def fold_of(user: User) -> int:
    return int(position(user.id, "fold") * FOLDS)


def _sightings(user: User) -> Iterator[tuple[Name, Point]]:
    points = user.geotags or [user.home] * len(user.posts)
    for post, entities, point in zip(user.posts, user.entities, points, strict=False):
        if point:
            names = {(entity.type, entity.name(post)) for entity in entities if entity.type in TYPES}
            yield from ((name, point) for name in sorted(names))
