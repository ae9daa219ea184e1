"""Handing sentences out."""

import random
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotation.models import Answer, Assignment, GoldItem, Member, Preparation, Resolution, Seat, Task
from annotation.queue import practice
from annotation.queue.offers import offer, offer_again, offer_unaided
from annotation.queue.tasks import end_leases, lock_project

MOST_HELD = 10
PAST_THE_END = 1e18


def hold(member: Member, wanted: int, *, refresh: bool = False) -> list[int]:
    """The ids of the assignments that the member holds, oldest first, after renewing them and topping them up.

    Topping up waits until two thirds are used, so that most answers need no second transaction. `refresh` replaces any
    that were handed out unprepared.
    """
    if member.is_paused:
        return []
    held = _held(member.pk)
    expiries = dict(held.values_list("id", "expires_at"))
    lease = timedelta(minutes=member.project.lease_minutes)
    expires_at = timezone.now() + lease
    if any(until and until < expires_at - lease / 10 for until in expiries.values()):
        held.filter(expires_at__isnull=False).update(expires_at=expires_at)
    elif len(expiries) > wanted // 3 and not refresh:
        return sorted(expiries)
    with transaction.atomic():
        lock_project(member.project_id)
        if refresh:
            offer_again(member.project, list(held.filter(places__isnull=True).order_by("pk")))
        kinds = dict(held.values_list("id", "kind"))
        if wanted and len(kinds) <= wanted // 3 and Answer.Kind.PRACTICE not in kinds.values():
            _top_up(member, wanted - len(kinds), expires_at)
            return sorted(held.values_list("id", flat=True))
        return sorted(kinds)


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
    end_leases(member.project_id, _leased(member.project_id).filter(expires_at__lt=Now()))
    seat, _ = Seat.objects.get_or_create(member_id=member.pk)
    if practice.begin_round(member, seat):
        return
    waiting = Assignment.objects.filter(member=member.pk, state=Assignment.State.WAITING).order_by("pk")
    if relabelling := list(waiting[:room]):
        offer_unaided(relabelling, Resolution)
        for assignment in relabelling:
            assignment.state = Assignment.State.HELD
        Assignment.objects.bulk_update(relabelling, ["state", "triggers", "places"])
        return
    found = list(_new_to(member.pk, open_tasks(member.project_id, seat.cursor))[: 2 * MOST_HELD])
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
    prepared = Preparation.objects.in_bulk([task.pk for task in tasks] + checks[: len(drawn)])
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
    used = set(Assignment.objects.filter(task__in=shared).values_list("task", "slot")) if shared else set()
    for task in tasks:
        assignments[task.pk].slot = next(slot for slot in range(task.slots) if (task.pk, slot) not in used)
    if tasks:
        Task.objects.filter(pk__in=assignments).update(free_slots=F("free_slots") - 1)


def _held(member_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member=member_id, state=Assignment.State.HELD)


def _leased(project_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__project=project_id, state=Assignment.State.HELD)


def _new_to(member_id: int, tasks: QuerySet[Task]) -> QuerySet[Task]:
    answered = Answer.objects.filter(sentence=OuterRef("pk"), member=member_id, is_current=True)
    given = Assignment.objects.filter(task=OuterRef("pk"), member=member_id).exclude(state=Assignment.State.ENDED)
    return tasks.filter(~Exists(answered), ~Exists(given))


def _unseen_checks(project_id: int, member_id: int) -> list[int]:
    gold = GoldItem.objects.filter(project=project_id, use=GoldItem.Use.CHECK).values("sentence")
    if not gold.exists():  # which is far quicker to ask
        return []
    unseen = _new_to(member_id, Task.objects.filter(pk__in=gold))
    return list(unseen.order_by("?").values_list("pk", flat=True)[:MOST_HELD])
