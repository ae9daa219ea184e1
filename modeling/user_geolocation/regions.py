"""Regions with about as many users each, from a k-d tree over their homes (Roller et al. 2012)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from modeling.distance import NEAR_KM, kilometres
from modeling.errors import SituateError

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

MIN_USERS = 10
MIN_REGION_USERS = 3
CROWD = 10  # the centre of fewer users is rounded to 0.1°, so that it is nobody's address
SAMPLED_HOMES = 40


@dataclass
class Regions:
    boxes: Floats  # south, west, north, east; together they tile one rectangle
    centres: Floats  # lat, lon: the median home
    sizes: Integers

    @classmethod
    def divide(cls, homes: Floats, most: int) -> tuple[Self, Integers]:
        """Regions of at most `most` users, unless they share one home, and each home's region."""
        if len(homes) < MIN_USERS:
            raise SituateError(
                f"Training needs at least {MIN_USERS} users with known homes, and there are {len(homes)}. "
                "Import more posts for the training split."
            )
        corners = np.floor(homes.min(axis=0) - 0.5), np.ceil(homes.max(axis=0) + 0.5)
        whole = np.clip(corners, [-90, -180], [90, 180]).ravel()
        boxes, members = zip(*_leaves(homes, np.arange(len(homes)), whole, most), strict=True)
        labels = np.empty(len(homes), np.int32)
        for region, rows in enumerate(members):
            labels[rows] = region
        centres = [np.median(homes[rows], axis=0).round(2 if len(rows) >= CROWD else 1) for rows in members]
        return cls(np.array(boxes), np.array(centres), np.bincount(labels)), labels

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def shares(self) -> Floats:
        return (self.sizes / self.sizes.sum()).astype(np.float32)

    @cached_property
    def distances(self) -> Floats:
        lat, lon = self.centres.T
        return kilometres(lat[:, None], lon[:, None], lat, lon).astype(np.float32)

    def containing(self, points: Floats) -> Integers:
        """The region of each point. One outside the rectangle goes to the nearest edge."""
        lat, lon = np.clip(points, self.boxes[:, :2].min(axis=0), self.boxes[:, 2:].max(axis=0)).T
        labels = np.zeros(len(points), np.int32)
        for region, (south, west, north, east) in enumerate(self.boxes):
            labels[(south <= lat) & (lat <= north) & (west <= lon) & (lon <= east)] = region
        return labels

    def spread(self, scale_km: float) -> Floats:
        """Row r says how much likelier than usual each region is, for the neighbours of someone in region r."""
        kernel = np.exp(-self.distances / scale_km) * (self.distances < 6 * scale_km)
        return kernel / (kernel @ self.shares)[:, None]

    def errors(self, homes: Floats, labels: Integers) -> Iterator[Floats]:
        """For each region, the kilometres from some of its homes to every centre."""
        for rows in np.split(np.argsort(labels, kind="stable"), np.cumsum(self.sizes)[:-1]):
            lat, lon = homes[rows[:: -(-len(rows) // SAMPLED_HOMES)]].T
            yield kilometres(lat[:, None], lon[:, None], *self.centres.T).astype(np.float32)

    def hit_rates(self, homes: Floats, labels: Integers) -> Floats:
        """Entry (r, a) is the share of region r's users who live within 161 km of centre a."""
        return np.array([(km <= NEAR_KM).mean(axis=0) for km in self.errors(homes, labels)], np.float32)

    def rows(self) -> list[dict[str, Any]]:
        keys = ("south", "west", "north", "east", "lat", "lon")
        numbers = np.hstack([self.boxes, self.centres]).tolist()
        return [
            {"region": region, **dict(zip(keys, row, strict=True)), "users": int(self.sizes[region])}
            for region, row in enumerate(numbers)
        ]


def usual_size(users: int) -> int:
    """About 20 users a region for 2,000 users, and 2,500 for 1.4 million, which is usual for WORLD."""
    return max(2 * MIN_REGION_USERS, round(users**0.75 / 16))


def _leaves(homes: Floats, rows: Integers, box: Floats, most: int) -> Iterator[tuple[Floats, Integers]]:
    cut = _cut(homes[rows]) if len(rows) > most else None
    if cut is None:
        yield box, rows
        return
    axis, value = cut
    below = homes[rows, axis] < value
    for side, edge in ((below, axis + 2), (~below, axis)):
        half = box.copy()
        half[edge] = value
        yield from _leaves(homes, rows[side], half, most)


def _cut(points: Floats) -> tuple[int, float] | None:
    """Across the longer side, in the gap between homes that is nearest to the median."""
    extents = np.ptp(points, axis=0) * [1, np.cos(np.radians(points[:, 0].mean()))]
    for axis in np.argsort(-extents):
        values, counts = np.unique(points[:, axis], return_counts=True)
        below = np.cumsum(counts)
        smaller_side = np.minimum(below, len(points) - below)
        gap = smaller_side.argmax()
        if smaller_side[gap] >= MIN_REGION_USERS and (middle := values[gap : gap + 2].mean()) > values[gap]:
            return int(axis), float(middle)
    return None
