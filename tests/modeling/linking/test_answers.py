"""The span model against plain enumeration of every answer."""

from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.linking.answers import END, INSIDE, LOCATED, START, Chances, Scores, decode, expected, losses
from modeling.spans import Span, covered, runs

lengths, seeds = st.integers(1, 8), st.integers(0, 10_000)


def drawn(length, seed):
    """Scores for a sentence with padding after it, and the chance of each answer."""
    output = np.random.default_rng(seed).normal(-0.5, 2, (length + seed % 3, 4))
    weights = {}
    for marks in product((0, 1), repeat=length):
        spans = runs(np.flatnonzero(marks).tolist())
        total = sum(output[a:b, INSIDE].sum() + output[a, START] + output[b - 1, END] for a, b in spans)
        weights[spans] = np.exp(total + output[0, LOCATED] * bool(spans))
    chances = {spans: weight / sum(weights.values()) for spans, weight in weights.items()}
    return Scores.of(torch.tensor(output[None]), [(length, 0)]), chances


@given(lengths, seeds)
def test_decoding_gives_the_likeliest_answer_and_exact_probabilities(length, seed):
    scores, chances = drawn(length, seed)
    (prediction,) = decode(scores)
    assert prediction.locations == max(chances, key=chances.get)
    assert prediction.confidence == pytest.approx(chances[prediction.locations], abs=1e-4)
    of_spans = [sum(chance for spans, chance in chances.items() if span in spans) for span in prediction.locations]
    assert prediction.confidences == pytest.approx(of_spans, abs=1e-4)
    (belief,) = expected(scores)
    inside = [sum(chance for spans, chance in chances.items() if token in covered(spans)) for token in range(length)]
    assert belief.tokens[:length, INSIDE] == pytest.approx(inside, abs=1e-4)


@given(lengths, seeds, st.sampled_from([0.0, 0.3, 1.0]))
def test_loss_is_the_surprise_at_an_answer_from_someone_who_misses_places(length, seed, miss_rate):
    scores, chances = drawn(length, seed)
    answer = list(chances)[seed % len(chances)]
    chance = chances[answer] if answer else chances[()] + miss_rate * (1 - chances[()])
    assert losses(scores, [Chances.of(answer, length)], [miss_rate]).item() == pytest.approx(-np.log(chance), abs=1e-3)


def test_adjoining_spans_are_one_answer():
    assert (Chances.of([Span(0, 1), Span(1, 2)], 3).tokens == Chances.of([Span(0, 2)], 3).tokens).all()
