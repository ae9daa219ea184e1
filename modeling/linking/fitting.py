"""Fitting one network to answers, be they people's or a teacher's."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from modeling.linking import answers
from modeling.linking.answers import CHANNELS, Chances
from modeling.linking.cards import Card
from modeling.linking.examples import Example
from modeling.linking.features import Question
from modeling.linking.linker import AnyNetwork, NeuralLinker
from modeling.linking.networks import NETWORKS, Network
from modeling.linking.settings import PRESETS
from modeling.neural.loop import Schedule, fit
from modeling.progress import Progress, silent

FINE_TUNING_PACE = 0.15  # of the learning rate, and
FINE_TUNING_LENGTH = 0.5  # of the epochs, so that a few labels adjust a model without undoing it
FROZEN_LAYERS = 1 / 3
MIN_BATCHES = 20  # per epoch: a small data set gets small batches, or it would get too few steps


class Lesson(NamedTuple):
    question: Question
    target: Chances
    miss_rate: float = 0.0

    @classmethod
    def of(cls, question: Question, example: Example, miss_rate: float = 0.0) -> Lesson:
        return cls(question, Chances.of(example.locations, len(example.sentence)), miss_rate)


def fit_network(
    card: Card,
    lessons: Sequence[Lesson],
    parent: NeuralLinker | None = None,
    evaluate: Callable[[NeuralLinker], Mapping[str, float]] = lambda linker: {},
    progress: Progress = silent,
) -> tuple[NeuralLinker, list[dict[str, float]]]:
    """A new linker and its curves. The parent is left as it is."""
    settings = card.settings
    torch.manual_seed(settings.seed)
    linker = NeuralLinker(card, copy.deepcopy(parent.network) if parent else _new_network(card))
    schedule = Schedule(
        math.ceil(settings.epochs * (FINE_TUNING_LENGTH if parent else 1)),
        min(settings.batch_size, max(len(lessons) // MIN_BATCHES, 8)),
        settings.learning_rate * (FINE_TUNING_PACE if parent else 1),
        settings.weight_decay,
        settings.seed,
    )
    lengths = linker.lengths(lesson.question for lesson in lessons)
    history = fit(
        linker.network,
        lessons,
        lengths,
        lambda batch: lesson_loss(linker, batch),
        schedule,
        lambda: evaluate(linker),
        progress,
    )
    if isinstance(linker.network, Network):
        linker.network.round_for_saving()
    return linker, history


def add_partner(linker: NeuralLinker, lessons: Sequence[Lesson], progress: Progress = silent) -> None:
    """Train a BiLSTM on the same lessons, to answer together with this encoder."""
    own, usual = linker.card.settings, PRESETS["bilstm"]
    settings = replace(usual, seed=own.seed, hidden=own.hidden, layers=own.layers)
    partner, _ = fit_network(replace(linker.card, settings=settings), lessons, progress=progress)
    linker.network.partner = partner.network


def lesson_loss(linker: NeuralLinker, batch: Sequence[Lesson]) -> Tensor:
    asked, targets, miss_rates = zip(*batch, strict=True)
    return answers.losses(linker.scores(asked), targets, miss_rates).mean()


def _new_network(card: Card) -> AnyNetwork:
    if card.settings.kind == "encoder":
        from modeling.linking.marked import MarkedEncoder, TokenEncoder  # transformers takes seconds to import

        encoder = TokenEncoder.pretrained(card.settings.encoder, CHANNELS)
        encoder.freeze_below(FROZEN_LAYERS)
        answers.expect_few_locations(encoder.head)
        return MarkedEncoder(encoder)
    return NETWORKS[card.settings.kind](card.settings)
