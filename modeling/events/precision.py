"""How far a share in a sample may be from the share in the whole."""

import math

from modeling.scores import Interval

_Z = 1.959964


def wilson_interval(right: int, judged: int) -> Interval | None:
    """95%. Unlike a bootstrap, it does not claim certainty when a small sample holds no mistake."""
    if not judged:
        return None
    centre = (right + _Z**2 / 2) / (judged + _Z**2)
    margin = _Z * math.sqrt(right * (judged - right) / judged + _Z**2 / 4) / (judged + _Z**2)
    return Interval(max(0.0, centre - margin), min(1.0, centre + margin))
