"""The quick job that prepares sentences. Worker only."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import batched, islice

from django.db import transaction

from annotation.events import EventLabel
from annotation.models import GoldItem, Preparation, Project, Task
from annotation.queue.tasks import lock_queue, rewind, with_verbs
from modeling.linking.linker import Linker
from modeling.linking.spelling import plain
from modeling.progress import Progress
from modeling.spans import Span
from modeling.text import parse
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.suggestions.candidates import places_of, verbs_of
from webapp.suggestions.window import needs_model, unprepared
from webapp.training.live import linker_of, live_version

AT_ONCE = 24
MOST = 400
TURN_SECONDS = 1.0  # someone may be waiting for the quick worker


def prepare(job: Job, progress: Progress) -> Result:
    project, count = job.project, 0
    version = live_version(project)
    linker = linker_of(version) if needs_model(project) else None
    wanted = dict(islice(unprepared(project, version), MOST))
    deadline = time.monotonic() + TURN_SECONDS
    for batch in batched(wanted.items(), AT_ONCE):
        _store(project, dict(_prepared(project, linker, dict(batch))))
        count += len(batch)
        if time.monotonic() > deadline:
            break
    return {"summary": f"Prepared {count} sentences."}


def _prepared(
    project: Project, linker: Linker | None, recipes: Mapping[int, str]
) -> Iterator[tuple[Preparation, float]]:
    """Each with the model's confidence in its weakest verb."""
    tasks = list(Task.objects.filter(pk__in=recipes).select_related("sentence"))
    needed = defaultdict(list, {task.pk: list(task.asked_verbs or ()) for task in tasks})
    for pk, start, end in GoldItem.objects.filter(sentence__in=recipes).values_list(
        "sentence", "verb_start", "verb_end"
    ):
        needed[pk].insert(0, Span(start, end))
    docs = list(parse([plain(task.sentence.tokenised) for task in tasks]))
    verbs = [with_verbs(verbs_of(project, doc), needed[task.pk]) for task, doc in zip(tasks, docs, strict=True)]
    predicted = list(linker.predict(zip(docs, verbs, strict=True))) if linker else [[] for _ in docs]
    for task, doc, offered, predictions in zip(tasks, docs, verbs, predicted, strict=True):
        if project.verb_source == Project.VerbSource.ANNOTATOR:
            hidden = set(offered) - {Span(*verb) for verb in task.asked_verbs or ()}
        else:
            hidden = set()
        labels = [EventLabel.at(verb, guess.locations) for verb, guess in zip(offered, predictions, strict=False)]
        preparation = Preparation(
            task=task,
            project=project,
            recipe=recipes[task.pk],
            verbs=[verb for verb in offered if verb not in hidden],
            places=places_of(doc),
            suggestion=[label.to_json() for label in labels if label.verb not in hidden],
        )
        yield preparation, min((guess.confidence for guess in predictions), default=1.0)


@transaction.atomic
def _store(project: Project, confidences: Mapping[Preparation, float]) -> None:
    lock_queue(project.pk)
    now = Project.objects.filter(pk=project.pk).values_list("verb_source", "verb_dictionary", "order").first()
    if now != (project.verb_source, project.verb_dictionary, project.order):
        return  # the lead changed these meanwhile
    fields = ["recipe", "verbs", "places", "suggestion"]
    Preparation.objects.bulk_create(confidences, update_conflicts=True, update_fields=fields, unique_fields=["task"])
    if project.order == Project.Order.UNCERTAIN:
        ranked = [Task(pk=item.pk, priority=value) for item, value in confidences.items() if not item.task.asked_verbs]
        Task.objects.bulk_update(ranked, ["priority"])
        rewind(project.pk, min(confidences.values(), default=1))
