import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.user_geolocation.evaluation import (
    Outcome,
    calibration_curve,
    coverage_curve,
    errors_by_region,
    outcomes,
    paired_gain,
    summary,
)
from modeling.user_geolocation.users import Point, User


def results(errors, confidences=None):
    return [
        Outcome(f"u{number}", 0, 0, number % 2, 0, 0, 0, confidence, km, km < 10, km < 1_000)
        for number, (km, confidence) in enumerate(zip(errors, confidences or [0.5] * len(errors), strict=True))
    ]


def test_an_outcome_compares_cities_and_countries(locator):
    posts = ["Sunset over Chicago", "Lakeshore Owls"]
    homes = [Point(41.85, -87.7), Point(29.76, -95.37), Point(43.65, -79.38)]
    found = list(outcomes(locator, [User("someone", posts, home) for home in homes]))
    assert [(each.same_city, each.same_country) for each in found] == [(True, True), (False, True), (False, False)]
    assert [each.km for each in found] == pytest.approx([0, 1_515, 702], abs=25)


@settings(max_examples=8)
@given(st.lists(st.floats(0, 20_000), min_size=1, max_size=30))
def test_the_summary_is_numpys(errors):
    scores = summary(results(errors))
    assert scores["median_km"] == pytest.approx(np.median(errors))
    assert scores["mean_km"] == pytest.approx(np.mean(errors))
    assert scores["acc161"] == pytest.approx(np.mean(np.array(errors) <= 161))


def test_intervals_match_the_binomial():
    scores = json.loads(json.dumps(summary(results([5, 500] * 200))))
    assert scores["intervals"]["acc161"] == pytest.approx([0.451, 0.549], abs=0.01)
    assert (scores["city"], scores["country"], scores["n"]) == (0.5, 1, 400)


def test_a_paired_gain_matches_users_by_id():
    errors = list(range(200, 5_000, 100))
    gain = paired_gain(results(errors)[5:], reversed(results([km - 7 for km in errors])))
    assert gain["n"] == len(errors) - 5
    assert gain["intervals"]["median_km"] == pytest.approx([-7, -7])


def test_no_users_is_no_score():
    assert summary([])["acc161"] is None and paired_gain(results([1]), [])["n"] == 0
    assert coverage_curve([]) == calibration_curve([]) == errors_by_region([]) == []


def test_curves_keep_equal_confidences_together():
    scored = results([1, 2, 900, 3, 800], [1.0, 0.6, 0.6, 0.6, 0.1])
    assert [(point["coverage"], point["acc161"]) for point in coverage_curve(scored)] == [
        (0.2, 1),
        (0.8, 0.75),
        (1, 0.6),
    ]
    assert [(band["n"], band["median_km"]) for band in calibration_curve(scored)] == [(1, 800), (3, 3), (1, 1)]
    assert [(row["region"], row["median_km"]) for row in errors_by_region(scored)] == [(0, 800), (1, 2.5)]
