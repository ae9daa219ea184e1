"""A selection of events as a map and as a timeline."""

from calendar import monthrange
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from modeling.places.place import Place, Precision
from webapp import maps
from webapp.events.models import Mention
from webapp.events.selection import PLACED, Selection

AREAS = frozenset(precision.value for precision in Precision if precision.is_area)
LEGEND = [maps.Key("Town or site"), maps.Key("Somewhere in a district, province or country", 1, "ring")]
QUOTES_IN_A_FILE = 20_000
MOST_BARS = 110


class Spot(NamedTuple):
    """A place with its count."""

    id: str
    label: str
    lat: float
    lon: float
    precision: str
    events: int

    @property
    def is_area(self) -> bool:
        return self.precision in AREAS

    @property
    def name(self) -> str:
        return self.label.partition(", ")[0]

    @property
    def within(self) -> str:
        return self.label.partition(", ")[2]


class Bar(NamedTuple):
    since: date
    until: date
    events: int


def spots(selection: Selection, most: int | None = None) -> list[Spot]:
    """The busiest first."""
    return spots_of(selection, selection.counts_by("place"), most)


def spots_of(selection: Selection, counts: Mapping[int, int], most: int | None = None) -> list[Spot]:
    busiest = dict(Counter(counts).most_common(most))
    locations = selection.run.locations.filter(number__in=busiest) if most else selection.run.locations.all()
    found = [
        Spot(place_id(number), label, lat, lon, precision, busiest[number])
        for number, label, lat, lon, precision in locations.values_list("number", "label", "lat", "lon", "precision")
        if number in busiest
    ]
    return sorted(found, key=lambda spot: (-spot.events, spot.label))


def event_map(selection: Selection, *, with_sentences: bool = False) -> maps.Map:
    """A page fetches a place's sentences on a click, and a file must carry some."""
    found = spots(selection)
    quotes = _quotes(selection, max(1, min(10, QUOTES_IN_A_FILE // (len(found) or 1)))) if with_sentences else {}
    points = []
    for spot in found:
        details = quotes.get(spot.id, [])
        if details and (unquoted := spot.events - len(details) // 2):
            details.append([(f"And {unquoted:,} more.", "muted")])
        points.append(
            maps.Marker(spot.lat, spot.lon, spot.label, spot.events, int(spot.is_area), spot.is_area, details, spot.id)
        )
    note = f"Events: {selection}." if with_sentences else ""
    return maps.Map(f"Events in {selection.run.project.name}", points, legend=LEGEND, unit="events", note=note)


def timeline(days: Mapping[date | None, int]) -> tuple[str, list[Bar]]:
    """The shortest period that needs few enough bars, and a bar for each, be it empty."""
    dated = {day: count for day, count in days.items() if day}
    if not dated:
        return "day", []
    span = (max(dated) - min(dated)).days
    lengths = {"day": 1, "week": 7, "month": 31}
    period = next((name for name, length in lengths.items() if span < MOST_BARS * length), "year")
    counts = Counter[tuple[date, date]]()
    for day, count in dated.items():
        counts[_period_of(day, period)] += count
    bars = [Bar(*min(counts), counts[min(counts)])]
    while bars[-1].until < max(dated):
        following = _period_of(bars[-1].until + timedelta(1), period)
        bars.append(Bar(*following, counts[following]))
    return period, bars


def _period_of(day: date, period: str) -> tuple[date, date]:
    match period:
        case "week":
            monday = day - timedelta(day.weekday())
            return monday, date.fromordinal(min(monday.toordinal() + 6, date.max.toordinal()))
        case "month":
            return day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])
        case "year":
            return date(day.year, 1, 1), date(day.year, 12, 31)
    return day, day


def _quotes(selection: Selection, each: int) -> dict[str, list[maps.Paragraph]]:
    rank = Window(RowNumber(), partition_by="place", order_by=F("confidence").desc())
    surest = selection.rows.filter(PLACED["yes"]).annotate(rank=rank).filter(rank__lte=each)
    quotes: dict[str, list[maps.Paragraph]] = defaultdict(list)
    for row in (
        Mention.objects.filter(pk__in=surest.values("pk"))
        .select_related("event__passage")
        .order_by("event__date", "pk")
    ):
        event = row.event
        facts = (
            event.date,
            event.type,
            event.status != "happened" and event.status,
            event.source,
            event.passage.document_key,
        )
        quotes[place_id(row.place)] += [row.pieces, [(" · ".join(str(fact) for fact in facts if fact), "muted")]]
    return quotes


def place_id(number: int | None) -> str:
    return Place(number or 0, "", 0, 0, Precision.TOWN).id
