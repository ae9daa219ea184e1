"""Finding the answers, and the annotator-source groups, that a model which never saw them disagrees with."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.stats import binom

from modeling.linking import answers
from modeling.linking.answers import Chances, decode
from modeling.linking.cards import Card, GroupReport
from modeling.linking.examples import Example
from modeling.linking.features import Question
from modeling.linking.fitting import Lesson, fit_network
from modeling.linking.linker import Linker, NeuralLinker
from modeling.linking.predictions import Prediction
from modeling.linking.settings import PRESETS, Settings
from modeling.linking.splits import position
from modeling.neural.loop import infer
from modeling.progress import Progress, portion, silent, without_curves
from modeling.scores import score_item

Group = tuple[str, str]

FOLDS = 4
QUICK = Settings("bilstm", hidden=64, layers=1, epochs=3, dropout=0.15, learning_rate=8e-3, weight_decay=0.05)
MIN_FROM_SCRATCH = 500  # with fewer examples, the quick model's opinion is worth nothing
SURE = 0.7
EXCESS = 0.2  # a group is flagged when it misses this much more than the others do, beyond doubt
DOUBT = 0.01
GOOD_FAITH = 20  # each group starts with this many right answers to its name


class Suspect(NamedTuple):
    """An answer that is probably wrong."""

    example: Example
    suggestion: Prediction
    suspicion: float  # from 0.5 to 1: the chance of the model's answer, as against the one given


class Opinion(NamedTuple):
    prediction: Prediction
    chance_of_given: float


def opinions(
    linker: Linker, asked: Sequence[Question], examples: Sequence[Example], progress: Progress = silent
) -> list[Opinion]:
    if not isinstance(linker, NeuralLinker):
        return [Opinion(prediction, 1 - prediction.confidence) for prediction in linker.answer(asked)]

    def judge(batch: list[tuple[Question, Example]]) -> list[Opinion]:
        scores = linker.scores([question for question, _ in batch])
        given = [Chances.of(example.locations, len(example.sentence)) for _, example in batch]
        chances = (-answers.losses(scores, given, [0.0] * len(given))).exp().tolist()
        return list(map(Opinion, decode(scores), chances))

    return infer(list(zip(asked, examples, strict=True)), linker.lengths(asked), judge, progress)


def out_of_fold(
    card: Card,
    asked: Sequence[Question],
    examples: Sequence[Example],
    train_size: int,
    parent: NeuralLinker | None,
    progress: Progress = silent,
) -> list[Opinion]:
    """An opinion on each example from a model that saw none of its group. Only the first `train_size` teach."""
    settings = replace(PRESETS["bilstm"], epochs=2) if parent else QUICK
    card = replace(card, settings=replace(settings, seed=card.settings.seed))
    folds = np.array(assign_folds(examples))
    found: dict[int, Opinion] = {}
    for fold in range(FOLDS):
        held = np.flatnonzero(folds == fold).tolist()
        lessons = [Lesson.of(asked[index], examples[index]) for index in range(train_size) if folds[index] != fold]
        if held:
            step = portion(progress, fold / FOLDS, (fold + 1) / FOLDS)
            linker, _ = fit_network(card, lessons, parent, progress=without_curves(step, "Checking the labels"))
            judged = opinions(linker, [asked[index] for index in held], [examples[index] for index in held])
            found.update(zip(held, judged, strict=True))
    return [found[index] for index in range(len(examples))]


def assign_folds(examples: Sequence[Example]) -> list[int]:
    """Whole groups, in folds of like size. A group of over half the labels is spread, or too few would be left."""
    sizes, fold_of = [0] * FOLDS, {}
    for group, size in Counter(example.group for example in examples).most_common():
        if 2 * size <= len(examples):
            fold_of[group] = sizes.index(min(sizes))
            sizes[fold_of[group]] += size
    return [
        fold_of.get(example.group, int(position(example._replace(document=""), "fold") * FOLDS)) for example in examples
    ]


def report_groups(examples: Sequence[Example], judged: Sequence[Opinion]) -> list[GroupReport]:
    """Every group, the worst first."""
    counts: defaultdict[Group, np.ndarray] = defaultdict(lambda: np.zeros(3, int))
    for example, (prediction, _) in zip(examples, judged, strict=True):
        sure = bool(prediction.locations) and prediction.confidence >= SURE
        counts[example.group] += (1, sure, sure and not example.locations)
    overall = sum(counts.values(), np.zeros(3, int))
    reports = []
    for group, count in counts.items():
        size, expected, missed = count.tolist()
        _, others_expected, others_missed = overall - count
        limit = min((others_missed + 1) / (others_expected + 1) + EXCESS, 1)
        reports.append(GroupReport(*group, size, expected, missed, bool(binom.sf(missed - 1, expected, limit) < DOUBT)))
    return sorted(reports, key=lambda report: -report.missed / (report.expected + 1))


def lessons_from(
    asked: Sequence[Question], examples: Sequence[Example], reports: Sequence[GroupReport]
) -> list[Lesson]:
    """A "no location" counts for less the more its group misses, and for nothing if that group is flagged."""
    flagged = {report.group for report in reports if report.flagged}
    rates = {report.group: report.missed / (report.expected + GOOD_FAITH) for report in reports}
    return [
        Lesson.of(question, example, rates.get(example.group, 0.0))
        for question, example in zip(asked, examples, strict=True)
        if example.locations or example.group not in flagged
    ]


def rank_suspects(examples: Sequence[Example], judged: Sequence[Opinion]) -> list[Suspect]:
    """The answers that the model disagrees with, the likeliest to be wrong first."""
    suspects = [
        Suspect(example, prediction, prediction.confidence / (prediction.confidence + chance))
        for example, (prediction, chance) in zip(examples, judged, strict=True)
        if not score_item(prediction.locations, example.locations).exact
    ]
    return sorted(suspects, key=lambda suspect: -suspect.suspicion)
