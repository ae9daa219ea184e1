"""The linker, as one of the purposes that have versions."""

import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from annotation.models import Project
from modeling.errors import SituateError
from modeling.linking.examples import sentence_hash, write_examples
from modeling.linking.settings import TITLES, settings_for
from modeling.progress import Progress
from modeling.scores import METRICS, intervals, paired_intervals, total
from modeling.spans import covered
from modeling.tables import SCORE_COLUMNS
from webapp.jobs import control
from webapp.jobs.models import Job
from webapp.training.linker import data, rescoring, retraining
from webapp.training.linker.items import item_key, score_of
from webapp.training.purposes import Metric, Purpose, Row, Summary, Trained, Training


class Linking(Purpose):
    name = "linker"
    title = "Event-location linker"
    route = "models"
    kinds = {kind: TITLES[kind] for kind in ("bilstm", "encoder", "paper", "cnn")}
    fallback = "the starter"
    metrics = [Metric(key, column.title) for key, column in zip(METRICS, SCORE_COLUMNS, strict=False)]
    headline = metrics[METRICS.index("f1")]
    items = "verbs"
    change_template = "training/linker/change.html"

    def check(self, project: Project, kind: str, options: Mapping[str, Any]) -> None:
        settings_for(kind, options)
        if obstacle := data.obstacle_to_training(project):
            raise SituateError(obstacle)

    def freeze(self, project: Project, folder: Path, progress: Progress) -> dict[str, int]:
        retraining.restart_count(project)
        test, parts = data.gold_examples(project), data.training_split(project)
        for name, examples in {"train": parts.train, "dev": parts.dev, "test": test}.items():
            write_examples(folder / f"{name}.jsonl", examples)
        return {
            "Training verbs": len(parts.train),
            "Development verbs": len(parts.dev),
            "Test verbs": len(test),
            "Left out: gold or like it": parts.like_gold,
            "Left out: like development": parts.like_dev,
            "Left out: unsettled or no event": project.resolutions.count() - data.settled(project).count(),
        }

    def train(self, training: Training, progress: Progress) -> Trained:
        from webapp.training.linker.work import train_linker

        return train_linker(training, progress)

    def summarise(self, results: Sequence[Row]) -> Summary:
        scores = list(map(score_of, results))
        return total(scores).summary() | {"intervals": _listed(intervals(Counter(sorted(scores))))}

    def gain(self, old: Sequence[Row], new: Sequence[Row]) -> Summary:
        first, second = list(map(score_of, old)), list(map(score_of, new))
        before, after = total(first).summary(), total(second).summary()
        gains = {key: None if (a := before[key]) is None or (b := after[key]) is None else b - a for key in METRICS}
        ranges = paired_intervals(Counter(zip(first, second, strict=True)))
        return {**gains, "n": len(new), "intervals": _listed(ranges)}

    def change(self, old: Row, new: Row) -> float | None:
        if covered(old["predicted"]) == covered(new["predicted"]):
            return None
        before, after = score_of(old), score_of(new)
        return before.spurious + before.missed - after.spurious - after.missed

    def subject(self, row: Row) -> str:
        return sentence_hash(row["text"])

    def item(self, row: Row) -> object:
        return item_key(row["text"], row["verb"], row["wanted"])

    def forget(self, project: Project, subjects: Iterable[str]) -> None:
        for job in rescoring.scorings(project).filter(state=Job.State.RUNNING):
            control.cancel(job)  # it would write them back
        shutil.rmtree(data.parse_cache(project))


def _listed(ranges: Mapping[str, Sequence[float] | None]) -> dict[str, list[float] | None]:
    return {metric: list(ends) if ends else None for metric, ends in ranges.items()}
