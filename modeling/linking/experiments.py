"""Table 1, the ablation and the learning curve. Every model here starts from random weights."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from modeling.errors import SituateError
from modeling.linking.examples import Example
from modeling.linking.predictions import Prediction, item_scores
from modeling.linking.settings import MIN_EXAMPLES_FROM_SCRATCH, PAPER_FEATURES, PRESETS, TITLES, Settings, check_enough
from modeling.linking.splits import position, split
from modeling.linking.training import train
from modeling.progress import Progress, portion, silent
from modeling.scores import Interval, Score, paired_intervals, total

TABLE_1 = tuple(PRESETS[kind] for kind in ("nearest", "profile", "cnn", "paper", "bilstm"))
ABLATIONS = {
    "All features": tuple(PAPER_FEATURES),
    **{
        f"No {title.lower()}": tuple(other for other in PAPER_FEATURES if other != feature)
        for feature, title in PAPER_FEATURES.items()
    },
    "Word vectors only": ("vector",),
}
CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
MIN_TEST_EXAMPLES = 10


class Replicate(NamedTuple):
    settings: Settings
    examples: int  # trained on
    predictions: list[Prediction]  # for the test examples, in order
    items: list[Score]  # likewise, for `modeling.scores.intervals`

    @property
    def score(self) -> Score:
        return total(self.items)


class Curve(NamedTuple):
    runs: list[Replicate]  # by growing number of examples
    gain: Interval | None  # in F1, from the last doubling of the labels

    @property
    def outlook(self) -> str:
        """An answer to "would more labels help?"."""
        if self.gain is None:
            return "The test set has no locations, so the curve cannot say whether more labels would help."
        low, high = self.gain
        change = f"the last doubling of the labels changed F1 by between {low:+.2f} and {high:+.2f}"
        if low > 0:
            return f"More labels should help: {change}."
        if high < 0.02:
            return f"More labels of the same kind will add little: {change}. Review doubtful labels instead."
        return f"It is too close to call: {change}. A larger test set would settle it."


def comparison(
    examples: Sequence[Example],
    test: Sequence[Example],
    models: Sequence[Settings] = TABLE_1,
    cache: Path | None = None,
    progress: Progress = silent,
) -> list[Replicate]:
    """The models' rows of Table 1, all on the same test items."""
    _check(examples, test)
    return [
        _run(settings, examples, test, cache, step)
        for settings, step in zip(models, _steps(progress, len(models)), strict=True)
    ]


def ablation(
    examples: Sequence[Example],
    splits: int = 3,
    settings: Settings = PRESETS["paper"],
    cache: Path | None = None,
    progress: Progress = silent,
) -> dict[str, list[Score]]:
    """Figure 2: for each set of features, its score on a random tenth of the examples, once per split."""
    parts = [split(examples, salt=f"ablation {number}") for number in range(splits)]
    for part in parts:
        if len(part.dev) < MIN_TEST_EXAMPLES:
            raise SituateError(
                f"The ablation scores each model on a random tenth of the labels, which is only {len(part.dev)} "
                f"verbs here. Label about {20 * MIN_TEST_EXAMPLES} verbs first."
            )
    steps = _steps(progress, splits * len(ABLATIONS))
    return {
        title: [
            _run(replace(settings, features=features, seed=seed), part.train, part.dev, cache, next(steps)).score
            for seed, part in enumerate(parts, settings.seed)
        ]
        for title, features in ABLATIONS.items()
    }


def learning_curve(
    examples: Sequence[Example],
    test: Sequence[Example],
    settings: Settings = PRESETS["bilstm"],
    cache: Path | None = None,
    progress: Progress = silent,
) -> Curve:
    """Scores after training on a sixteenth, an eighth and so on of the examples, each part holding the one before."""
    _check(examples, test)
    sizes = [size for share in CURVE_SHARES if (size := int(share * len(examples))) >= MIN_EXAMPLES_FROM_SCRATCH]
    if len(sizes) < 2:
        raise SituateError(
            f"A learning curve needs at least {2 * MIN_EXAMPLES_FROM_SCRATCH} training examples, "
            f"and there are {len(examples)}. Label some more."
        )
    shuffled = sorted(examples, key=lambda example: position(example, f"curve {settings.seed}"))
    runs = []
    for number, size in enumerate(sizes):
        step = portion(progress, sum(sizes[:number]) / sum(sizes), sum(sizes[: number + 1]) / sum(sizes))
        runs.append(_run(settings, shuffled[:size], test, cache, step))
    return Curve(runs, paired_intervals(Counter(zip(runs[-2].items, runs[-1].items, strict=True)))["f1"])


def _check(examples: Sequence[Example], test: Sequence[Example]) -> None:
    check_enough(len(examples), sum(bool(example.locations) for example in examples), fine_tuning=False)
    if len(test) < MIN_TEST_EXAMPLES:
        raise SituateError(
            f"A score on {len(test)} test items would mean nothing. "
            f"Make at least {MIN_TEST_EXAMPLES} labelled verbs gold, for testing models, and better a few hundred."
        )


def _steps(progress: Progress, count: int) -> Iterator[Progress]:
    return (portion(progress, number / count, (number + 1) / count) for number in range(count))


def _run(
    settings: Settings, examples: Sequence[Example], test: Sequence[Example], cache: Path | None, progress: Progress
) -> Replicate:
    def report(message: str, fraction: float | None = None, /, **point: float) -> None:
        progress(f"{TITLES[settings.kind]} on {len(examples):,} examples: {message.lower()}", fraction)

    linker = train(settings, examples, cache=cache, progress=portion(report, 0, 0.97)).linker
    predictions = linker.predict_examples(test, cache, portion(report, 0.97, 1))
    return Replicate(settings, len(examples), predictions, item_scores(predictions, test))
