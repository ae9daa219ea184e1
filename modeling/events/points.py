"""A user's table of dated points, such as incidents, with the columns that could weigh them."""

import re
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from modeling.errors import SituateError
from modeling.events.nearness import Dated
from modeling.files import DATE, LATITUDE, LONGITUDE, ReadOptions, WantedColumn, coordinates, number, read_rows
from modeling.files.rows import cell_text
from modeling.progress import Progress, silent

FORMAT = 1
MOST_POINTS = 200_000
MOST_COLUMNS = 100
POINT_COLUMNS = (
    LATITUDE,
    LONGITUDE,
    replace(DATE, required=True),
    WantedColumn("name", ("location", "place", "location name", "place name", "title"), required=False),
)


@dataclass(frozen=True)
class Points:
    dated: Dated
    names: list[str]
    weights: dict[str, NDArray[np.float64]]  # NaN for an empty cell
    unusable: dict[str, str]  # why each other column is no weight
    skipped: int  # rows without a date or coordinates

    def weight(self, column: str | None) -> NDArray[np.float64]:
        if not column:
            return np.ones(len(self.names))
        if column not in self.weights:
            cause = self.unusable.get(column) or f"The columns of numbers are: {', '.join(self.weights) or 'none'}."
            raise SituateError(f"“{column[:60]}” cannot be the weight. {cause}")
        return self.weights[column]

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".part")
        content = vars(self) | {"format": FORMAT, "dated": list(self.dated)}
        draft.write_bytes(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY))
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> Points:
        stored = orjson.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise SituateError("This table was stored by a later version of Situate. Upgrade Situate to read it.")
        weights = {name: np.array(values, float) for name, values in stored["weights"].items()}
        return cls(**stored | {"dated": Dated(*map(np.array, stored["dated"])), "weights": weights})


def read_points(path: Path | str, options: ReadOptions | None = None, progress: Progress = silent) -> Points:
    spots: list[tuple[float, float, int]] = []
    names: list[str] = []
    numbers: dict[str, dict[int, float]] = {}
    unusable: dict[str, str] = {}
    skipped = 0
    for position, values, others in read_rows(path, POINT_COLUMNS, options, progress):
        try:
            spot = coordinates(values["lat"], values["lon"])
        except SituateError as error:
            raise position.error(error) from error
        if len(spots) + skipped == MOST_POINTS:
            raise SituateError(f"A table of points may have {MOST_POINTS:,} rows. Split it by year or by area.")
        if not (spot and values["date"]):
            skipped += 1
            continue
        has_decimal_commas = "," in f"{values['lat']}{values['lon']}"
        for column, value in islice(others.items(), MOST_COLUMNS):
            try:
                if column not in unusable and (weight := _weight(value, has_decimal_commas)) is not None:
                    numbers.setdefault(column, {})[len(spots)] = weight
            except SituateError as error:
                unusable[column] = str(position.error(error))
                numbers.pop(column, None)
        spots.append((*spot, values["date"].toordinal()))
        names.append(cell_text(values["name"])[:100])
    if not spots:
        raise SituateError(f"No row of {Path(path).name} has a date, a latitude and a longitude.")
    weights = {
        column: np.array([found.get(row, np.nan) for row in range(len(spots))]) for column, found in numbers.items()
    }
    return Points(Dated(*map(np.array, zip(*spots, strict=True))), names, weights, unusable, skipped)


def _weight(value: Any, has_decimal_commas: bool) -> float | None:
    if has_decimal_commas and isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", value):
        value = value.replace(".", "").replace(",", ".")  # there, 1.200 is over a thousand
    if (weight := number(value)) is not None and weight < 0:
        raise SituateError(f"{weight:g} is below zero.")
    return weight
