"""Gold by blind relabelling: someone labels a random sample afresh, and what agrees with the earlier labels is kept."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotation.bulk import BATCH
from annotation.events import EventLabel, Verdict
from annotation.gold import set_gold
from annotation.labels import by_trigger
from annotation.models import Answer, GoldItem, Member, Project, Resolution
from annotation.queue.relabelling import pending_relabelling, request_relabelling
from modeling.errors import SituateError

LARGEST_SAMPLE = 5_000


class Relabelled(NamedTuple):
    """Of the relabelled sentences that are not gold yet."""

    agreed: dict[int, list[EventLabel]]
    made_from: dict[int, set[int]]
    differing: int


def relabellers(project: Project) -> QuerySet[Member]:
    return project.members.filter(user__isnull=False, is_removed=False)


def request_sample(member: Member, size: int) -> int:
    """Ask for this many labelled sentences, or for as many as there are. Gives the number."""
    if not relabellers(member.project).contains(member):
        raise SituateError(f"{member} cannot sign in to this project. Choose a current member.")
    labelled = Resolution.objects.filter(sentence=OuterRef("pk"))
    relabelled = _relabellings(member.project).values("sentence")
    sample = (
        member.project.sentences.filter(Exists(labelled))
        .exclude(pk__in=member.project.gold_items.values("sentence"))
        .exclude(pk__in=relabelled)
        .exclude(pk__in=pending_relabelling(member).values("task"))
        .order_by("?")
    )
    if not (sentence_ids := list(sample.values_list("pk", flat=True)[:size])):
        raise SituateError("No labelled sentence is left to relabel. Label or import some more first.")
    return request_relabelling(member, sentence_ids)


def pending(project: Project) -> dict[Member, int]:
    return {member: count for member in relabellers(project) if (count := pending_relabelling(member).count())}


def outcome_of(project: Project) -> Relabelled:
    is_gold = Exists(GoldItem.objects.filter(sentence=OuterRef("sentence")))
    sentence_ids = set(_relabellings(project).filter(~is_gold).values_list("sentence", flat=True))
    agreed, made_from = {}, {}
    for batch in batched(sentence_ids, BATCH):
        answers = defaultdict(list)
        for answer in Answer.objects.filter(sentence__in=batch).exclude(kind=Answer.Kind.PRACTICE).order_by("pk"):
            answers[answer.sentence_id].append(answer)
        # A reviewer may know better than two answers that agree.
        standing = defaultdict(list)
        for resolution in Resolution.objects.filter(sentence__in=batch, state__in=Resolution.SETTLED):
            standing[resolution.sentence_id].append((resolution.label.trigger, resolution.label.meaning))
        for pk in batch:
            labels = _agreed(answers[pk])
            if labels and all((label.trigger, label.meaning) in standing[pk] for label in labels):
                agreed[pk], made_from[pk] = labels, {answer.member_id for answer in answers[pk]}
    return Relabelled(agreed, made_from, len(sentence_ids) - len(agreed))


def keep_agreed(project: Project, use: str) -> int:
    outcome = outcome_of(project)
    for batch in batched(outcome.agreed, BATCH):
        set_gold(project, {pk: outcome.agreed[pk] for pk in batch}, use, outcome.made_from)
    return len(outcome.agreed)


def _relabellings(project: Project) -> QuerySet[Answer]:
    members = list(project.members.values_list("pk", flat=True))
    return Answer.objects.filter(member__in=members, kind=Answer.Kind.RELABEL, is_current=True)


def _agreed(revisions: Sequence[Answer]) -> list[EventLabel]:
    """The sure labels that were given again, or none if any verb differs. A person's own first answer counts too."""
    latest = {(answer.member_id, answer.kind == Answer.Kind.RELABEL): answer for answer in revisions}
    labels = []
    for votes in by_trigger(latest.values()).values():
        if len({label.meaning for _, label in votes}) > 1:
            return []
        rounds = {answer.kind == Answer.Kind.RELABEL for answer, _ in votes}
        if len(rounds) == 2 and votes[0][1].verdict != Verdict.UNSURE:
            labels.append(votes[0][1])
    return labels
