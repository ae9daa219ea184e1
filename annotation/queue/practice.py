"""The practice round: gold sentences with the right label shown after each, repeated until the pass mark is met."""

from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q

from annotation.comparisons import compare
from annotation.models import Answer, Assignment, GoldItem, Member, Seat, Task
from annotation.queue.offers import offer_unaided

ROUND = 10  # sentences


class Standing(NamedTuple):
    right: int  # verbs
    asked: int
    left: int  # sentences

    def passes(self, percent: int) -> bool:
        return self.asked > 0 and 100 * self.right >= percent * self.asked


def begin_round(member: Member, seat: Seat) -> bool:
    """Hand out a round if this member must practise, and say so. Reviewers and leads never must."""
    if seat.has_passed or member.reviews:
        return False
    if seat.practice_round and standing(member, seat.practice_round).passes(member.project.pass_percent):
        seat.has_passed = True
        seat.save(update_fields=["has_passed"])
        return False
    gold = GoldItem.objects.filter(project=member.project_id, use=GoldItem.Use.PRACTICE)
    if not gold.exists():
        return False
    # A practice answer would replace a real one.
    real = Answer.objects.filter(sentence=OuterRef("pk"), member=member, is_current=True)
    tasks = Task.objects.filter(~Exists(real.exclude(kind=Answer.Kind.PRACTICE)), pk__in=gold.values("sentence"))
    least_seen = tasks.alias(seen=Count("assignments", filter=Q(assignments__member=member))).order_by("seen", "pk")
    assignments = [
        Assignment(task_id=pk, member=member, kind=Answer.Kind.PRACTICE, practice_round=seat.practice_round + 1)
        for pk in least_seen.values_list("pk", flat=True)[:ROUND]
    ]
    if assignments:
        offer_unaided(assignments, GoldItem)
        Assignment.objects.bulk_create(assignments)
        seat.practice_round += 1
        seat.save(update_fields=["practice_round"])
    return bool(assignments)


def standing(member: Member, number: int) -> Standing:
    assignments = member.assignments.filter(kind=Answer.Kind.PRACTICE, practice_round=number)
    answered = assignments.filter(state=Assignment.State.ANSWERED).values("task")
    rows = list(compare(Answer.objects.filter(sentence__in=answered, member=member, is_current=True)))
    left = assignments.filter(state=Assignment.State.HELD).count()
    return Standing(sum(row.is_right for row in rows), len(rows), left)


def feedback(member: Member, assignment: Assignment) -> dict[str, Any] | None:
    """The right labels of a practice sentence that the member has answered, unless it is no longer for practice."""
    if not GoldItem.objects.filter(sentence=assignment.task_id, use=GoldItem.Use.PRACTICE).exists():
        return None
    rows = list(compare(Answer.objects.filter(sentence=assignment.task_id, member=member, is_current=True)))
    so_far, percent = standing(member, assignment.practice_round), member.project.pass_percent
    return so_far._asdict() | {
        "gold": [row.gold.to_json() for row in rows],
        "is_right": all(row.is_right for row in rows),
        "pass_percent": percent,
        "passed": None if so_far.left else so_far.passes(percent),
    }
