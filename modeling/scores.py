"""One scorer for people and models: token precision, recall, F1 and exact match, per (sentence, verb)."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.spans import covered

METRICS = ("precision", "recall", "f1", "exact")
RESAMPLES = 1_000


class Score(NamedTuple):
    """Counts, so that scores add up. A ratio with nothing to divide by is None, never 0 or 1."""

    found: int = 0
    spurious: int = 0
    missed: int = 0
    exact_items: int = 0
    n: int = 0

    @property
    def precision(self) -> float | None:
        return _ratio(self.found, self.found + self.spurious)

    @property
    def recall(self) -> float | None:
        return _ratio(self.found, self.found + self.missed)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.found, 2 * self.found + self.spurious + self.missed)

    @property
    def exact(self) -> float | None:
        return _ratio(self.exact_items, self.n)

    def summary(self) -> dict[str, float | None]:
        return {metric: getattr(self, metric) for metric in METRICS} | {"n": self.n}


class Interval(NamedTuple):
    low: float
    high: float


def score_item(answer: Iterable[tuple[int, int]], gold: Iterable[tuple[int, int]]) -> Score:
    """The score of one verb's location spans."""
    given, wanted = covered(answer), covered(gold)
    return Score(len(given & wanted), len(given - wanted), len(wanted - given), int(given == wanted), 1)


def total(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*scores, strict=True)))


def intervals(items: Mapping[Score, int], seed: int = 0) -> dict[str, Interval | None]:
    """95% bootstrap intervals of each metric. `items` counts the items with each score, as a `Counter` does."""
    if not items:
        return dict.fromkeys(METRICS)
    draws = _resample(list(items.values()), seed) @ np.array(list(items))
    return {metric: _middle(values) for metric, values in _metrics(draws).items()}


def paired_intervals(items: Mapping[tuple[Score, Score], int], seed: int = 0) -> dict[str, Interval | None]:
    """95% bootstrap intervals of the second system's gain over the first, resampling the same items for both."""
    if not items:
        return dict.fromkeys(METRICS)
    weights = _resample(list(items.values()), seed)
    first, second = (_metrics(weights @ np.array(side)) for side in zip(*items, strict=True))
    return {metric: _middle(second[metric] - first[metric]) for metric in METRICS}


def wilson_interval(right: int, judged: int) -> Interval | None:
    """95%. Unlike a bootstrap, it does not claim certainty when a small sample holds no mistake."""
    from scipy.stats import binomtest  # most of a second to import

    return Interval(*map(float, binomtest(right, judged).proportion_ci(method="wilson"))) if judged else None


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _resample(counts: list[int], seed: int) -> NDArray[np.int64]:
    # Drawing how often each distinct score occurs costs the same for a hundred items as for a million.
    size = sum(counts)
    return np.random.default_rng(seed).multinomial(size, np.array(counts) / size, RESAMPLES)


def _metrics(draws: NDArray[np.int64]) -> dict[str, NDArray[np.float64]]:
    scores = [Score(*row) for row in draws.tolist()]
    return {metric: np.array([getattr(score, metric) for score in scores], dtype=float) for metric in METRICS}


def _middle(values: NDArray[np.float64]) -> Interval | None:
    defined = values[~np.isnan(values)]
    return Interval(*np.percentile(defined, [2.5, 97.5]).tolist()) if len(defined) else None
