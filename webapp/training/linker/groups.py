"""What training found out about each annotator on each source."""

from modeling.linking.cards import GroupReport
from modeling.tables import Cell, Column, Table
from webapp.training.models import ModelVersion

COLUMNS = (
    *(Column("Annotator"), Column("Source"), Column("Verbs", ",")),
    *(Column("Model saw a place", ","), Column("Left out", ","), Column("Share", ".0%"), Column("Finding")),
)


def groups_of(version: ModelVersion) -> list[GroupReport]:
    return [GroupReport(**group) for group in version.card["groups"]]


def groups_table(version: ModelVersion) -> Table:
    rows = [
        [
            Cell(value, strong=group.flagged)
            for value in (
                *(group.annotator, group.source or "No source", group.examples, group.expected, group.missed),
                group.missed / group.expected if group.expected else None,
                "Misses places" if group.flagged else "",
            )
        ]
        for group in groups_of(version)
    ]
    note = (
        f"From the training of {version.label}. Each group is judged by a model that did not learn from them. "
        "“Left out” counts the verbs that were given no location although that model was sure of one."
    )
    return Table("groups", "Annotators by source", COLUMNS, rows, note)
