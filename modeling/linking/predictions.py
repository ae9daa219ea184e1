"""What a linker says about one verb."""

from collections.abc import Iterable
from typing import NamedTuple

from modeling.linking.examples import Example
from modeling.scores import Score, score_item, total
from modeling.spans import Span


class Prediction(NamedTuple):
    locations: tuple[Span, ...]  # in tokens
    confidences: tuple[float, ...]  # for each location, the chance that it is right to the token
    confidence: float  # the chance that the whole answer is right, be it "no location"


def item_scores(predictions: Iterable[Prediction], examples: Iterable[Example]) -> list[Score]:
    return [
        score_item(prediction.locations, example.locations)
        for prediction, example in zip(predictions, examples, strict=True)
    ]


def score(predictions: Iterable[Prediction], examples: Iterable[Example]) -> Score:
    return total(item_scores(predictions, examples))
