"""Platt scaling: a line that turns the log-odds of a model's confidence into those of its being right."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

UNCHANGED = (1.0, 0.0)  # a slope and an intercept
FIRMNESS = 2.0  # with a handful of outcomes, the line stays near where it was


def scaled(chances: ArrayLike, line: Iterable[float], edge: float) -> Any:
    """Chances count as at least `edge` away from 0 and 1. A stored line holds only with the edge of its fitting."""
    slope, intercept = line
    return 1 / (1 + np.exp(-slope * _log_odds(chances, edge) - intercept))


def fitted_line(chances: ArrayLike, right: ArrayLike, edge: float, before: ArrayLike = UNCHANGED) -> list[float]:
    from scipy.optimize import minimize  # slow to import, and the web process only scales

    odds, outcomes, start = _log_odds(chances, edge), np.asarray(right, float), np.asarray(before, float)

    def cost(line: NDArray[np.float64]) -> float:
        adjusted = line[0] * odds + line[1]
        return float((np.logaddexp(0, adjusted) - outcomes * adjusted).sum() + FIRMNESS * ((line - start) ** 2).sum())

    return minimize(cost, start, bounds=[(0.05, 5), (-10, 10)]).x.tolist()


def _log_odds(chances: ArrayLike, edge: float) -> Any:
    inside = np.minimum(np.maximum(np.asarray(chances, float), edge), 1 - edge)
    return np.log(inside / (1 - inside))
