"""A project's event types, and the preview of one that is being written."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotation.models import Project
from modeling.errors import SituateError
from modeling.events import types
from modeling.events.records import Story
from modeling.progress import Progress
from webapp.events.models import Codebook, EventType
from webapp.events.stories import all_stories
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
    from modeling.events.extraction import Extractor

    extractor = Extractor(linker_for(job.project), None, [types.EventType.from_json(definition)])
    searched = 0

    def candidates() -> Iterator[Story]:
        nonlocal searched
        characters = 0
        for story in [Story(None, text)] if text else all_stories(job.project):
            if (characters := characters + len(story.text)) > PREVIEW_CHARACTERS:
                return
            searched += 1
            for start, end in extractor.worth_parsing(story):
                yield Story(None, story.text[start:end], is_one_sentence=True)

    results = list(extractor.extract(islice(candidates(), PREVIEW_SENTENCES)))
    matches = [
        {"sentence": e.sentence, "verb": e.verb, "places": [m.span for m in e.mentions], "status": e.status}
        for result in results
        for e in result.events
    ]
    near_misses = [result.story.text for result in results if not result.events]
    return {"stories": searched, "sentences": len(results), "matches": matches, "near_misses": near_misses}
