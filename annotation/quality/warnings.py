"""What a lead should hear without looking for it: a falling score on hidden checks, or a badly labelled source."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.urls import reverse

from annotation.comparisons import AgainstGold, against_gold
from annotation.models import Answer, GoldItem, Member, Project
from annotation.quality.links import behind_gold
from annotation.quality.sources import WeakSource, weak_sources
from annotation.queue.checks import rolling_score


class Notice(NamedTuple):
    message: str
    url: str


def warnings_of(project: Project, scored: AgainstGold | None = None) -> list[Notice]:
    scored = scored or against_gold(project)
    sources = [
        _about_source(project, scored.members[weak.member_id], weak) for weak in weak_sources(scored.comparisons)
    ]
    return [*_about_checks(project), *_about_supply(project), *sources]


def _about_checks(project: Project) -> Iterator[Notice]:
    for member in project.members.filter(is_removed=False):
        rolling = rolling_score(member)
        if rolling.is_below(project.warning_percent):
            message = (
                f"{member} got {rolling.right} of the last {rolling.n} hidden checks right where the suggestion was "
                f"withheld or wrong, below the project’s {project.warning_percent}%."
            )
            paused = " They are paused until a lead resumes them on the Team page." if member.is_paused else ""
            yield Notice(message + paused, behind_gold(project, member.pk, show="recent"))


def _about_supply(project: Project) -> Iterator[Notice]:
    checks, url = project.gold_items.filter(use=GoldItem.Use.CHECK), reverse("gold", args=[project.slug])
    waiting = project.tasks.filter(free_slots__gt=0).order_by("priority")
    if not (project.check_percent and checks.exists() and waiting.exists()):
        return
    for member in project.members.filter(is_removed=False, user__isnull=False):
        seen = Answer.objects.filter(sentence=OuterRef("sentence"), member=member, is_current=True)
        if Answer.objects.filter(member=member, kind=Answer.Kind.CHECK, is_current=True).exists() and not (
            checks.exclude(Exists(seen)).exists()
        ):
            yield Notice(f"{member} has seen every hidden check, so their score no longer moves. Add more.", url)
    if waiting.values_list("sentence__document", flat=True).first() and checks.filter(sentence__document=None).exists():
        advice = "Make checks from this project’s own sentences."
        yield Notice(
            f"Some hidden checks have no story, so an annotator who asks for context can spot them. {advice}", url
        )


def _about_source(project: Project, member: Member, weak: WeakSource) -> Notice:
    if weak.error == "missed":
        finding = f"{member} missed {weak.rate:.0%} of the location tokens in the source {weak.source}"
    else:
        finding = f"{weak.rate:.0%} of the location tokens that {member} marked in the source {weak.source} are wrong"
    message = (
        f"{finding}, against {weak.rate_elsewhere:.0%} in their other sources. "
        f"Over {weak.sentences:,} gold sentences, that is too large a gap to be chance."
    )
    return Notice(message, behind_gold(project, weak.member_id, source=weak.source, show=weak.error))
