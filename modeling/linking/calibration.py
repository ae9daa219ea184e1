"""Turning a model's confidence into the share of such answers that are right."""

from collections.abc import Mapping, Sequence

import numpy as np

from modeling.linking.examples import Example
from modeling.linking.predictions import Prediction, item_scores
from modeling.platt import UNCHANGED, fitted_line, scaled

Calibration = Mapping[str, Sequence[float]]  # a slope and an offset of the log-odds for: none, located, span
EDGE = 1e-6


def calibrated(prediction: Prediction, calibration: Calibration) -> Prediction:
    def adjust(chance: float, kind: str) -> float:
        return float(scaled(chance, calibration.get(kind, UNCHANGED), EDGE))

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
    return {
        kind: fitted_line(
            [chance for chance, _ in pairs], [right for _, right in pairs], EDGE, before.get(kind, UNCHANGED)
        )
        for kind, pairs in outcomes.items()
    }


def calibration_error(predictions: Sequence[Prediction], examples: Sequence[Example]) -> float:
    """The mean gap between confidence and exact match, over five equal bands of confidence."""
    confidence = np.array([prediction.confidence for prediction in predictions])
    gaps = confidence - [score.exact_items for score in item_scores(predictions, examples)]
    return float(sum(abs(band.sum()) for band in np.array_split(gaps[confidence.argsort()], 5)) / len(gaps))
