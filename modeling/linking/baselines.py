"""The two baselines of the paper's Table 1."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from modeling.linking.cards import Card
from modeling.linking.features import Question
from modeling.linking.linker import Linker
from modeling.linking.parses import Parse, word_vectors
from modeling.linking.predictions import Prediction
from modeling.neural.storage import save_weights
from modeling.progress import Progress, silent
from modeling.spans import Span


class NearestPlace(Linker):
    """The place name, as spaCy finds them, that is fewest tokens from the verb."""

    def guess(self, asked: Sequence[Question], progress: Progress = silent) -> list[Prediction]:
        return [_answer(_nearest(*question)) for question in asked]


class Profile(Linker):
    """Imani et al. 2017 for single sentences, which have no other sentences to be chosen from.

    An SVM over the mean word vector says whether this is a focus sentence. If so, its most frequent place name, or
    the first of equals, is the answer for every verb.
    """

    def __init__(self, card: Card, plane: NDArray[np.float64]) -> None:
        super().__init__(card)
        self.plane = plane.reshape(word_vectors().shape[1] + 1)

    def guess(self, asked: Sequence[Question], progress: Progress = silent) -> list[Prediction]:
        return [_answer(_most_frequent(parse) if _mean_vector(parse) @ self.plane > 0 else None) for parse, _ in asked]

    def save(self, folder: Path) -> None:
        save_weights(folder, {"plane": torch.from_numpy(self.plane)})
        super().save(folder)


def fit_profile(card: Card, asked: Sequence[Question], located: Sequence[bool]) -> Profile:
    """A focus sentence is one in which any labelled verb has a location."""
    from sklearn.svm import LinearSVC

    parses = list(dict.fromkeys(parse for parse, _ in asked))
    focus = {parse for (parse, _), has_location in zip(asked, located, strict=True) if has_location}
    vectors = np.array([_mean_vector(parse) for parse in parses])
    if len(focus) == len(parses):
        return Profile(card, np.eye(vectors.shape[1])[-1])
    svm = LinearSVC(fit_intercept=False, random_state=card.settings.seed)
    return Profile(card, svm.fit(vectors, [parse in focus for parse in parses]).coef_[0])


def _answer(place: Span | None) -> Prediction:
    # A rule has no doubts of its own. Calibration turns this into how often such answers are right.
    return Prediction((place,), (0.5,), 0.5) if place else Prediction((), (), 0.5)


def _nearest(parse: Parse, trigger: Span) -> Span | None:
    return min(parse.places, key=lambda place: max(place.start - trigger.end, trigger.start - place.end), default=None)


def _most_frequent(parse: Parse) -> Span | None:
    names = {place: tuple(parse.words[place.start : place.end]) for place in parse.places}
    counts = Counter(names.values())
    return max(names, key=lambda place: counts[names[place]], default=None)


def _mean_vector(parse: Parse) -> NDArray[np.float64]:
    return np.append(word_vectors()[parse["vector"]].mean(0), np.ones(1))
