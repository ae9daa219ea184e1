"""Training any kind of linker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from modeling import text
from modeling.errors import SituateError
from modeling.linking import noise
from modeling.linking.answers import Chances
from modeling.linking.baselines import NearestPlace, fit_profile
from modeling.linking.calibration import fit_calibration
from modeling.linking.cards import Card
from modeling.linking.examples import Example, sentence_hash
from modeling.linking.fitting import Lesson, add_partner, fit_network
from modeling.linking.linker import Linker, NeuralLinker, questions
from modeling.linking.predictions import score
from modeling.linking.settings import SMALL_PROJECT, Settings, check_enough
from modeling.progress import Progress, portion, silent, without_curves

UNSEEN_BY_A_JUDGE = 0.9
BUILT_INTO_A_NETWORK = ("hidden", "layers", "dropout", "word_dropout", "features", "encoder")
LIBRARIES = ("torch", "spacy", "numpy", "scikit-learn", "transformers")


class TrainedLinker(NamedTuple):
    linker: Linker  # its card holds the facts of the training
    suspects: list[noise.Suspect]  # training and development answers that are probably wrong, the worst first


def train(
    settings: Settings,
    examples: Sequence[Example],
    dev: Sequence[Example] = (),
    parent: Linker | None = None,
    cache: Path | None = None,
    progress: Progress = silent,
    taught: Mapping[Example, Chances] | None = None,
) -> TrainedLinker:
    """Train on `examples`, from random weights or a copy of `parent`'s. `dev` draws the curve and calibrates.

    Each epoch reports `epoch`, `loss` and, if there is development data, `dev_f1`. Parses are kept in `cache`.
    A network also learns the `taught` targets, such as another model's beliefs, without screening them.
    """
    start = _starting_point(settings, parent)
    if start:
        settings = replace(settings, **{name: getattr(start.card.settings, name) for name in BUILT_INTO_A_NETWORK})
    if settings.kind == "nearest":
        examples = []
    else:
        check_enough(len(examples), sum(bool(example.locations) for example in examples), start is not None)
    taught = taught or {}
    texts = {example.sentence.text for example in (*examples, *taught)}
    card = Card(
        settings,
        text.pipeline_name(),
        {library: version(library) for library in LIBRARIES},
        train_examples=len(examples),
        fine_tuned=start is not None,
        learned=frozenset(map(sentence_hash, texts)).union(start.card.learned if start else ()),
    )
    everything = [*examples, *dev]
    asked = questions([example[:2] for example in (*everything, *taught)], cache, portion(progress, 0, 0.1))
    question_of = dict(zip((*everything, *taught), asked, strict=True))

    suspects = []
    # A model that has learned these answers, wrong ones included, is no judge of them.
    is_fair = start and len(start.card.unseen(examples)) > UNSEEN_BY_A_JUDGE * len(examples)
    judge = start if settings.kind == "bilstm" and is_fair else None
    if settings.screen and (judge or len(examples) >= noise.MIN_FROM_SCRATCH):
        judged = noise.out_of_fold(card, asked, everything, len(examples), judge, portion(progress, 0.1, 0.2))
        card = replace(card, groups=noise.report_groups(everything, judged))
        suspects = noise.rank_suspects(everything, judged)
    dev = card.fair_dev(dev)
    dev_asked = [question_of[example] for example in dev]

    def evaluate(linker: Linker) -> dict[str, float]:
        f1 = score(linker.guess(dev_asked, lambda *_, **__: progress("Scoring development data")), dev).f1
        return {} if f1 is None else {"dev_f1": f1}

    linker: Linker
    history: list[dict[str, float]] = []
    if settings.kind == "nearest":
        linker = NearestPlace(card)
    elif settings.kind == "profile":
        linker = fit_profile(card, asked[: len(examples)], [bool(example.locations) for example in examples])
    else:
        lessons = noise.lessons_from(asked[: len(examples)], examples, card.groups)
        lessons += [Lesson(question_of[example], target) for example, target in taught.items()]
        # A BiLSTM that has had few labels is too weak to help.
        card = replace(card, has_partner=settings.kind == "encoder" and len(lessons) >= SMALL_PROJECT)
        end = 0.9 if card.has_partner else 0.99
        linker, history = fit_network(card, lessons, start, evaluate, portion(progress, 0.2, end))
        if card.has_partner:
            add_partner(linker, lessons, without_curves(portion(progress, end, 0.99), "Training its BiLSTM partner"))

    guesses = linker.guess(dev_asked, portion(progress, 0.99, 1))
    linker.card = replace(
        card,
        dev_examples=len(dev),
        history=history,
        dev_scores=score(guesses, dev).summary(),
        calibration=fit_calibration(guesses, dev, start.card.calibration if start else {}),
    )
    return TrainedLinker(linker, suspects)


def _starting_point(settings: Settings, parent: Linker | None) -> NeuralLinker | None:
    if parent is None:
        return None
    if isinstance(parent, NeuralLinker) and parent.card.settings.kind == settings.kind:
        return parent
    raise SituateError(f"A {settings.kind} model cannot start from a {parent.card.settings.kind} model.")
