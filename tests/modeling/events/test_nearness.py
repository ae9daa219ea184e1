from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from modeling.distance import kilometres
from modeling.events import nearness
from modeling.events.nearness import NEVER, Dated, days_apart


def scattered(chance, count):
    """Across the date line, and at few enough spots that some coincide."""
    lon = (chance.integers(-9, 9, count) / 50 + 360) % 360 - 180
    return Dated(chance.integers(0, 9, count) / 50, lon, chance.integers(736_000, 736_030, count))


@given(st.integers(0, 10**6), st.integers(0, 30), st.integers(0, 30), st.sampled_from([7, 10**6]))
def test_the_join_agrees_with_comparing_every_pair(seed, point_count, event_count, pairs_at_once):
    chance, distances = np.random.default_rng(seed), [1, 5, 25]
    points, events = scattered(chance, point_count), scattered(chance, event_count)
    radius = chance.choice([1.0, 4.0, 100.0], event_count)
    km = kilometres(points.lat[:, None], points.lon[:, None], events.lat, events.lon)
    gaps = np.abs(points.day[:, None] - events.day)
    expected = [np.where((km <= most) & (radius <= most), gaps, NEVER).min(1, initial=NEVER) for most in distances]
    with patch.object(nearness, "_PAIRS_AT_ONCE", pairs_at_once):
        assert days_apart(points, events, radius, distances).tolist() == np.array(expected).tolist()
