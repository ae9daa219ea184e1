"""Running an experiment in a worker. What it stores holds figures, and no sentence."""

from collections import Counter
from dataclasses import replace
from typing import Any

from django.urls import reverse
from django.utils import timezone

from annotation.models import Project
from modeling.linking import experiments
from modeling.linking.settings import PRESETS, Settings
from modeling.linking.statistics import corpus_statistics
from modeling.progress import Progress
from modeling.scores import intervals
from webapp.jobs.control import Outcome, Result
from webapp.jobs.models import Job
from webapp.training.files import FORMAT
from webapp.training.linker import data
from webapp.training.linker.items import key_of


def study_job(job: Job, progress: Progress, name: str, epochs: int | None) -> Outcome:
    project = job.project
    progress("Reading the labels", 0)
    work = {"table-1": _table_1, "learning-curve": _curve, "ablation": _ablation, "corpus": _corpus}[name]
    result = {"format": FORMAT, "epochs": epochs, "model_labelled": data.gold_is_model_labelled(project)}
    result |= work(project, epochs, progress)

    def publish() -> Result:
        project.studies.update_or_create(defaults={"result": result, "created_at": timezone.now()}, name=name)
        url = reverse("model_study", args=[project.slug, name])
        return {"summary": "The results are ready.", "url": url, "url_label": "See the results"}

    return publish


def _table_1(project: Project, epochs: int | None, progress: Progress) -> dict[str, Any]:
    test, train = data.gold_examples(project), data.training_split(project).train
    models = [_lasting(settings, epochs) for settings in experiments.TABLE_1]
    runs = experiments.comparison(train, test, models, data.parse_cache(project), progress)
    return {
        "examples": len(train),
        "items": list(map(key_of, test)),
        "runs": [{"kind": run.settings.kind, "scores": run.items} for run in runs],
    }


def _curve(project: Project, epochs: int | None, progress: Progress) -> dict[str, Any]:
    test, train = data.gold_examples(project), data.training_split(project).train
    settings = _lasting(PRESETS["bilstm"], epochs)
    curve = experiments.learning_curve(train, test, settings, data.parse_cache(project), progress)
    points = [
        {"examples": run.examples, **run.score.summary(), "intervals": intervals(Counter(run.items))}
        for run in curve.runs
    ]
    return {"points": points, "outlook": curve.outlook}


def _ablation(project: Project, epochs: int | None, progress: Progress) -> dict[str, Any]:
    parts, settings = data.training_split(project), _lasting(PRESETS["paper"], epochs)
    cache = data.parse_cache(project)
    scores = experiments.ablation(parts.train + parts.dev, settings=settings, cache=cache, progress=progress)
    # Pairs, because PostgreSQL reorders the keys of an object.
    return {"runs": [(title, [run.f1 for run in runs if run.f1 is not None]) for title, runs in scores.items()]}


def _corpus(project: Project, epochs: int | None, progress: Progress) -> dict[str, Any]:
    found = corpus_statistics(data.settled_examples(project), data.parse_cache(project), progress)
    sources = [(source or "No source", count) for source, count in found.by_source.items()]
    return found._asdict() | {"by_source": sources, "by_annotator": [*found.by_annotator.items()]}


def _lasting(settings: Settings, epochs: int | None) -> Settings:
    return replace(settings, epochs=epochs or settings.epochs)
