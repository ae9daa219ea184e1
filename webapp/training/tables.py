"""The tables and charts that the versions of every purpose share."""

from collections.abc import Sequence

from modeling.tables import Cell, Column, Table
from webapp.charts import LineChart
from webapp.jobs.templatetags.curves import TITLES
from webapp.training.comparison import Comparison
from webapp.training.models import ModelVersion
from webapp.training.purposes import Purpose, Summary

INTERVALS = "Small figures are 95% bootstrap intervals."


def metric_columns(purpose: Purpose) -> list[Column]:
    return [*(Column(m.title, m.format) for m in purpose.metrics), Column(purpose.items.capitalize(), ",")]


def metric_cells(purpose: Purpose, scores: Summary, strong: bool = False) -> list[Cell]:
    ranges = scores.get("intervals", {})
    cells = [
        Cell(scores.get(metric.key), ranges.get(metric.key), strong=strong and metric == purpose.headline)
        for metric in purpose.metrics
    ]
    return [*cells, Cell(scores.get("n"))]


def versions_table(purpose: Purpose, versions: Sequence[ModelVersion]) -> Table:
    rows = [
        [version.number, version.title, "live" if version.is_live else "", *metric_cells(purpose, version.scores)]
        for version in versions
    ]
    columns = [Column("Version", "d"), Column("Model"), Column("State"), *metric_columns(purpose)]
    return Table("versions", f"{purpose.title}: versions", columns, rows, INTERVALS)


def comparison_table(comparison: Comparison, old: ModelVersion, new: ModelVersion) -> Table:
    purpose, gain = comparison.purpose, comparison.gain
    before, after = purpose.summarise(comparison.old), purpose.summarise(comparison.new)
    formats = {metric.format for metric in purpose.metrics}
    shared = formats.pop() if len(formats) == 1 else ",.3f"
    columns = [Column("Measure"), *(Column(version.label.capitalize(), shared) for version in (old, new))]
    rows = [
        [title, before[key], after[key], Cell(gain[key], gain["intervals"][key], strong=key == purpose.headline.key)]
        for key, title, *_ in purpose.metrics
    ]
    title = f"On the same {len(comparison.new):,} test {purpose.items}"
    note = "Small figures are 95% intervals from a paired bootstrap."
    return Table("comparison", title, [*columns, Column("Difference", f"+z{shared}")], rows, note)


def history_charts(version: ModelVersion) -> list[LineChart]:
    points = [point for point in version.card.get("history", []) if "epoch" in point]
    return [
        LineChart(name, title, "Epoch", title, {title: line})
        for name, title in TITLES.items()
        if len(line := [(point["epoch"], point[name]) for point in points if name in point]) > 1
    ]
