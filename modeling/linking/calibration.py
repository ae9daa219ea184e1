"""Turning a model's confidence into the share of such answers that are right."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from modeling.linking.examples import Example
from modeling.linking.predictions import Prediction, item_scores

Calibration = Mapping[str, Sequence[float]]  # a slope and an offset of the log-odds for: none, located, span
UNCHANGED = (1.0, 0.0)
FIRMNESS = 2.0  # with a handful of development items, the line stays near where it was
EDGE = 1e-6


def calibrated(prediction: Prediction, calibration: Calibration) -> Prediction:
    def adjust(chance: float, kind: str) -> float:
        slope, offset = calibration.get(kind, UNCHANGED)
        chance = min(max(chance, EDGE), 1 - EDGE)
        return 1 / (1 + math.exp(-slope * math.log(chance / (1 - chance)) - offset))

    whole = adjust(prediction.confidence, "located" if prediction.locations else "none")
    # The whole answer cannot be right unless each of its spans is.
    spans = tuple(max(adjust(chance, "span"), whole) for chance in prediction.confidences)
    return Prediction(prediction.locations, spans, whole)


def fit_calibration(
    predictions: Sequence[Prediction], examples: Sequence[Example], before: Calibration
) -> dict[str, list[float]]:
    outcomes: dict[str, list[tuple[float, bool]]] = {"none": [], "located": [], "span": []}
    for prediction, example, score in zip(predictions, examples, item_scores(predictions, examples), strict=True):
        outcomes["located" if prediction.locations else "none"].append((prediction.confidence, bool(score.exact)))
        right = (span in example.locations or bool(score.exact) for span in prediction.locations)
        outcomes["span"] += zip(prediction.confidences, right, strict=True)
    return {kind: _line(pairs, before.get(kind, UNCHANGED)) for kind, pairs in outcomes.items()}


def calibration_error(predictions: Sequence[Prediction], examples: Sequence[Example]) -> float:
    """The mean gap between confidence and exact match, over five equal bands of confidence."""
    confidence = np.array([prediction.confidence for prediction in predictions])
    gaps = confidence - [score.exact_items for score in item_scores(predictions, examples)]
    return float(sum(abs(band.sum()) for band in np.array_split(gaps[confidence.argsort()], 5)) / len(gaps))


def _line(outcomes: list[tuple[float, bool]], before: Sequence[float]) -> list[float]:
    chances, right = np.array(outcomes, float).reshape(-1, 2).T
    odds = logit(chances.clip(EDGE, 1 - EDGE))

    def cost(line: np.ndarray) -> float:
        adjusted = line[0] * odds + line[1]
        return float((np.logaddexp(0, adjusted) - right * adjusted).sum() + FIRMNESS * ((line - before) ** 2).sum())

    return list(map(float, minimize(cost, np.array(before), bounds=[(0.05, 5), (-10, 10)]).x))
