"""The shape that every model of user geolocation has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from modeling.errors import SituateError
from modeling.progress import Progress, silent
from modeling.user_geolocation import storage
from modeling.user_geolocation.regions import MIN_REGION_USERS, Floats, Regions
from modeling.user_geolocation.users import USERS_AT_ONCE, User


@dataclass(frozen=True)
class GeolocatorSettings:
    mentions: bool = True  # whether the locator uses the @mention network; the other models never do
    region_size: int | None = None  # the most training users in a region; by default it grows with their number
    seed: int = 0

    def __post_init__(self) -> None:
        if self.region_size is not None and self.region_size < 2 * MIN_REGION_USERS:
            raise SituateError(f"The region size must be at least {2 * MIN_REGION_USERS} users.")


DEFAULTS = GeolocatorSettings()


class PredictedHome(NamedTuple):
    user: str
    lat: float
    lon: float
    region: int  # the region whose centre that is
    confidence: float  # the chance that the user lives within 161 km of it
    distribution: Floats  # the chance of each region

    def likeliest(self, count: int = 10) -> list[tuple[int, float]]:
        return [(int(region), float(self.distribution[region])) for region in (-self.distribution).argsort()[:count]]


class Answers(NamedTuple):
    """A row for each user of a batch."""

    distributions: Floats
    regions: Iterable[int]
    confidences: Iterable[float]


@dataclass
class Geolocator(ABC):
    """`fit` and `predict` each read their users once, so any stream will do. `predict` never looks at a home."""

    kind: ClassVar[str]
    settings: GeolocatorSettings
    regions: Regions
    hit_rates: Floats

    @classmethod
    @abstractmethod
    def fit(
        cls, users: Iterable[User], settings: GeolocatorSettings = DEFAULTS, progress: Progress = silent
    ) -> Self: ...

    @abstractmethod
    def answer(self, users: Sequence[User]) -> Answers: ...

    def predict(self, users: Iterable[User], progress: Progress = silent) -> Iterator[PredictedHome]:
        centres = self.regions.centres.tolist()
        done = 0
        for batch in batched(users, USERS_AT_ONCE):
            for user, distribution, region, confidence in zip(batch, *self.answer(batch), strict=True):
                lat, lon = centres[region]
                yield PredictedHome(user.id, lat, lon, int(region), float(confidence), distribution)
            done += len(batch)
            progress(f"Located {done:,} users")

    def place_names(self, names: Sequence[str]) -> set[str]:
        """Those of these lower-case words and phrases that the model takes for the name of a place."""
        return set()

    def save(self, folder: Path) -> None:
        storage.save(self, self.kind, folder)
