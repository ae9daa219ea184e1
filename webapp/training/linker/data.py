"""A project's labels as the linker's examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from annotation.bulk import pages
from annotation.events import Verdict
from annotation.models import GoldItem, Project, Resolution
from annotation.models.texts import unpack_offsets
from modeling.linking.examples import Example
from modeling.linking.splits import Split, split
from modeling.spans import Span, Tokenised
from webapp.storage import project_folder

EVENTS = (Verdict.LOCATED.value, Verdict.NO_LOCATION.value)
MIN_TO_SCORE = 10
_FIELDS = (
    *("pk", "verb_start", "verb_end", "locations"),
    *(f"sentence__{name}" for name in ("text", "offsets", "source", "story", "document__digest")),
)


def settled(project: Project) -> QuerySet[Resolution]:
    return project.resolutions.filter(state__in=Resolution.SETTLED, verdict__in=EVENTS)


def learnable(project: Project) -> QuerySet[Resolution]:
    """Cheap to count, and so it still holds the near-duplicates of gold, which `training_split` leaves out."""
    return settled(project).exclude(sentence__in=project.gold_items.values("sentence"))


def gold_for_testing(project: Project) -> QuerySet[GoldItem]:
    return project.gold_items.filter(use=GoldItem.Use.TEST, verdict__in=EVENTS)


def settled_examples(project: Project) -> list[Example]:
    return sorted(_examples(settled(project), "member__name"), key=_order)


def gold_examples(project: Project) -> list[Example]:
    return sorted(_examples(gold_for_testing(project)), key=_order)


def training_split(project: Project) -> Split:
    # Labels first: a sentence that turns gold between the two queries is then left out.
    examples = settled_examples(project)
    return split(examples, project.gold_items.values_list("sentence__text", flat=True))


def gold_is_model_labelled(project: Project) -> bool:
    """Whether a model labels in this project, and some test gold has no person's answer or decision behind it."""
    unvouched = gold_for_testing(project).exclude(sentence__answers__member__is_model=False)
    return project.members.filter(is_model=True).exists() and unvouched.filter(sentence__decisions=None).exists()


def parse_cache(project: Project) -> Path:
    """Words can be read back from parses, so they are kept where erasing the project erases them."""
    return project_folder(project.pk, "parses")


def _examples(labels: QuerySet[Any], *annotator: str) -> Iterator[Example]:
    for page in pages(labels.values_list(*_FIELDS, *annotator)):
        for _, start, end, locations, text, offsets, source, story, document, *name in page:
            sentence, places = Tokenised(text, unpack_offsets(offsets)), tuple(Span(*span) for span in locations)
            origin = story or bytes(document or b"").hex()
            yield Example(sentence, Span(start, end), places, "".join(name), source, origin)


def _order(example: Example) -> tuple[str, Span]:
    # The same labels give the same snapshot, in whatever order they were stored.
    return example.sentence.text, example.verb
