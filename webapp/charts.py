"""Charts as SVG, for pages and for papers. Show one with `parts/chart.html`."""

import base64
import io
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

PALETTE = ["#0f6b63", "#c2571a", "#3b5bb5", "#a23b72", "#6b7a12", "#7a52b3", "#0d7ca8", "#8a6a3b", "#5d6670"]
DASHES = ["-", "--", "-.", ":"]
STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#c5c9c7",
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9.5,
    "grid.color": "#ebedeb",
    "legend.frameon": False,
    "svg.hashsalt": "situate",
    "text.parse_math": False,  # users' text may hold dollar signs
}
_drawing = threading.Lock()  # matplotlib's style is global


@dataclass(frozen=True)
class Chart:
    name: str  # of its file, without the extension
    title: str
    note: str = field(default="", kw_only=True)

    def draw(self, axes: Any) -> None:
        """Each kind of chart fills the axes."""

    def as_file(self, extension: str) -> str | None:
        if extension != "svg":
            return None
        import matplotlib
        from matplotlib.figure import Figure

        with _drawing, matplotlib.rc_context(STYLE):
            figure = Figure(figsize=(7.2, 3.6), layout="constrained")
            self.draw(figure.subplots())
            svg = io.StringIO()
            figure.savefig(svg, format="svg", metadata={"Date": None})
        return svg.getvalue()

    @property
    def data_url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode((self.as_file("svg") or "").encode()).decode()


@dataclass(frozen=True)
class LineChart(Chart):
    x_label: str
    y_label: str
    lines: Mapping[str, Sequence[Sequence[float]]]  # (x, y) points by label
    log_x: bool = False

    def draw(self, axes: Any) -> None:
        drawn = []
        for number, points in enumerate(self.lines.values()):
            style = {"color": PALETTE[number % len(PALETTE)], "linestyle": DASHES[number % len(DASHES)]}
            marker = "o" if len(points) < 30 else ""
            drawn += axes.plot([x for x, _ in points], [y for _, y in points], marker=marker, markersize=3, **style)
        axes.set(xlabel=self.x_label, ylabel=self.y_label, xscale="log" if self.log_x else "linear")
        if self.log_x:
            axes.xaxis.set_major_formatter("{x:,g}")
            axes.xaxis.set_minor_formatter("")
        if len(drawn) > 1:
            axes.legend(drawn, list(self.lines), loc="upper left", bbox_to_anchor=(1, 1))


@dataclass(frozen=True)
class SpreadChart(Chart):
    """A row per label, with a dot for each run and a bar at their mean."""

    x_label: str
    values: Mapping[str, Sequence[float]]

    def draw(self, axes: Any) -> None:
        for row, values in enumerate(self.values.values()):
            axes.plot([min(values), max(values)], [row, row], color=PALETTE[0], alpha=0.3)
            axes.plot(values, [row] * len(values), "o", color=PALETTE[0], alpha=0.55, markersize=5)
            axes.plot(fmean(values), row, "|", color=PALETTE[1], markersize=14, markeredgewidth=2)
        axes.set_yticks(range(len(self.values)), list(self.values))
        axes.set(xlabel=self.x_label, ylim=(len(self.values) - 0.5, -0.5))
