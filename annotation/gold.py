"""The labels that people and models are scored against."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from annotation.events import EventLabel, Verdict
from annotation.models import GoldItem, Project
from annotation.queue.tasks import recount
from modeling.errors import SituateError


@transaction.atomic
def set_gold(
    project: Project,
    labels: Mapping[int, Iterable[EventLabel]],
    use: str,
    made_from: Mapping[int, Iterable[int]] = {},
) -> None:
    """Replace the gold of these sentences, by id. A sentence with no labels stops being gold.

    `made_from` gives, by sentence, the ids of the members whose answers its gold rests on.
    """
    items = [
        GoldItem(
            project=project,
            sentence_id=sentence_id,
            use=use,
            made_from=sorted(set(made_from.get(sentence_id, ()))),
            **GoldItem.fields_of(label),
        )
        for sentence_id, sentence_labels in labels.items()
        for label in sentence_labels
    ]
    if any(item.verdict == Verdict.UNSURE for item in items):
        raise SituateError("An unsure label cannot be gold. Settle that verb first.")
    project.gold_items.filter(sentence__in=list(labels)).delete()
    GoldItem.objects.bulk_create(items)
    recount(list(labels))
