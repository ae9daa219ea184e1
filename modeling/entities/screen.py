"""A cheap first look that spares the encoder the posts in which no word could be a name: half of all tweets."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from modeling.entities.labels import LabelledPost
from modeling.neural.encoder import TokenEncoder

LOG_ODDS = -1.4  # a chance of one in five, which lets through the posts of 96% of WNUT-16's development entities
LOST_IN_TRAINING = 0.02  # the threshold drops if it would stop more of the training posts that hold names


@dataclass
class Screen:
    """Logistic regression on each word alone, from the encoder's input embeddings, which training never changes."""

    weights: list[float]
    threshold: float

    @classmethod
    def fit(cls, encoder: TokenEncoder, posts: Sequence[LabelledPost]) -> Self:
        counts = Counter((word, label != "O") for post in posts for word, label in zip(*post, strict=True))
        words, is_name = zip(*counts, strict=True)
        vectors = _vectors(encoder, words)
        if all(is_name):
            return cls([0.0] * vectors.shape[1], -1.0)
        fitted = LogisticRegression(alpha=1 / 0.3).fit(vectors, is_name, np.sqrt(list(counts.values())))
        screen = cls(fitted.coef_[0].tolist(), LOG_ODDS - fitted.intercept_.item())
        with_names = screen._scores(encoder, [post.words for post in posts if post.entities])
        screen.threshold = min(screen.threshold, float(np.quantile(with_names, LOST_IN_TRAINING)) - 1e-4)
        return screen

    def passes(self, encoder: TokenEncoder, posts: Sequence[Sequence[str]]) -> list[bool]:
        return [score >= self.threshold for score in self._scores(encoder, posts)]

    def _scores(self, encoder: TokenEncoder, posts: Sequence[Sequence[str]]) -> list[float]:
        words = list({word for post in posts for word in post})
        scores: dict[str, float] = {}
        for start in range(0, len(words), 2_000):
            some = words[start : start + 2_000]
            scores.update(zip(some, (_vectors(encoder, some) @ np.array(self.weights)).tolist(), strict=True))
        return [max(map(scores.__getitem__, post), default=-math.inf) for post in posts]


def _vectors(encoder: TokenEncoder, words: Sequence[str]) -> NDArray[np.float32]:
    embeddings = encoder.transformer.get_input_embeddings().weight.detach().cpu().numpy()
    encoder.encode(words)  # cuts all the new words into pieces in one call
    rows = []
    for word in words:
        pieces = embeddings[encoder.encode([word]).pieces[1:-1]]
        rows.append(np.concatenate([pieces[0], pieces.mean(axis=0), [word[:1].isupper(), len(pieces) > 1]]))
    return np.array(rows, np.float32)
