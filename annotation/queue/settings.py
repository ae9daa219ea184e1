"""Changing a project's settings, and with them the queue that it already has."""

from collections.abc import Iterator, Mapping
from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models import Case, F, QuerySet, Value, When
from django.db.models.functions import Random
from django.db.models.lookups import LessThan

from annotation.bulk import BATCH
from annotation.models import Answer, Assignment, GoldItem, Preparation, Project, Task
from annotation.queue.tasks import UNRANKED, end_leases, lock_project, lot, recount, rewind

STRETCH = 10_000  # tasks changed in one transaction, so that labelling goes on meanwhile
_OVERLAP = {"answers_per_sentence", "overlap_percent"}
_PREPARED = {"verb_source", "verb_dictionary", "order"}
_OFFERED = {"suggestions", "withheld_percent", "check_percent"}


def change_settings(project: Project, values: Mapping[str, Any]) -> None:
    changed = {name for name, value in values.items() if getattr(project, name) != value}
    for name in changed:
        setattr(project, name, values[name])
    # The queue comes first, so that if this is interrupted the lead sees the old settings and saves again.
    if changed & {"order", *_OVERLAP}:
        for first, last in _stretches(project):
            with transaction.atomic():
                lock_project(project.pk)
                tasks = project.tasks.filter(pk__gte=first, pk__lte=last, asked_triggers__isnull=True)
                if "order" in changed:
                    tasks.update(priority=F("pk") if project.order == Project.Order.IMPORTED else UNRANKED + Random())
                if changed & _OVERLAP:
                    _resize(project, tasks, first, last)
                rewind(project.pk)
    with transaction.atomic():
        project.save(update_fields=changed)
        if changed & _PREPARED:
            Preparation.objects.filter(project=project).delete()
        if changed & {*_OVERLAP, *_PREPARED, *_OFFERED}:
            end_leases(project.pk, Assignment.objects.filter(member__project=project))


def _stretches(project: Project) -> Iterator[tuple[int, int]]:
    pks, last = project.tasks.order_by("pk").values_list("pk", flat=True), 0
    while stretch := list(pks.filter(pk__gt=last)[:STRETCH]):
        last = stretch[-1]
        yield stretch[0], last


def _resize(project: Project, tasks: QuerySet[Task], first: int, last: int) -> None:
    drawn: Any = LessThan(lot(F("pk")), project.overlap_percent)
    slots = Case(When(drawn, then=Value(project.answers_per_sentence)), default=Value(1))
    tasks.update(slots=slots, free_slots=slots)
    touched = {
        *Answer.objects.filter(sentence__gte=first, sentence__lte=last).values_list("sentence", "project"),
        *GoldItem.objects.filter(sentence__gte=first, sentence__lte=last).values_list("sentence", "project"),
        *Assignment.objects.filter(task__gte=first, task__lte=last, slot__isnull=False).values_list(
            "task", "member__project"
        ),
    }
    for batch in batched((pk for pk, project_id in touched if project_id == project.pk), BATCH):
        recount(batch)
