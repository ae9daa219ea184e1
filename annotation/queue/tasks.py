"""Keeping the queue in step with the sentences, answers and gold that a project holds."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from annotation.bulk import insert_rows
from annotation.models import Answer, Assignment, GoldItem, Member, Preparation, Project, Seat, Sentence, Task
from modeling.errors import SituateError
from modeling.spans import Span

# A ranked task's priority is the model's confidence, so this puts the unranked ones after it.
UNRANKED = 1


def lock_project(project_id: int) -> None:
    """Until the transaction ends, nobody else changes this project's queue, texts, events or model versions."""
    if connection.features.has_select_for_update:  # SQLite has one writer at a time anyway
        list(Project.objects.filter(pk=project_id).select_for_update(no_key=True).values("pk"))


def lot(sentence_id: Any) -> Any:
    """An even spread over 0 to 99, for an id or a database expression. Raising the overlap keeps those drawn before."""
    return sentence_id * 61_803 % 100_003 * 100 / 100_003  # steps of the golden ratio never bunch


def add_tasks(project: Project, sentence_ids: Sequence[int]) -> None:
    """Queue new sentences, in the transaction that stores them."""
    if not sentence_ids:
        return
    with transaction.atomic(savepoint=False):
        lock_project(project.pk)
        # A long import must follow settings that change while it runs.
        now = Project.objects.only("order", "answers_per_sentence", "overlap_percent").get(pk=project.pk)
        in_order, rows = now.order == Project.Order.IMPORTED, []
        for pk in sentence_ids:
            slots = now.answers_per_sentence if lot(pk) < now.overlap_percent else 1
            rows.append((pk, project.pk, pk if in_order else UNRANKED + random.random(), slots, slots))
        insert_rows(Task, ["sentence", "project", "priority", "slots", "free_slots"], rows)
        rewind(project.pk, min(row[2] for row in rows))


@transaction.atomic
def put_first(sentence: Sentence, trigger: Span) -> None:
    """Have one more annotator label this sentence before any other, with this verb on offer."""
    if sentence.gold_items.exists():
        raise SituateError("This sentence is gold, so its label is settled already.")
    lock_project(sentence.project_id)
    task = Task.objects.get(pk=sentence.pk)
    task.priority, task.slots = 0, max(task.slots, sentence.answers.filter(is_current=True).count() + 1)
    task.asked_triggers = with_triggers(task.asked_triggers or [], [trigger])
    task.save()
    Preparation.objects.filter(task=task).delete()
    recount([task.pk])
    rewind(task.project_id)


def with_triggers(candidates: Iterable[Sequence[int]], needed: Iterable[Sequence[int]]) -> list[Span]:
    """The needed verbs, and the candidates that overlap none of them."""
    triggers: list[Span] = []
    for trigger in (Span(*span) for span in (*needed, *candidates)):
        if not any(map(trigger.overlaps, triggers)):
            triggers.append(trigger)
    return sorted(triggers)


def rewind(project_id: int, priority: float = 0) -> None:
    """Make every member look again at the tasks from this priority on."""
    Seat.objects.filter(member__project=project_id, cursor__gt=priority).update(cursor=priority)


@transaction.atomic(savepoint=False)
def recount(sentence_ids: Sequence[int]) -> None:
    """Call after these sentences of one project gained or lost answers or gold by any way but the queue."""
    project_id = Task.objects.filter(pk__in=sentence_ids[:1]).values_list("project", flat=True).first()
    if project_id is None:
        return
    lock_project(project_id)
    # Leases are read before answers, so that one which turns into an answer meanwhile is not missed.
    assignments = list(Assignment.objects.filter(task__in=sentence_ids).only("task", "member", "kind", "state", "slot"))
    leases = [assignment for assignment in assignments if assignment.state in Assignment.OPEN]
    answers = Answer.objects.filter(sentence__in=sentence_ids, is_current=True)
    answered, practised = _members(answers), _members(answers.filter(kind=Answer.Kind.PRACTICE))
    gold = dict(GoldItem.objects.filter(sentence__in=sentence_ids).values_list("sentence", "use"))
    needless = {lease.pk for lease in leases if _is_needless(lease, answered[lease.task_id], gold.get(lease.task_id))}
    _end(needless)
    given = (row for row in assignments if row.state == Assignment.State.ANSWERED)
    if erased := [row.pk for row in given if row.member_id not in answered[row.task_id]]:
        Assignment.objects.filter(pk__in=erased).delete()
    holders = defaultdict(set)
    for lease in leases:
        if lease.slot is not None and lease.pk not in needless:
            holders[lease.task_id].add(lease.member_id)
    changed, opened = defaultdict(list), {}
    for pk, priority, slots, before in Task.objects.filter(pk__in=sentence_ids).values_list(
        "pk", "priority", "slots", "free_slots"
    ):
        takers = answered[pk] | holders[pk]
        free_slots = 0 if pk in gold else max(slots - len(takers - practised[pk]), 0)
        if free_slots != before:
            changed[free_slots].append(pk)
        if free_slots > before:
            opened[pk] = (priority, takers)
    for free_slots, pks in changed.items():
        Task.objects.filter(pk__in=pks).update(free_slots=free_slots)
    if opened:
        _rewind_for(project_id, opened)


@transaction.atomic(savepoint=False)
def end_leases(project_id: int, assignments: QuerySet[Assignment]) -> bool:
    """Open the slots of those that are still leased, and say whether any was."""
    lock_project(project_id)
    leases = dict(assignments.filter(state=Assignment.State.HELD, expires_at__isnull=False).values_list("pk", "task"))
    if leases:
        _end(leases)
        recount(list(leases.values()))
    return bool(leases)


def release_leases(member: Member) -> None:
    """Give the sentences that a member holds back to the others."""
    end_leases(member.project_id, member.assignments.all())


def _end(assignment_ids: Iterable[int]) -> None:
    if pks := list(assignment_ids):
        Assignment.objects.filter(pk__in=pks, state__in=Assignment.OPEN).update(**Assignment.ENDED)


def _members(answers: QuerySet[Answer]) -> dict[int, set[int]]:
    members = defaultdict(set)
    for sentence_id, member_id in answers.values_list("sentence", "member"):
        members[sentence_id].add(member_id)
    return members


def _is_needless(lease: Assignment, answered: set[int], gold_use: str | None) -> bool:
    match lease.kind:
        case Answer.Kind.TASK:
            return gold_use is not None or lease.member_id in answered
        case Answer.Kind.CHECK:
            return gold_use != GoldItem.Use.CHECK or lease.member_id in answered
        case Answer.Kind.PRACTICE:
            return gold_use != GoldItem.Use.PRACTICE
    return gold_use is not None


def _rewind_for(project_id: int, opened: Mapping[int, tuple[float, set[int]]]) -> None:
    # Whoever has done a task stays put, or someone far ahead would search the whole queue after each lapsed lease.
    for member_id, cursor in Seat.objects.filter(member__project=project_id).values_list("pk", "cursor"):
        first = min((priority for priority, takers in opened.values() if member_id not in takers), default=cursor)
        if first < cursor:
            Seat.objects.filter(pk=member_id).update(cursor=first)
