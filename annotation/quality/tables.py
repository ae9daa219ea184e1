"""The report as tables, with every figure linked to the sentences behind it."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.utils.timezone import localtime

from annotation.comparisons import AgainstGold
from annotation.models import Project
from annotation.quality import report
from annotation.quality.links import behind_gold, behind_pairs
from annotation.quality.pairs import FEWEST_SENTENCES, Aspect, Between
from annotation.quality.progress import RECENT_ANSWERS
from annotation.quality.report import Json
from annotation.queue.checks import WINDOW
from modeling.tables import SCORE_COLUMNS, Cell, Column, Row, Table

NOT_ENOUGH = "Not enough data"
NO_SOURCE = "No source"
MOST_SOURCES = 200
ANNOTATOR = Column("Annotator")
SHOWN_BY_FIGURE = {"precision": "spurious", "recall": "missed", "f1": "inexact", "exact": "inexact", "n": "scored"}


def gold_table(project: Project, scored: AgainstGold, figures: Sequence[Json]) -> Table:
    columns = [ANNOTATOR, *SCORE_COLUMNS]
    rows = [[_name(scored, row), *_score_cells(project, row)] for row in figures]
    note = "Location tokens, with 95% bootstrap intervals."
    if any(row.was_aided for row in scored.comparisons):
        columns += [Column("F1 by only pressing Enter", ".3f"), Column("Right without help", ".0%")]
        note += " “Without help” counts the verbs whose suggestion was withheld or wrong."
        for cells, row in zip(rows, figures, strict=True):
            shown = {"accept_everything_f1": "scored", "right_without_help": "telling"}
            cells += _cells(project, row, shown)
    return Table("against-gold", "Annotators against gold", columns, rows, note)


def verb_table(project: Project, scored: AgainstGold, figures: Sequence[Json]) -> Table:
    parts = {
        "right": (Column("Verb agrees", ".0%"), "wrong_verb"),
        "dismissed": (Column("Events dismissed", ","), "dismissed"),
        "invented": (Column("Non-events marked", ","), "invented"),
        "unsure": (Column("Unsure", ","), "unsure"),
        "location_f1": (Column("Location F1 where the verb agrees", ".3f"), "wrong_place"),
    }
    shown = {key: show for key, (_, show) in parts.items()}
    rows = [[_name(scored, row), *_cells(project, row | row["verbs"], shown)] for row in figures]
    columns = [ANNOTATOR, *(column for column, _ in parts.values())]
    note = "Whether a gold verb is an event, apart from where it happened. An imported answer counts on its own verbs."
    return Table("verbs-against-gold", "Verbs against gold", columns, rows, note)


def source_table(project: Project, scored: AgainstGold) -> Table:
    figures = report.by_source(scored)
    rows: list[Row] = [
        [_name(scored, row), row["source"] or NO_SOURCE, *_score_cells(project, row, source=row["source"])]
        for row in sorted(figures[:MOST_SOURCES], key=lambda row: (row["annotator"].casefold(), row["source"]))
    ]
    notes = ["Bold marks a source on which the annotator is clearly worse than on their others."]
    if len(figures) > report.MOST_INTERVALS:
        notes.append(f"The {report.MOST_INTERVALS} largest rows have intervals.")
    if len(figures) > MOST_SOURCES:
        notes.append(f"These are the largest {MOST_SOURCES} of {len(figures):,} rows; the API gives all.")
    return Table("by-source", "By source", [ANNOTATOR, Column("Source"), *SCORE_COLUMNS], rows, " ".join(notes))


def time_table(project: Project, scored: AgainstGold, figures: Sequence[Json]) -> Table:
    rows: list[Row] = [
        [
            _name(scored, row),
            _time(row["first_at"]),
            _time(row["last_at"]),
            *_score_cells(project, row, period=row["period"]),
        ]
        for row in figures
    ]
    columns = [ANNOTATOR, Column("From"), Column("To"), *SCORE_COLUMNS]
    note = "Each annotator’s gold verbs in equal runs, oldest first. Answers imported without a time are in file order."
    return Table("over-time", "Over time", columns, rows, note)


def overall_table(project: Project, between: Between) -> Table:
    rows: list[Row] = []
    for name, aspect in vars(between.overall).items():
        url = behind_pairs(project, aspect=name)
        differing = behind_pairs(project, aspect=name, show="differing")
        alpha = Cell(_or_not_enough(aspect, aspect.alpha), url=differing if aspect.sentences else "")
        rows.append([name.title(), alpha, Cell(aspect.identical, url=differing), Cell(aspect.sentences, url=url)])
    columns = [Column("Agreement on"), Column("Krippendorff’s alpha", ".3f"), Column("Identical", ".0%")]
    note = (
        "Token by token, on answers given without a suggestion. Locations are compared where both call the verb an "
        f"event. Verbs are compared on answers given in Situate. A figure needs {FEWEST_SENTENCES} shared sentences."
    )
    return Table("alpha", "All annotators", [*columns, Column("Shared sentences", ",")], rows, note)


def matrix(project: Project, between: Between, name: str) -> Table:
    rows: list[Row] = []
    for first in between.members:
        cells = [Cell(str(first))]
        for second in between.members:
            aspect = getattr(between.pair(first, second), name)
            url = behind_pairs(project, aspect=name, first=first.pk, second=second.pk) if aspect.sentences else ""
            cells.append(Cell("" if first == second else _or_not_enough(aspect, aspect.kappa), url=url))
        rows.append(cells)
    columns = [ANNOTATOR, *(Column(str(member), ".3f") for member in between.members)]
    return Table(f"kappa-{name}", f"Cohen’s kappa on {name}", columns, rows)


def pace_table(project: Project, figures: Sequence[Json]) -> Table:
    members = project.members.in_bulk()
    rows: list[Row] = []
    for row in figures:
        pk, checks = row["annotator_id"], row["recent_checks"]
        rolling = Cell(f"{row['recent_checks_right']} of {checks}", url=behind_gold(project, pk, show="recent"))
        rows.append(
            [
                f"{members[pk]}{' (paused)' if members[pk].is_paused else ''}",
                Cell(row["answers"], url=f"{reverse('sentences', args=[project.slug])}?annotator={pk}"),
                *(row[key] for key in ("today", "last_7_days", "median_seconds", "suggestions_unchanged")),
                rolling if checks else None,
                _time(row["last_answer_at"]),
            ]
        )
    columns = [
        ANNOTATOR,
        *(Column(title, ",") for title in ("Answers", "Today", "Last 7 days")),
        Column("Seconds each", ".1f"),
        Column("Suggestions unchanged", ".0%"),
        Column("Checks right", "s"),
        Column("Last answer", "s"),
    ]
    note = (
        f"Median seconds and unchanged suggestions are over the last {RECENT_ANSWERS} answers. Checks are the last "
        f"{WINDOW} hidden-check verbs whose suggestion was withheld or wrong. Practice is not counted."
    )
    return Table("pace", "Annotators", columns, rows, note)


def _time(moment: datetime | None) -> str | None:
    return format_date(localtime(moment), "j M Y, H:i") if moment else None


def _name(scored: AgainstGold, row: Json) -> Cell:
    return Cell(str(scored.members[row["annotator_id"]]))


def _score_cells(project: Project, row: Json, **filters: object) -> list[Cell]:
    return _cells(project, row, SHOWN_BY_FIGURE, **filters)


def _cells(project: Project, row: Json, shown: Mapping[str, str], **filters: object) -> list[Cell]:
    return [
        Cell(
            row[key],
            row["intervals"].get(key),
            "" if row[key] is None else behind_gold(project, row["annotator_id"], **filters, show=show),
            row.get("is_weak", False),
        )
        for key, show in shown.items()
    ]


def _or_not_enough(aspect: Aspect, value: float | None) -> float | str | None:
    return value if aspect.is_enough else NOT_ENOUGH
