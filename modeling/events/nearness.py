"""Which dated points lie near an event in space and time, as in section 7 of Halterman 2019."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.distance import EARTH_RADIUS_KM, unit_vectors

MOST_KM = 200
MOST_DAYS = 3_650
NEVER = 10**7  # more days than the calendar has
_PAIRS_AT_ONCE = 2_000_000


class Dated(NamedTuple):
    lat: NDArray[np.float64]
    lon: NDArray[np.float64]
    day: NDArray[np.int64]  # as `date.toordinal`


def is_fine_enough(radius_km: NDArray[np.float64], km: float) -> NDArray[np.bool_]:
    """An event somewhere in a city 8 km in radius cannot be said to be within 1 km of anything."""
    return radius_km <= km


def days_apart(
    points: Dated, events: Dated, radius_km: NDArray[np.float64], distances: Sequence[float]
) -> NDArray[np.int64]:
    """For each distance and point, the fewest days between it and an event that near; `NEVER` if there is none."""
    from scipy.spatial import KDTree

    gaps = np.full((len(distances), len(points.day)), NEVER)
    usable = is_fine_enough(radius_km, max(distances))
    if not usable.any() or not len(points.day):
        return gaps
    # Events pile up at few places, so points are paired with places, and each place's days are then searched.
    sites, site_of = np.unique(np.c_[events.lat, events.lon, radius_km][usable], axis=0, return_inverse=True)
    calendar = np.unique(np.r_[-NEVER, site_of.ravel() * 4 * NEVER + events.day[usable], 4 * NEVER * len(sites)])
    tree, vectors = KDTree(unit_vectors(sites[:, 0], sites[:, 1])), unit_vectors(points.lat, points.lon)
    reach = _chord(max(distances))
    pair_counts = np.cumsum(tree.query_ball_point(vectors, reach, return_length=True))
    for chunk in np.split(np.arange(len(vectors)), 1 + np.flatnonzero(np.diff(pair_counts // _PAIRS_AT_ONCE))):
        pairs = KDTree(vectors[chunk]).sparse_distance_matrix(tree, reach, output_type="ndarray")
        point, site = chunk[pairs["i"]], pairs["j"]
        wanted = site * 4 * NEVER + points.day[point]
        following = np.searchsorted(calendar, wanted)
        gap = np.minimum(calendar[following] - wanted, wanted - calendar[following - 1])
        for row, km in zip(gaps, distances, strict=True):
            near = (pairs["v"] <= _chord(km)) & is_fine_enough(sites[site, 2], km)
            np.minimum.at(row, point[near], gap[near])
    return gaps


def _chord(km: float) -> float:
    return float(2 * np.sin(km / EARTH_RADIUS_KM / 2))
