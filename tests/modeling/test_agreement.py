from collections import Counter

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from modeling.agreement import cohen_kappa, krippendorff_alpha

values = st.integers(0, 3)


@given(st.lists(st.tuples(values, values), min_size=1, max_size=40))
def test_kappa_is_scikit_learns(units):
    assume(len({value for unit in units for value in unit}) > 1)
    assert cohen_kappa(Counter(units)) == pytest.approx(cohen_kappa_score(*zip(*units, strict=True)))


@given(st.lists(st.tuples(*[st.none() | values] * 4), min_size=1, max_size=40))
def test_alpha_is_the_krippendorff_packages_even_with_missing_values(table):
    units = [tuple(value for value in row if value is not None) for row in table]
    assume(len({value for unit in units if len(unit) > 1 for value in unit}) > 1)
    expected = krippendorff.alpha(np.array(table, dtype=float).T, level_of_measurement="nominal")
    assert krippendorff_alpha(Counter(units)) == pytest.approx(expected)


@pytest.mark.parametrize("units", [{}, {(True, True): 50}])
def test_no_data_or_no_variation_is_not_perfect_agreement(units):
    assert cohen_kappa(units) is None
    assert krippendorff_alpha(units) is None
