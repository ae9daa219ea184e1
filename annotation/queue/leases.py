"""Handing sentences out."""

import random
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotation.models import Answer, Assignment, GoldItem, Member, Preparation, Project, Resolution, Seat, Task
from annotation.queue import practice
from annotation.queue.offers import offer, offer_again, offer_unaided
from annotation.queue.tasks import end_leases, lock_queue

PAST_THE_END = 1e18


def hold(member: Member, wanted: int, *, refresh: bool = False) -> list[int]:
    """The ids of the assignments that the member holds, oldest first, after renewing them and topping them up.

    Topping up waits until half are used, so that most answers need no second transaction. `refresh` replaces any that
    were handed out unprepared.
    """
    if member.is_paused:
        return []
    held = list(_held(member).values_list("pk", "expires_at"))
    lease = timedelta(minutes=member.project.lease_minutes)
    now = timezone.now()
    if any(expires_at and expires_at < now + 0.9 * lease for _, expires_at in held):
        _held(member).filter(expires_at__isnull=False).update(expires_at=now + lease)
    elif len(held) > wanted // 2 and not refresh:
        return [pk for pk, _ in held]
    with transaction.atomic():
        lock_queue(member.project_id)
        if refresh:
            offer_again(member.project, list(_held(member).filter(places__isnull=True)))
        kinds = dict(_held(member).values_list("pk", "kind"))
        if len(kinds) > wanted // 2 or Answer.Kind.PRACTICE in kinds.values():
            return list(kinds)
        _top_up(member, wanted - len(kinds), now, now + lease)
        return list(_held(member).values_list("pk", flat=True))


def why_idle(member: Member) -> str:
    """For a member who holds nothing: "paused", "held" by others, "done", or "empty" for want of sentences."""
    if member.is_paused:
        return "paused"
    leased = _leased(member.project_id).filter(slot__isnull=False).values("task")
    if _new_to(member, Task.objects.filter(pk__in=leased)).exists():
        return "held"
    return "done" if member.project.tasks.exists() else "empty"


def open_tasks(project_id: int, cursor: float = 0) -> QuerySet[Task]:
    return Task.objects.filter(project=project_id, free_slots__gt=0, priority__gte=cursor).order_by("priority")


def _held(member: Member) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member=member.pk, state=Assignment.State.HELD).order_by("pk")


def _leased(project_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__project=project_id, state=Assignment.State.HELD)


def _new_to(member: Member, tasks: QuerySet[Task]) -> QuerySet[Task]:
    answered = Answer.objects.filter(sentence=OuterRef("pk"), member=member.pk, is_current=True)
    given = Assignment.objects.filter(task=OuterRef("pk"), member=member.pk).exclude(state=Assignment.State.ENDED)
    return tasks.filter(~Exists(answered), ~Exists(given))


def _top_up(member: Member, room: int, now: datetime, expires_at: datetime) -> None:
    seat, _ = Seat.objects.get_or_create(member_id=member.pk)
    if not room or practice.begin_round(member, seat):
        return
    waiting = Assignment.objects.filter(member=member.pk, state=Assignment.State.WAITING)
    if relabelling := list(waiting.order_by("pk")[:room]):
        offer_unaided(relabelling, Resolution)
        for assignment in relabelling:
            assignment.state = Assignment.State.HELD
        Assignment.objects.bulk_update(relabelling, ["state", "verbs", "places"])
        return
    if end_leases(member.project_id, _leased(member.project_id).filter(expires_at__lt=now)):
        seat.refresh_from_db()
    found = list(_new_to(member, open_tasks(member.project_id, seat.cursor)).select_related("preparation")[: 2 * room])
    # Near the end of the queue, leave half for the others.
    assignments = _with_checks(member, found[: (len(found) + 1) // 2], expires_at)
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
    checks = _unseen_checks(member, project, len(drawn)) if drawn else []
    assignments = []
    for task in tasks:
        preparation, kind = _preparation(task), Answer.Kind.TASK
        if task.pk in drawn and checks and (not preparation or _preparation(checks[0])):
            task, kind = checks.pop(0), Answer.Kind.CHECK
            preparation = preparation and _preparation(task)
        assignment = Assignment(task_id=task.pk, member_id=member.pk, kind=kind, expires_at=expires_at)
        assignments.append(offer(project, assignment, preparation))
    return assignments


def _unseen_checks(member: Member, project: Project, count: int) -> list[Task]:
    gold = GoldItem.objects.filter(project=project, use=GoldItem.Use.CHECK).values("sentence")
    return list(_new_to(member, Task.objects.filter(pk__in=gold)).select_related("preparation").order_by("?")[:count])


def _preparation(task: Task) -> Preparation | None:
    return getattr(task, "preparation", None)


def _take_slots(tasks: list[Task], assignments: dict[int, Assignment]) -> None:
    used: set[tuple[int, Any]] = set()
    if shared := [task.pk for task in tasks if task.slots > 1]:
        used = set(Assignment.objects.filter(task__in=shared).values_list("task", "slot"))
    for task in tasks:
        assignments[task.pk].slot = next(slot for slot in range(task.slots) if (task.pk, slot) not in used)
    if tasks:
        Task.objects.filter(pk__in=assignments).update(free_slots=F("free_slots") - 1)
