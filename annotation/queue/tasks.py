"""Keeping the queue in step with the sentences, answers and gold that a project holds."""

import random
from collections import Counter
from collections.abc import Sequence

from annotation.bulk import insert_rows
from annotation.models import Answer, Assignment, GoldItem, Member, Project, Task


def add_tasks(project: Project, sentence_ids: Sequence[int]) -> None:
    """Queue new sentences, in the transaction that stores them."""
    rows = []
    for sentence_id in sentence_ids:
        slots = project.answers_per_sentence if 100 * random.random() < project.overlap_percent else 1
        priority = sentence_id if project.order == Project.Order.IMPORTED else random.random()
        rows.append((sentence_id, project.pk, priority, slots, slots))
    insert_rows(Task, ["sentence", "project", "priority", "slots", "free_slots"], rows)


def recount(sentence_ids: Sequence[int]) -> None:
    """Call after these sentences gained or lost answers or gold by any way but the queue."""
    answers = Counter(
        Answer.objects.filter(sentence__in=sentence_ids, is_current=True).values_list("sentence", flat=True)
    )
    gold = set(GoldItem.objects.filter(sentence__in=sentence_ids).values_list("sentence", flat=True))
    by_free_slots: dict[int, list[int]] = {}
    for pk, slots in Task.objects.filter(pk__in=sentence_ids).values_list("pk", "slots"):
        by_free_slots.setdefault(0 if pk in gold else max(slots - answers[pk], 0), []).append(pk)
    for free_slots, pks in by_free_slots.items():
        Task.objects.filter(pk__in=pks).update(free_slots=free_slots)


def release_leases(member: Member) -> None:
    """Give the sentences that a member holds back to the others."""
    leases = Assignment.objects.filter(member=member, expires_at__isnull=False)
    sentence_ids = list(leases.values_list("task", flat=True))
    leases.delete()
    recount(sentence_ids)
