"""The quick job that prepares sentences. Worker only."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import batched, islice

from django.db import transaction

from annotation.events import EventLabel
from annotation.models import GoldItem, Preparation, Project, Task
from annotation.queue.tasks import lock_project, rewind, with_triggers
from modeling.events.pipeline import Pipeline
from modeling.events.records import Event, Passage
from modeling.events.rule_reader import RuleReader
from modeling.events.types import EventType, Rule
from modeling.progress import Progress
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.suggestions.window import needs_model, unprepared
from webapp.training.live import linker_of, live_version

AT_ONCE = 24
MOST = 400
TURN_SECONDS = 1.0  # someone may be waiting for the quick worker


def prepare(job: Job, progress: Progress) -> Result:
    project, count = job.project, 0
    version = live_version(project)
    pipeline = Pipeline(_reader(project), linker_of(version) if needs_model(project) else None)
    wanted = dict(islice(unprepared(project, version), MOST))
    deadline = time.monotonic() + TURN_SECONDS
    for batch in batched(wanted.items(), AT_ONCE):
        _store(project, dict(_prepared(project, pipeline, dict(batch))))
        count += len(batch)
        if time.monotonic() > deadline:
            break
    return {"summary": f"Prepared {count} sentences."}


def _reader(project: Project) -> RuleReader:
    """A dictionary is an event type with one rule."""
    if project.verb_source != Project.VerbSource.DICTIONARY:
        return RuleReader()
    verbs = re.findall(r"\w+(?:(?: +|['-])\w+)*", project.verb_dictionary.lower())
    return RuleReader([EventType("dictionary", (Rule(tuple(" ".join(verb.split()) for verb in verbs)),))])


def _prepared(project: Project, pipeline: Pipeline, recipes: Mapping[int, str]) -> Iterator[tuple[Preparation, float]]:
    """Each with the model's confidence in its weakest event."""
    gold = defaultdict(list)
    for item in GoldItem.objects.filter(sentence__in=recipes):
        gold[item.sentence_id].append(item.label.trigger)
    passages = {}
    for task in Task.objects.filter(pk__in=recipes).select_related("sentence"):
        asked = with_triggers(task.asked_triggers or (), gold[task.pk])
        passages[task] = Passage(task.sentence.tokenised, is_shown=True, events=[*map(Event, asked)])
    pipeline.mark(passages.values())
    for task, passage in passages.items():
        offered = passage.events
        if project.verb_source == Project.VerbSource.ANNOTATOR:
            offered = [event for event in offered if list(event.trigger) in (task.asked_triggers or ())]
        labels = [EventLabel.at(event.trigger, event.locations) for event in offered]
        preparation = Preparation(
            task=task,
            project=project,
            recipe=recipes[task.pk],
            triggers=[label.trigger for label in labels],
            places=passage.names or [],
            suggestion=[label.to_json() for label in labels if pipeline.linker],
        )
        yield preparation, min((event.link_confidence for event in passage.events), default=1.0)


@transaction.atomic
def _store(project: Project, confidences: Mapping[Preparation, float]) -> None:
    lock_project(project.pk)
    now = Project.objects.filter(pk=project.pk).values_list("verb_source", "verb_dictionary", "order").first()
    if now != (project.verb_source, project.verb_dictionary, project.order):
        return  # the lead changed these meanwhile
    fields = ["recipe", "triggers", "places", "suggestion"]
    Preparation.objects.bulk_create(confidences, update_conflicts=True, update_fields=fields, unique_fields=["task"])
    if project.order == Project.Order.UNCERTAIN:
        ranked = [
            Task(pk=item.pk, priority=value) for item, value in confidences.items() if not item.task.asked_triggers
        ]
        Task.objects.bulk_update(ranked, ["priority"])
        rewind(project.pk, min(confidences.values(), default=1))
