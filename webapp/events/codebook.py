"""A project's event types, and the preview of one that is being written."""

from contextlib import suppress
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotation.models import Project
from modeling.errors import SituateError
from modeling.events import types
from modeling.events.records import Passage
from modeling.files import Document
from modeling.progress import Progress
from webapp.events.documents import all_documents
from webapp.events.models import Codebook, EventType
from webapp.jobs import control
from webapp.jobs.models import Job
from webapp.training.live import linker_for

# A preview should keep up with typing.
PREVIEW_SENTENCES = 60
PREVIEW_CHARACTERS = 10_000_000


def types_of(project: Project) -> QuerySet[EventType]:
    if not Codebook.objects.filter(project=project).exists():
        with suppress(IntegrityError), transaction.atomic():  # another request may get there first
            codebook = Codebook.objects.create(project=project)
            EventType.objects.bulk_create(EventType(codebook=codebook, **t.to_json()) for t in types.starter_types())
    return EventType.objects.filter(codebook=project.pk)


def definitions(project: Project | None, names: list[str]) -> list[types.EventType]:
    """The types of these names: the project's, or without a project the starter types."""
    if not names:
        return []
    return types.chosen([each.definition for each in types_of(project)] if project else types.starter_types(), names)


def save_type(project: Project, definition: dict[str, Any], existing: EventType | None = None) -> EventType:
    checked = types.EventType.from_json(definition).to_json()
    others = types_of(project).exclude(pk=existing.pk if existing else 0).values_list("name", flat=True)
    if types.plain_name(checked["name"]) in {types.ALL, *map(types.plain_name, others)}:
        raise SituateError(f"The name “{checked['name']}” is taken. Choose another.")
    saved = EventType(pk=existing.pk if existing else None, codebook_id=project.pk, **checked)
    saved.save()
    return saved


def preview(project: Project, rules: list[dict[str, Any]], text: str = "") -> dict[str, Any]:
    definition = types.EventType.from_json({"name": "preview", "rules": rules}).to_json()
    return control.ask(project, "preview_type", definition=definition, text=text)


def find_matches(job: Job, progress: Progress, definition: dict[str, Any], text: str) -> dict[str, Any]:
    from modeling.events.pipeline import Pipeline, passage_at
    from modeling.events.rule_reader import RuleReader

    pipeline = Pipeline(RuleReader([types.EventType.from_json(definition)]), linker_for(job.project))
    passages: list[Passage] = []
    searched = characters = 0
    for document in [Document("", text)] if text else all_documents(job.project):
        if len(passages) >= PREVIEW_SENTENCES or (characters := characters + len(document.text)) > PREVIEW_CHARACTERS:
            break
        searched += 1
        spans = pipeline.screen(document)[: PREVIEW_SENTENCES - len(passages)]
        passages += (passage_at(document, span) for span in spans)
    pipeline.mark(passages)
    matches = [
        {"sentence": passage.sentence.text, "verb": event.trigger, "places": event.locations, "status": event.status}
        for passage in passages
        for event in passage.in_characters()
    ]
    near_misses = [passage.sentence.text for passage in passages if not passage.events]
    return {"stories": searched, "sentences": len(passages), "matches": matches, "near_misses": near_misses}
