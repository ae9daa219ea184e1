"""Training, scoring and asking linkers. Only workers and commands import this, because it loads torch."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from modeling import text
from modeling.linking.baselines import NearestPlace
from modeling.linking.cards import STARTER, Card
from modeling.linking.examples import Example, read_examples
from modeling.linking.linker import Linker, questions
from modeling.linking.predictions import score
from modeling.linking.settings import PRESETS, settings_for, starts_from_starter
from modeling.linking.training import train
from modeling.progress import Progress, portion, without_curves
from webapp.training.linker import data, doubts, retraining
from webapp.training.linker.items import digest_of, key_of
from webapp.training.live import linker_of
from webapp.training.purposes import Contest, Rival, Row, Trained, Training


def train_linker(training: Training, progress: Progress) -> Trained:
    lessons, dev, test = (list(read_examples(training.snapshot / f"{name}.jsonl")) for name in ("train", "dev", "test"))
    settings, cache = settings_for(training.kind, training.options), data.parse_cache(training.project)
    facts = {
        "last_answer_id": retraining.counted_up_to(training.project),
        "test_digest": digest_of(map(key_of, test)),
        "model_labelled": data.gold_is_model_labelled(training.project),
    }
    parent = _usable(None) if starts_from_starter(settings, len(lessons)) else None
    linker, suspects = train(settings, lessons, dev, parent, cache, portion(progress, 0, 0.95))
    linker.save(training.model)
    card = {name: value for name, value in asdict(linker.card).items() if name not in ("learned", "calibration")}
    results = scored(linker, test, cache, without_curves(portion(progress, 0.95, 0.97), "Scoring test items"))
    contest = _contest(
        _usable(training.live), linker, dev, cache, without_curves(portion(progress, 0.97, 1), "Comparing")
    )
    notes = ["It started from the starter’s weights."] if parent else []
    if learned := len(test) - len(linker.card.unseen(test)):
        notes.append(f"{learned:,} test verbs do not count, because the starter learned from them.")
    if not results:
        notes.append(f"A score needs {data.MIN_TO_SCORE} or more gold verbs with the use “Model test”.")
    elif facts["model_labelled"]:
        notes.append("The test gold is model-labelled, so scores show agreement with a model, not with people.")

    def publish(label: str) -> None:
        if linker.card.groups:  # the labels were screened
            doubts.replace_flags(training.project, label, suspects)

    return Trained(card | facts, results, contest, notes, publish)


def scored(linker: Linker, test: Sequence[Example], cache: Path, progress: Progress) -> list[Row]:
    """The model's answer to each test item that it never learned from, beside the baseline's and the starter's."""
    test = linker.card.unseen(test)
    if len(test) < data.MIN_TO_SCORE:
        return []
    asked = questions([example[:2] for example in test], cache, portion(progress, 0, 0.5))
    answers = linker.answer(asked, portion(progress, 0.5, 1))
    nearest = NearestPlace(Card(PRESETS["nearest"], text.pipeline_name())).guess(asked)
    rows = [
        {
            "text": example.sentence.text,
            "offsets": example.sentence.offsets,
            "source": example.source,
            "verb": example.trigger,
            "wanted": example.locations,
            "predicted": answer.locations,
            "confidence": answer.confidence,
            "nearest": baseline.locations,
        }
        for example, answer, baseline in zip(test, answers, nearest, strict=True)
    ]
    if first := _usable(None):
        for row, example, answer in zip(rows, test, first.answer(asked), strict=True):
            if not first.card.has_learned(example.sentence.text):
                row["starter"] = answer.locations
    return rows


def _contest(live: Linker | None, new: Linker, dev: list[Example], cache: Path, progress: Progress) -> Contest | None:
    if live is None or len(fair := live.card.fair_dev(new.card.fair_dev(dev))) < data.MIN_TO_SCORE:
        return None
    asked = questions([example[:2] for example in fair], cache)
    before = score(live.guess(asked, portion(progress, 0, 0.5)), fair).f1
    after = score(new.guess(asked, portion(progress, 0.5, 1)), fair).f1
    return None if before is None or after is None else Contest(before, after, len(fair))


def _usable(version: Rival | None) -> Linker | None:
    """That version, or the starter for None, unless it needs another spaCy pipeline than the one in use."""
    card = Card.load(version.model_folder if version else STARTER)
    return linker_of(version) if card.settings.kind == "encoder" or card.pipeline == text.pipeline_name() else None
