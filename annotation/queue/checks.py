"""A member's score on recent hidden checks, and pausing them."""

from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from annotation.comparisons import GoldComparison, compare
from annotation.models import Answer, Member
from annotation.queue.tasks import release_leases

WINDOW = 20  # verbs
FEWEST = 10
CHECKS_READ = 200  # enough to fill the window even if nine in ten came with the right suggestion


class Rolling(NamedTuple):
    """The latest hidden-check verbs whose suggestion was withheld or wrong, since the member was last resumed."""

    comparisons: list[GoldComparison]

    @property
    def right(self) -> int:
        return sum(row.is_right for row in self.comparisons)

    @property
    def n(self) -> int:
        return len(self.comparisons)

    def is_below(self, percent: int) -> bool:
        return self.n >= FEWEST and 100 * self.right < percent * self.n


def rolling_score(member: Member) -> Rolling:
    checks = Answer.objects.filter(member=member, kind=Answer.Kind.CHECK, is_current=True)
    if member.resumed_at:
        checks = checks.filter(created_at__gt=member.resumed_at)
    latest = compare(checks.order_by("-created_at")[:CHECKS_READ])
    return Rolling([row for row in latest if row.is_telling][:WINDOW])


def after_check(member: Member) -> None:
    """Call once a hidden check is stored. Pauses the member if the project asks for that and their score is low."""
    project = member.project
    if project.pause_on_warning and not member.is_paused and rolling_score(member).is_below(project.warning_percent):
        set_paused(member, True)


@transaction.atomic
def set_paused(member: Member, is_paused: bool) -> None:
    if member.is_paused and not is_paused:
        member.resumed_at = timezone.now()
    member.is_paused = is_paused
    member.save(update_fields=["is_paused", "resumed_at"])
    if is_paused:
        release_leases(member)
