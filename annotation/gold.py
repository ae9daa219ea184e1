"""The labels that people and models are scored against."""

import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched

from django.db import transaction
from django.db.models import Count

from annotation.bulk import BATCH
from annotation.events import EventLabel, Verdict, without_overlaps
from annotation.models import GoldItem, Project, Resolution, Sentence
from annotation.queue.tasks import recount
from modeling.errors import SituateError

PRACTICE_SENTENCES = 10
CHECK_SHARE = 0.25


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


@transaction.atomic
def make_gold(sentence: Sentence, use: str, answer: int | None = None) -> None:
    """From the answer with this id, or else from the labels that count, which rest on all who labelled it."""
    if answer is not None:
        if not (chosen := sentence.answers.filter(pk=answer).first()):
            raise SituateError("This sentence has no such answer.")
        labels, makers = list(chosen.labels), [chosen.member_id]
    else:
        settled = sentence.resolutions.filter(state__in=Resolution.SETTLED)
        labels = list(without_overlaps(resolution.label for resolution in settled))
        makers = [row.member_id for row in (*sentence.answers.all(), *sentence.decisions.all())]
    sure = [label for label in labels if label.verdict != Verdict.UNSURE]
    if not sure:
        raise SituateError("There is no sure, settled label here to make gold from. Settle the sentence first.")
    set_gold(sentence.project, {sentence.pk: sure}, use, {sentence.pk: makers})


def remove_gold(sentence: Sentence) -> None:
    set_gold(sentence.project, {sentence.pk: []}, GoldItem.Use.TEST)


@transaction.atomic
def change_use(sentence_ids: Sequence[int], use: str) -> None:
    GoldItem.objects.filter(sentence__in=sentence_ids).update(use=use)
    recount(sentence_ids)


def counts_by_use(project: Project) -> list[dict[str, object]]:
    rows = project.gold_items.values_list("use").annotate(Count("sentence", distinct=True), Count("pk"))
    counts = {use: {"sentences": sentences, "verbs": triggers} for use, sentences, triggers in rows}
    return [{"use": use, **counts.get(use, {"sentences": 0, "verbs": 0})} for use in GoldItem.Use]


def move_gold(project: Project, sentences: int, from_use: str, to_use: str) -> None:
    """Give this many sentences of one use, picked at random, another."""
    sentence_ids = _sentences_of(project, from_use)
    if from_use == to_use:
        raise SituateError("Choose two different uses.")
    if sentences > len(sentence_ids):
        raise SituateError(f"“{GoldItem.Use(from_use).label}” has {len(sentence_ids):,} sentences, not {sentences:,}.")
    for batch in batched(random.sample(sentence_ids, sentences), BATCH):
        change_use(batch, to_use)


def proposed_shares(project: Project) -> dict[str, int]:
    """How many test sentences to move to each use that has none. Most stay, so that models can still be compared."""
    tests = len(_sentences_of(project, GoldItem.Use.TEST))
    shares = {
        GoldItem.Use.PRACTICE.value: min(PRACTICE_SENTENCES, tests // 10),
        GoldItem.Use.CHECK.value: int(tests * CHECK_SHARE),
    }
    return {use: count for use, count in shares.items() if count and not project.gold_items.filter(use=use).exists()}


def share_out(project: Project) -> None:
    for use, count in proposed_shares(project).items():
        move_gold(project, count, GoldItem.Use.TEST, use)


def _sentences_of(project: Project, use: str) -> list[int]:
    return list(project.gold_items.filter(use=use).values_list("sentence", flat=True).distinct())
