"""The training loop and prediction against plain PyTorch on the same network: python -m benchmarks.linking_speed

Plain means float32, Adam, and shuffled batches padded to their longest sentence. Both sides get the same parses,
labels, epochs, batch size and learning rates.
"""

import argparse
import math
import random
from collections.abc import Sequence
from dataclasses import replace

import torch

from benchmarks.linking_corpus import PARSES, load_corpus, show, timed
from modeling.linking.answers import decode
from modeling.linking.cards import STARTER, Card
from modeling.linking.features import Question
from modeling.linking.fitting import Lesson, fit_network, lesson_loss
from modeling.linking.linker import NeuralLinker, questions
from modeling.linking.networks import TreeLstm
from modeling.linking.noise import lessons_from
from modeling.linking.predictions import Prediction, score
from modeling.linking.settings import PRESETS
from modeling.neural.loop import rate_at


def fit_plainly(card: Card, lessons: Sequence[Lesson]) -> NeuralLinker:
    settings = card.settings
    torch.manual_seed(settings.seed)
    linker = NeuralLinker(card, TreeLstm(settings))
    network, size, shuffle = linker.network.train(), settings.batch_size, random.Random(settings.seed)
    optimiser = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay)
    steps = settings.epochs * math.ceil(len(lessons) / size)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_at(step, steps))
    for _ in range(settings.epochs):
        shuffled = shuffle.sample(lessons, len(lessons))
        for start in range(0, len(shuffled), size):
            optimiser.zero_grad()
            lesson_loss(linker, shuffled[start : start + size]).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            rates.step()
    network.eval()
    return linker


@torch.no_grad()
def guess_plainly(linker: NeuralLinker, asked: Sequence[Question]) -> list[Prediction]:
    size = linker.card.settings.batch_size
    return [each for start in range(0, len(asked), size) for each in decode(linker.scores(asked[start : start + size]))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=PRESETS["bilstm"].epochs)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    corpus = load_corpus()
    settings = replace(PRESETS["bilstm"], epochs=options.epochs)
    card = replace(Card.load(STARTER), settings=settings, learned=frozenset())
    dev = card.fair_dev(corpus.dev)
    asked, dev_asked = (questions([example[:2] for example in part], PARSES) for part in (corpus.train, dev))
    lessons = lessons_from(asked, corpus.train, card.groups)
    shuffled = random.Random(0).sample(asked, len(asked))

    with timed() as plain_training:
        plain = fit_plainly(card, lessons)
    with timed() as training:
        linker, _ = fit_network(card, lessons)
    with timed() as plain_prediction:
        guess_plainly(linker, shuffled)
    with timed() as prediction:
        linker.answer(shuffled)
    scores = {"plain_f1": score(guess_plainly(plain, dev_asked), dev).f1, "f1": score(linker.guess(dev_asked), dev).f1}
    rows = [
        {"step": step, **{f"plain_{clock}": slow[clock] for clock in slow}, **fast}
        | {"ratio": slow["cpu_seconds"] / fast["cpu_seconds"], **extra}
        for step, slow, fast, extra in (
            (f"train on {len(lessons)} verbs", plain_training, training, scores),
            (f"predict {len(shuffled)} verbs", plain_prediction, prediction, {}),
        )
    ]
    show(rows, options.json)


if __name__ == "__main__":
    main()
