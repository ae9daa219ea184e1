"""Sentences that a member is asked to label afresh, without seeing any earlier label or suggestion."""

from collections.abc import Iterable
from itertools import batched

from django.db import transaction
from django.db.models import QuerySet

from annotation.bulk import BATCH
from annotation.models import Answer, Assignment, Member
from annotation.queue.tasks import release_leases


@transaction.atomic
def request_relabelling(member: Member, sentence_ids: Iterable[int]) -> int:
    """Put these sentences, but for any that are gold or already asked for, at the front of the member's queue."""
    release_leases(member)
    asked = set(pending_relabelling(member).values_list("task", flat=True))
    count = 0
    for batch in batched((pk for pk in dict.fromkeys(sentence_ids) if pk not in asked), BATCH):
        allowed = set(member.project.tasks.filter(pk__in=batch, sentence__gold_items=None).values_list("pk", flat=True))
        count += len(allowed)
        Assignment.objects.bulk_create(
            Assignment(task_id=pk, member=member, kind=Answer.Kind.RELABEL, state=Assignment.State.WAITING)
            for pk in batch
            if pk in allowed
        )
    return count


def pending_relabelling(member: Member) -> QuerySet[Assignment]:
    return member.assignments.filter(state__in=Assignment.OPEN, kind=Answer.Kind.RELABEL)
