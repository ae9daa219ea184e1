"""End-to-end precision, from a random sample of the mapped events that people have judged."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from annotation.models import Member
from modeling.errors import SituateError
from modeling.scores import Interval, wilson_interval
from modeling.spreadsheets import csv_chunks
from modeling.tables import Cell, Column, Table
from webapp.events.exports import COLUMNS, records
from webapp.events.models import Mention, Sample, SampleItem
from webapp.events.selection import Selection

Verdict = SampleItem.Verdict


class Tally(NamedTuple):
    size: int
    verdicts: dict[str, int]

    @property
    def reviewed(self) -> int:
        return sum(self.verdicts.values())

    @property
    def precision(self) -> float | None:
        return self.verdicts[Verdict.RIGHT] / self.reviewed if self.reviewed else None

    @property
    def interval(self) -> Interval | None:
        return wilson_interval(self.verdicts[Verdict.RIGHT], self.reviewed)


def draw(selection: Selection, size: int) -> Sample:
    """In random order, so that the part that has been reviewed is itself a random sample."""
    mapped = replace(selection, placed="yes")
    population = list(mapped.rows.values_list("pk", flat=True))
    if not population:
        raise SituateError("No event on the map passes these filters, so there is nothing to sample.")
    drawn = random.sample(population, min(size, len(population)))
    shown = {record["id"]: record for record in records(mapped, Q(pk__in=drawn))}
    with transaction.atomic():
        run = selection.run
        sample = Sample.objects.create(
            project=run.project, run=run, description=str(mapped), population=len(population)
        )
        origins = Mention.objects.filter(pk__in=drawn).values_list(
            "pk", "event__passage__document", "event__passage__sentence"
        )
        items = {
            pk: SampleItem(sample=sample, shown=shown[pk], document_id=document, sentence_id=sentence)
            for pk, document, sentence in origins
            if pk in shown
        }
        SampleItem.objects.bulk_create(items[pk] for pk in drawn if pk in items)
    return sample


def judge(member: Member, item: SampleItem, verdict: str) -> None:
    if verdict not in Verdict.values:
        raise SituateError(f"The verdict is one of: {', '.join(Verdict.values)}.")
    item.verdict, item.member = verdict, member
    item.save(update_fields=["verdict", "member"])


def tally(sample: Sample) -> Tally:
    counts = Counter(sample.items.values_list("verdict", flat=True))
    return Tally(counts.total(), {verdict: counts[verdict] for verdict in Verdict.values})


def verdict_table(sample: Sample, counted: Tally) -> Table:
    rows: list[list[Cell | str | float]] = [
        [Verdict(verdict).label, count, Cell(count / counted.reviewed, wilson_interval(count, counted.reviewed))]
        for verdict, count in counted.verdicts.items()
    ]
    note = (
        f"{counted.reviewed:,} events drawn at random from {sample.population:,} ({sample.description}). "
        "The first row is the precision. Wilson 95% intervals."
    )
    return Table(
        "precision",
        "End-to-end precision",
        [Column("Verdict"), Column("Events", ","), Column("Share", ".1%")],
        rows,
        note,
    )


def verdicts_as_csv(sample: Sample) -> Iterator[str]:
    items = sample.items.select_related("member")
    rows = ([item.verdict, item.member and item.member.name, *map(item.shown.get, COLUMNS)] for item in items)
    return csv_chunks(("verdict", "reviewer", *COLUMNS), rows)
