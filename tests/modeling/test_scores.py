from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from modeling.distance import kilometres
from modeling.scores import Score, intervals, paired_intervals, score_item, total
from modeling.spans import runs

positions = st.sets(st.integers(0, 7))


@given(st.lists(st.tuples(positions, positions.filter(bool)), min_size=1, max_size=6))
def test_f1_is_scikit_learns(items):
    score = total(score_item(runs(answer), runs(gold)) for answer, gold in items)
    given_flags, gold_flags = ([token in item[side] for item in items for token in range(8)] for side in (0, 1))
    assert score.f1 == pytest.approx(f1_score(gold_flags, given_flags))
    assert score.exact == sum(answer == gold for answer, gold in items) / len(items)


def test_no_items_means_no_score():
    assert total([]).summary() == {"precision": None, "recall": None, "f1": None, "exact": None, "n": 0}
    assert intervals({})["f1"] is None


def test_the_interval_of_a_share_is_the_binomial_one():
    interval = intervals({Score(1, 0, 0, 1, 1): 300, Score(0, 0, 1, 0, 1): 100})["exact"]
    assert interval == pytest.approx((0.708, 0.792), abs=0.006)


def test_a_system_never_differs_from_itself():
    items = Counter((score, score) for score in [Score(1, 0, 0, 1, 1), Score(0, 1, 1, 0, 1)] * 20)
    assert paired_intervals(items)["f1"] == (0, 0)


def test_distance_from_london_to_paris():
    assert kilometres(51.5074, -0.1278, 48.8566, 2.3522) == pytest.approx(343.6, abs=0.5)
