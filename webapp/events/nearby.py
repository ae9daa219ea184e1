"""A user's dated points beside the extracted events."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction
from django.urls import reverse
from numpy.typing import NDArray

from annotation.models import Project
from modeling.events.nearness import Dated, days_apart, is_fine_enough
from modeling.events.points import Points, read_points
from modeling.files import ReadOptions
from modeling.progress import Progress
from modeling.tables import Cell, Column, Table
from webapp import maps
from webapp.events.models import PointTable
from webapp.events.runs import required_run
from webapp.events.selection import PLACED, Selection
from webapp.importing.uploads import Upload
from webapp.jobs import control
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.storage import project_folder

GRID_KM = (1, 2, 5, 10, 25)
GRID_DAYS = (0, 1, 3, 7, 14)
EVENT, NEAR, FAR = 0, 1, 2  # tones


def start_reading(project: Project, upload: Upload, options: ReadOptions) -> Job:
    return control.start(
        project, f"Read the points in {upload.name}", "import_points", key=upload.key, **asdict(options)
    )


def read_upload(job: Job, progress: Progress, key: str, **options: Any) -> Callable[[], Result]:
    upload = Upload.find(job.project_id, key)
    points = read_points(upload.path, ReadOptions(**options), progress)
    table = PointTable(project=job.project, name=upload.name, key=key, rows=len(points.names), skipped=points.skipped)

    def publish() -> Result:
        points.save(_file(table))
        table.save()
        transaction.on_commit(upload.delete)
        return {
            "table": table.pk,
            "summary": f"Read {table.rows:,} points.",
            "notes": [f"{table.skipped:,} rows have no date or no coordinates, and are left out."]
            * bool(table.skipped),
            "url": reverse("point_table", args=[job.project.slug, table.pk]),
            "url_label": "Compare them with the events",
        }

    return publish


def remove(table: PointTable) -> None:
    path = _file(table)
    table.delete()
    path.unlink(missing_ok=True)


@dataclass
class Nearness:
    table: PointTable
    selection: Selection
    km: float
    days: int
    weight: str | None = None

    @cached_property
    def points(self) -> Points:
        return Points.load(_file(self.table))

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return np.nan_to_num(self.points.weight(self.weight))

    @cached_property
    def _events(self) -> list[tuple[Any, date | None]]:
        return list(self.selection.rows.filter(PLACED["yes"]).values_list("place", "event__date"))

    @cached_property
    def _locations(self) -> dict[int, tuple[float, float, float, str]]:
        rows = self.selection.run.locations.values_list("number", "lat", "lon", "radius_km", "label")
        return {row[0]: row[1:] for row in rows}

    @cached_property
    def _dated(self) -> tuple[Dated, NDArray[np.float64]]:
        rows = [(*self._locations[number][:3], day.toordinal()) for number, day in self._events if day]
        lat, lon, radius, day = np.array(rows, float).reshape(-1, 4).T
        return Dated(lat, lon, day.astype(np.int64)), radius

    def result(self) -> dict[str, Any]:
        distances, windows = sorted({*GRID_KM, self.km}), sorted({*GRID_DAYS, self.days})
        events, radius = self._dated
        total = float(self.weights.sum())
        grid = []
        for km, gaps in zip(distances, days_apart(self.points.dated, events, radius, distances), strict=True):
            used = int(is_fine_enough(radius, km).sum())
            for days in windows:
                near = float(self.weights[gaps <= days].sum())
                share = near / total if total and used else None
                counts = {"events": used, "too_coarse": len(radius) - used}
                grid.append({"km": km, "days": days, "near": near, "share": share, **counts})
        day = self.points.dated.day
        beyond = (day < events.day.min() - self.days) | (day > events.day.max() + self.days) if len(radius) else day > 0
        return next(cell for cell in grid if (cell["km"], cell["days"]) == (self.km, self.days)) | {
            "total": total,
            "undated": len(self._events) - len(radius),
            "points_outside_period": int(beyond.sum()),
            "points_without_weight": int(np.isnan(self.points.weight(self.weight)).sum()),
            "grid": grid,
        }

    def grid_table(self, result: dict[str, Any]) -> Table:
        by_distance: dict[float, list[dict[str, Any]]] = {}
        for cell in result["grid"]:
            by_distance.setdefault(cell["km"], []).append(cell)
        titles = [{0: "Same day", 1: "1 day"}.get(c["days"], f"{c['days']} days") for c in by_distance[self.km]]
        columns = [Column("Within"), *(Column(title, ".1%") for title in titles)]
        rows: list[list[Any]] = [
            [
                f"{km:g} km",
                *(Cell(cell["share"], strong=(km, cell["days"]) == (self.km, self.days)) for cell in cells),
                cells[0]["events"],
                cells[0]["too_coarse"],
            ]
            for km, cells in by_distance.items()
        ]
        note = (
            f"Share of {self.weight or 'rows'} in {self.table.name} near an event ({self.selection}). "
            "Days count before and after. An event is too coarse if the radius of its place exceeds the distance."
        )
        return Table(
            "sensitivity", "Sensitivity", [*columns, Column("Events", ","), Column("Too coarse", ",")], rows, note
        )

    def map(self) -> maps.Map:
        (gaps,) = days_apart(self.points.dated, *self._dated, [self.km])
        points = []
        for name, lat, lon, day, weight, gap in zip(
            self.points.names, *(column.tolist() for column in (*self.points.dated, self.weights, gaps)), strict=True
        ):
            facts = f"{date.fromordinal(day)}" + (f" · {self.weight}: {weight:g}" if self.weight else "")
            points.append(
                maps.Marker(lat, lon, name or "A point", 1, NEAR if gap <= self.days else FAR, False, [facts])
            )
        for number, count in Counter(number for number, day in self._events if day).items():
            lat, lon, radius, label = self._locations[number]
            if is_fine_enough(np.array(radius), self.km):
                points.append(maps.Marker(lat, lon, label, count, EVENT, True, [f"Events: {count:,}"]))
        legend = [maps.Key("Near an event", NEAR), maps.Key("Not near one", FAR), maps.Key("Events", EVENT, "ring")]
        return maps.Map(f"{self.table.name} and events", points, legend=legend, note="A circle’s area shows its rows.")


def compare(table: PointTable, km: float, days: int, weight: str | None = None, **filters: Any) -> Nearness:
    return Nearness(table, Selection(required_run(table.project), **filters), km, days, weight)


def _file(table: PointTable) -> Path:
    return project_folder(table.project_id, "points") / f"{table.key}.json"
