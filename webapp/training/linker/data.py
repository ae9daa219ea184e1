"""A project's labels as the linker's examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from annotation.bulk import pages
from annotation.events import Verdict
from annotation.models import Answer, GoldItem, Project, Resolution
from annotation.models.texts import unpack_offsets
from modeling.linking.examples import Example
from modeling.linking.settings import MIN_EXAMPLES
from modeling.linking.splits import Split, split
from modeling.spans import Span, Tokenised
from webapp.storage import project_folder

EVENTS = (Verdict.LOCATED.value, Verdict.NO_LOCATION.value)
MIN_TO_SCORE = 10
_FIELDS = (
    *("pk", "trigger_start", "trigger_end", "locations"),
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


def obstacle_to_training(project: Project) -> str:
    """A quick check. Training itself checks again, once it knows the split."""
    if (count := learnable(project)[:MIN_EXAMPLES].count()) >= MIN_EXAMPLES:
        return ""
    return (
        f"Training needs at least {MIN_EXAMPLES} labelled verbs, and there are {count} once gold sentences, "
        "unsure labels and open disputes are set aside. Label some more first."
    )


def obstacle_to_testing(project: Project) -> str:
    if (count := gold_for_testing(project)[:MIN_TO_SCORE].count()) >= MIN_TO_SCORE:
        return ""
    lack = f"The test set has only {count} of the {MIN_TO_SCORE} verbs that a score needs" if count else ""
    return (
        f"{lack or 'There is no test set'}, so models cannot be scored. "
        "Make some sentences gold with the use “Model test”; a few hundred give a firm score."
    )


def gold_is_model_labelled(project: Project) -> bool:
    """Whether a model labels in this project, and some test gold rests on no person's labels."""
    models = set(project.members.filter(is_model=True).values_list("pk", flat=True))
    if not models:
        return False
    # Imported gold names no author, so it counts as a person's only where a person's answer was imported too.
    by_people = project.answers.filter(kind=Answer.Kind.IMPORT, member__is_model=False).values("sentence")
    unvouched = gold_for_testing(project).exclude(sentence__in=by_people)
    return any(set(makers) <= models for makers in unvouched.values_list("made_from", flat=True))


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
    return example.sentence.text, example.trigger
