"""Which sentences wait for a reviewer. Gold never does: its label is not in question."""

from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Flag, GoldItem, Project, Resolution

MOST_COUNTED = 1_000
OPEN_STATES = (Resolution.State.DISPUTED, Resolution.State.UNSURE, Resolution.State.LATE)


class Pile(StrEnum):
    OPEN = "open"
    DOUBTED = "doubted"


class Count(NamedTuple):
    """A count that stops early, so that it costs the same in any project. Shown as 12, or as 1,000+."""

    number: int
    is_exact: bool = True

    @classmethod
    def of(cls, ids: list[int]) -> Count:
        return cls(min(len(ids), MOST_COUNTED), len(ids) <= MOST_COUNTED)

    def __str__(self) -> str:
        return f"{self.number:,}{'' if self.is_exact else '+'}"

    def __bool__(self) -> bool:
        return self.number > 0


def open_count(project: Project) -> Count:
    return Count.of(waiting(project, Pile.OPEN))


def waiting(project: Project, pile: Pile) -> list[int]:
    """The ids of the first sentences: one more than are counted, if there are so many."""
    flags = Flag.objects.filter(project=project, is_open=True)
    if pile == Pile.DOUBTED:
        doubted = _sentence_ids(flags.filter(member=None).order_by("-doubt", "pk"))
        return list(dict.fromkeys(doubted))
    # A query for each state reads its index in order, where one for all would sort every open sentence.
    piles = [flags.exclude(member=None), *(project.resolutions.filter(state=state) for state in OPEN_STATES)]
    ids = {pk for rows in piles for pk in _sentence_ids(rows.order_by("sentence").distinct())}
    return sorted(ids)[: MOST_COUNTED + 1]


def _sentence_ids(rows: QuerySet[Any]) -> list[int]:
    is_gold = Exists(GoldItem.objects.filter(sentence=OuterRef("sentence")))
    return list(rows.filter(~is_gold).values_list("sentence", flat=True)[: MOST_COUNTED + 1])
