"""A table of results, ready for a page, a spreadsheet or a paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from modeling.scores import METRICS, Interval, Score
from modeling.spreadsheets import csv_chunks

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break, [ and * would be read as its options
    "*": "{*}",
    "\n": " ",
    "\r": " ",
    "–": "--",
}


class Column(NamedTuple):
    title: str
    format: str = ""  # such as ".3f" or ","; empty for text


class Cell(NamedTuple):
    """For a value that needs more than itself. Otherwise put the bare value in the row."""

    value: str | float | None
    interval: Sequence[float] | None = None
    url: str = ""
    strong: bool = False


class Shown(NamedTuple):
    text: str
    interval: str
    cell: Cell
    is_number: bool


Row = Sequence[Cell | str | float | None]
SCORE_COLUMNS = (*(Column(title, ".3f") for title in ("Precision", "Recall", "F1", "Exact")), Column("Verbs", ","))


def score_cells(score: Score, intervals: dict[str, Interval | None] | None = None, url: str = "") -> list[Cell]:
    """The cells under `SCORE_COLUMNS`."""
    cells = [Cell(getattr(score, metric), (intervals or {}).get(metric), url) for metric in METRICS]
    return [*cells, Cell(score.n, url=url)]


@dataclass(frozen=True)
class Table:
    name: str  # of its files, without the extension
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""

    @property
    def shown_rows(self) -> list[list[Shown]]:
        return [[_shown(*pair) for pair in zip(row, self.columns, strict=True)] for row in self._cells()]

    def as_file(self, extension: str) -> str | None:
        writer = {"csv": self._csv, "tex": self._latex}.get(extension)
        return writer() if writer else None

    def _cells(self) -> list[list[Cell]]:
        return [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in self.rows]

    def _csv(self) -> str:
        rows = self._cells()
        ranged = [any(row[number].interval for row in rows) for number in range(len(self.columns))]
        header = [
            column.title + suffix
            for column, has_interval in zip(self.columns, ranged, strict=True)
            for suffix in (["", " low", " high"] if has_interval else [""])
        ]
        values = (
            [
                value
                for cell, has_interval in zip(row, ranged, strict=True)
                for value in ([cell.value, *(cell.interval or (None, None))] if has_interval else [cell.value])
            ]
            for row in rows
        )
        return "".join(csv_chunks(header, values))

    def _latex(self) -> str:
        alignment = "".join("r" if column.format else "l" for column in self.columns)
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_escaped(f'{self.title}. {self.note}'.strip())}}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\hline",
            " & ".join(_escaped(column.title) for column in self.columns) + r" \\",
            r"\hline",
            *(" & ".join(map(_latex_cell, row)) + r" \\" for row in self.shown_rows),
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def _shown(cell: Cell, column: Column) -> Shown:
    text = (
        "–" if cell.value is None else cell.value if isinstance(cell.value, str) else format(cell.value, column.format)
    )
    ends = [format(end, column.format) for end in cell.interval or []]
    # A dash between signed numbers reads as a minus.
    separator = " to " if any(end[0] in "+-" for end in ends) else "–"
    return Shown(text, separator.join(ends), cell, bool(column.format))


def _latex_cell(shown: Shown) -> str:
    text = rf"\textbf{{{_escaped(shown.text)}}}" if shown.cell.strong else _escaped(shown.text)
    return rf"{text} {{\scriptsize ({_escaped(shown.interval)})}}" if shown.interval else text


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))
