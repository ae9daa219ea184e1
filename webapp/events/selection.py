"""The events of a run that pass the filters, and the counts that a map shows of them."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Avg, Count, F, Min, Q, QuerySet

from modeling.events.corrections import name_key
from modeling.events.records import Status
from modeling.places.place import number_of
from webapp.events.models import Mention, Run

HAPPENED = Q(event__status=Status.HAPPENED)
PLACED = {"yes": Q(place__isnull=False), "unresolved": Q(place=None) & ~Q(name=""), "nowhere": Q(name="")}


@dataclass(frozen=True)
class Selection:
    """The fields are those of `fields.EventListFilterSerializer`."""

    run: Run
    since: datetime.date | None = None
    until: datetime.date | None = None
    type: str | None = None
    source: str | None = None
    confidence: float | None = None
    unreal: bool = False
    once: bool = False
    place: str | None = None
    placed: str | None = None

    @property
    def reports(self) -> QuerySet[Mention]:
        """Every row, even if repeats are to count once."""
        return self._of_any_status() if self.unreal else self._of_any_status().filter(HAPPENED)

    @property
    def rows(self) -> QuerySet[Mention]:
        """Where repeats count once, the first report of each."""
        if not self.once:
            return self.reports
        return self.reports.filter(Q(place=None) | Q(pk__in=self.first_reports().values("first")))

    def first_reports(self) -> QuerySet[Any]:
        return self.reports.filter(PLACED["yes"]).values("place", "event__repeat_key").annotate(first=Min("pk"))

    def counts_by(self, field: str) -> dict[Any, int]:
        """Of the events that have a place."""
        # A key plus a place's number stands for the pair, since keys are hashes.
        count = Count(F("event__repeat_key") + F("place"), distinct=True) if self.once else Count("*")
        return dict(self.reports.filter(PLACED["yes"]).values_list(field).annotate(count=count))

    def left_off(self) -> dict[str, int]:
        """How many reports the map does not show, by the reason."""
        shown = Q() if self.unreal else HAPPENED
        counts = self._of_any_status().aggregate(
            unresolved=Count("pk", filter=shown & PLACED["unresolved"]),
            nowhere=Count("pk", filter=shown & PLACED["nowhere"]),
            unreal=Count("pk", filter=~HAPPENED & PLACED["yes"]),
        )
        return counts | {"unreal": 0} if self.unreal else counts

    def __str__(self) -> str:
        parts = [
            self.type or ", ".join(each["name"] for each in self.run.types) or "every verb",
            self.source and f"from {self.source}",
            self.since and f"since {self.since}",
            self.until and f"until {self.until}",
            self.confidence and f"confidence at least {self.confidence:g}",
            self.unreal and "with negated and planned events",
            self.once and "repeats counted once",
            f"model: {self.run.model}",
        ]
        return "; ".join(str(part) for part in parts if part)

    def _of_any_status(self) -> QuerySet[Mention]:
        conditions = {
            "event__date__gte": self.since,
            "event__date__lte": self.until,
            "event__type": self.type,
            "event__source": self.source,
            "confidence__gte": self.confidence or None,
            "place": number_of(self.place) if self.place else None,
        }
        given = {lookup: value for lookup, value in conditions.items() if value is not None}
        return Mention.objects.filter(PLACED.get(self.placed or "", Q()), run=self.run, is_kept=True, **given)


def with_locations(run: Run, rows: Iterable[Mention]) -> list[Mention]:
    rows = list(rows)
    locations = {
        each.number: each for each in run.locations.filter(number__in={row.place for row in rows if row.place})
    }
    for row in rows:
        row.location = locations.get(row.place or 0)
    return rows


def place_names(run: Run, placed: bool = False, q: str = "") -> QuerySet[Any]:
    """The names in a run, the commonest first. A name that was taken for two places is listed for each."""
    rows = run.mentions.filter(PLACED["yes" if placed else "unresolved"], is_kept=True)
    rows = rows.filter(key__contains=name_key(q)) if q else rows
    counted = rows.values("key", "place").annotate(written=Min("name"), count=Count("*"), sureness=Avg("confidence"))
    return counted.order_by("-count", "key", "place")


def with_places(run: Run, names: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    names = list(names)
    locations = {each.number: each for each in run.locations.filter(number__in={name["place"] for name in names})}
    return [name | {"location": locations.get(name["place"])} for name in names]


def name_counts(run: Run, mentions: QuerySet[Mention]) -> list[dict[str, Any]]:
    """What the resolver took these mentions for, and how often."""
    counts = mentions.values_list("guess").annotate(count=Count("*")).order_by("-count")
    return with_places(run, ({"place": guess, "count": count} for guess, count in counts))
