"""Handing sentences out."""

import random
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotation.models import Answer, Assignment, GoldItem, Member, Preparation, Resolution, Seat, Task
from annotation.precompiled import precompiled
from annotation.queue import practice
from annotation.queue.offers import offer, offer_again, offer_unaided
from annotation.queue.tasks import end_leases, lock_queue

MOST_HELD = 10
PAST_THE_END = 1e18


def hold(member: Member, wanted: int, *, refresh: bool = False) -> list[int]:
    """The ids of the assignments that the member holds, oldest first, after renewing them and topping them up.

    Topping up waits until two thirds are used, so that most answers need no second transaction. `refresh` replaces any
    that were handed out unprepared.
    """
    if member.is_paused:
        return []
    held = _holdings(member.pk)
    lease = timedelta(minutes=member.project.lease_minutes)
    expires_at = timezone.now() + lease
    if any(until and until < expires_at - lease / 10 for _, _, until in held):
        _held(member.pk).filter(expires_at__isnull=False).update(expires_at=expires_at)
    elif len(held) > wanted // 3 and not refresh:
        return [pk for pk, _, _ in held]
    with transaction.atomic():
        lock_queue(member.project_id)
        if refresh:
            offer_again(member.project, list(_held(member.pk).filter(places__isnull=True)))
        kinds = {pk: kind for pk, kind, _ in _holdings(member.pk)}
        if not wanted or len(kinds) > wanted // 3 or Answer.Kind.PRACTICE in kinds.values():
            return list(kinds)
        _top_up(member, wanted - len(kinds), expires_at)
        return [pk for pk, _, _ in _holdings(member.pk)]


def why_idle(member: Member) -> str:
    """For a member who holds nothing: "paused", "held" by others, "done", or "empty" for want of sentences."""
    if member.is_paused:
        return "paused"
    leased = _leased(member.project_id).filter(slot__isnull=False).values("task")
    if _new_to(member.pk, Task.objects.filter(pk__in=leased)).exists():
        return "held"
    return "done" if member.project.tasks.exists() else "empty"


def open_tasks(project_id: int, cursor: float = 0) -> QuerySet[Task]:
    return Task.objects.filter(project=project_id, free_slots__gt=0, priority__gte=cursor).order_by("priority")


def _top_up(member: Member, room: int, expires_at: datetime) -> None:
    if _lapsed(member.project_id):
        end_leases(member.project_id, _leased(member.project_id).filter(expires_at__lt=Now()))
    (seat,) = _seat(member.pk) or [Seat.objects.create(member_id=member.pk)]
    if practice.begin_round(member, seat):
        return
    if relabelling := _waiting(member.pk)[:room]:
        offer_unaided(relabelling, Resolution)
        for assignment in relabelling:
            assignment.state = Assignment.State.HELD
        Assignment.objects.bulk_update(relabelling, ["state", "verbs", "places"])
        return
    found = _next_tasks(member.project_id, member.pk, float(seat.cursor))
    # Near the end of the queue, leave half for the others.
    assignments = _with_checks(member, found[: min(room, (len(found) + 1) // 2)], expires_at)
    taken = {assignment.task_id: assignment for assignment in assignments if assignment.kind == Answer.Kind.TASK}
    _take_slots([task for task in found if task.pk in taken], taken)
    Assignment.objects.bulk_create(assignments)
    cursor = next((task.priority for task in found if task.pk not in taken), PAST_THE_END)
    if cursor != seat.cursor:
        Seat.objects.filter(pk=seat.pk).update(cursor=cursor)


def _with_checks(member: Member, tasks: list[Task], expires_at: datetime) -> list[Assignment]:
    """A check takes a task's turn, and is only as prepared as that task. The task stays in the queue."""
    project = member.project
    drawn = {task.pk for task in tasks if 100 * random.random() < project.check_percent}
    checks = _unseen_checks(project.pk, member.pk) if drawn else []
    prepared = {row.pk: row for row in _preparations([task.pk for task in tasks] + checks[: len(drawn)])}
    assignments = []
    for task in tasks:
        pk, kind = task.pk, Answer.Kind.TASK
        if pk in drawn and checks and (pk not in prepared or checks[0] in prepared):
            pk, kind = checks.pop(0), Answer.Kind.CHECK
        assignment = Assignment(task_id=pk, member_id=member.pk, kind=kind, expires_at=expires_at)
        assignments.append(offer(project, assignment, prepared[pk] if task.pk in prepared else None))
    return assignments


def _take_slots(tasks: list[Task], assignments: dict[int, Assignment]) -> None:
    shared = [task.pk for task in tasks if task.slots > 1]
    used = set(_slots(shared)) if shared else set()
    for task in tasks:
        assignments[task.pk].slot = next(slot for slot in range(task.slots) if (task.pk, slot) not in used)
    if tasks:
        Task.objects.filter(pk__in=assignments).update(free_slots=F("free_slots") - 1)


def _held(member_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member=member_id, state=Assignment.State.HELD).order_by("pk")


def _leased(project_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__project=project_id, state=Assignment.State.HELD)


def _new_to(member_id: int, tasks: QuerySet[Task]) -> QuerySet[Task]:
    answered = Answer.objects.filter(sentence=OuterRef("pk"), member=member_id, is_current=True)
    given = Assignment.objects.filter(task=OuterRef("pk"), member=member_id).exclude(state=Assignment.State.ENDED)
    return tasks.filter(~Exists(answered), ~Exists(given))


@precompiled
def _holdings(member_id: int) -> QuerySet[Assignment, tuple[int, str, datetime | None]]:
    return _held(member_id).values_list("pk", "kind", "expires_at")


@precompiled
def _lapsed(project_id: int) -> QuerySet[Assignment]:
    return _leased(project_id).filter(expires_at__lt=Now())[:1]


@precompiled
def _seat(member_id: int) -> QuerySet[Seat]:
    return Seat.objects.filter(member=member_id)


@precompiled
def _waiting(member_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member=member_id, state=Assignment.State.WAITING).order_by("pk")[:MOST_HELD]


@precompiled
def _next_tasks(project_id: int, member_id: int, cursor: float) -> QuerySet[Task]:
    return _new_to(member_id, open_tasks(project_id, cursor))[: 2 * MOST_HELD]


@precompiled
def _unseen_checks(project_id: int, member_id: int) -> QuerySet[Task, int]:
    gold = GoldItem.objects.filter(project=project_id, use=GoldItem.Use.CHECK).values("sentence")
    return _new_to(member_id, Task.objects.filter(pk__in=gold)).order_by("?").values_list("pk", flat=True)[:MOST_HELD]


@precompiled
def _preparations(sentence_ids: list[int]) -> QuerySet[Preparation]:
    return Preparation.objects.filter(pk__in=sentence_ids)


@precompiled
def _slots(sentence_ids: list[int]) -> QuerySet[Assignment, Any]:
    return Assignment.objects.filter(task__in=sentence_ids).values_list("task", "slot")
