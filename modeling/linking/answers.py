"""A distribution over whole answers, each a set of spans, from four scores per token.

An answer scores the sum of INSIDE over its tokens, START and END at its spans' edges, and the verb's LOCATED unless it
is empty. That is a small conditional random field, so spans compete, and their probabilities are exact. With INSIDE
alone it is the paper's model, in which each token is decided on its own.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from modeling.linking.predictions import Prediction
from modeling.spans import Span, runs

INSIDE, START, END, LOCATED = range(4)
CHANNELS = 4
IMPOSSIBLE = -1e4
RARE = -3.0  # the log-odds that a token is part of a location


class Scores(NamedTuple):
    tokens: Tensor  # (questions, tokens, INSIDE | START | END)
    located: Tensor  # (questions,)

    @classmethod
    def of(cls, output: Tensor, questions: Sequence[tuple[int, int]]) -> Scores:
        """From a network's output, and each question's number of tokens and its verb's first token."""
        lengths, triggers = torch.tensor(questions, device=output.device).T
        padding = torch.arange(output.shape[1], device=output.device) >= lengths[:, None]
        output = output.float()
        located = output[..., LOCATED].take_along_dim(triggers[:, None], 1)[:, 0]
        return cls(output[..., :LOCATED].masked_fill(padding[..., None], IMPOSSIBLE), located)


class Chances(NamedTuple):
    """The chance of each part of an answer: 0 or 1 for a person's label, anything between for a teacher's."""

    tokens: NDArray[np.float32]
    located: float

    @classmethod
    def of(cls, locations: Sequence[Span], length: int) -> Chances:
        tokens = np.zeros((length, LOCATED), np.float32)
        for start, end in runs(token for span in locations for token in range(*span)):
            tokens[start:end, INSIDE] = tokens[start, START] = tokens[end - 1, END] = 1
        return cls(tokens, float(bool(locations)))


def expect_few_locations(last_layer: nn.Module) -> None:
    """Spares a new network the steps that it would spend on learning that most tokens are no location."""
    last_layer.get_parameter("bias").data[INSIDE] = RARE


def losses(scores: Scores, targets: Sequence[Chances], miss_rates: Sequence[float]) -> Tensor:
    """Negative log-likelihoods, where whoever gave each answer leaves out a real location at the given rate."""
    wanted = np.zeros(scores.tokens.shape, np.float32)
    for row, target in zip(wanted, targets, strict=True):
        row[: len(target.tokens)] = target.tokens
    located, missing = scores.located.new_tensor([[target.located for target in targets], miss_rates])
    any_answer = _over_answers(scores.tokens, torch.logsumexp)
    odds = any_answer + scores.located
    which = (scores.tokens * torch.from_numpy(wanted).to(odds.device)).sum((1, 2)) - located * any_answer
    said_none = torch.logaddexp(torch.zeros_like(odds), odds + missing.log().clamp(min=IMPOSSIBLE))
    return functional.softplus(odds) - located * odds - (1 - located) * said_none - which


def expected(scores: Scores) -> list[Chances]:
    """The model's own belief about each question, padding included, for another model to learn."""
    any_answer, shares = _with_gradient(scores.tokens, torch.logsumexp)
    located = (any_answer + scores.located).sigmoid()
    return list(map(Chances, (shares * located[:, None, None]).cpu().numpy(), located.tolist()))


def decode(scores: Scores) -> list[Prediction]:
    """The likeliest answer to each question, with the model's own probabilities."""
    any_answer, shares = _with_gradient(scores.tokens, torch.logsumexp)
    best, chosen = _with_gradient(scores.tokens, lambda values, dim: values.max(dim).values)
    odds = any_answer + scores.located
    facts = torch.stack([best + scores.located, odds.sigmoid(), (best - any_answer).exp()], 1).tolist()
    predictions = []
    for (margin, located, share), marks, chances in zip(facts, chosen.cpu().numpy(), shares.cpu().numpy(), strict=True):
        if margin > 0:
            spans = runs(np.flatnonzero(marks[:, INSIDE]).tolist())
            confidences = tuple(located * _span_share(chances[start:end]) for start, end in spans)
            predictions.append(Prediction(spans, confidences, min(located * share, 1.0)))
        else:
            predictions.append(Prediction((), (), 1 - located))
    return predictions


def _span_share(chances: NDArray[np.float32]) -> float:
    ends = (chances[:, END] / chances[:, INSIDE].clip(min=1e-12)).clip(max=1)
    return min(float(chances[0, START] * (1 - ends[:-1]).prod() * ends[-1]), 1.0)


def _with_gradient(tokens: Tensor, combine: Callable[[Tensor, int], Tensor]) -> tuple[Tensor, Tensor]:
    # The gradient of a log-sum is each part's probability, and that of a maximum marks the best answer.
    with torch.enable_grad():
        tokens = tokens.detach().requires_grad_()
        value = _over_answers(tokens, combine)
        return value.detach(), torch.autograd.grad(value.sum(), tokens)[0]


def _over_answers(tokens: Tensor, combine: Callable[[Tensor, int], Tensor]) -> Tensor:
    """Combine the scores of all answers but the empty one, by multiplying each token's transitions pairwise."""
    width = 1 << tokens.shape[1].bit_length()  # at least one token more, on which the last span closes
    inside, start, end = functional.pad(tokens, (0, 0, 0, width - tokens.shape[1]), value=IMPOSSIBLE).unbind(2)
    free, never, opening = torch.zeros_like(inside), torch.full_like(inside, IMPOSSIBLE), start + inside
    # From and to: before any span, inside one, after one.
    moves = [free, opening, never, never, inside, end.roll(1, 1), never, opening, free]
    steps = torch.stack([move.T for move in moves]).unflatten(0, (3, 3))
    while steps.shape[2] > 1:
        first, second = steps.unflatten(2, (-1, 2)).unbind(3)
        steps = combine(first[:, :, None] + second[None], 1)
    return steps[0, 2, 0]
