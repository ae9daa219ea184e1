from argparse import ArgumentParser
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column as TerminalColumn
from rich.table import Table as TerminalTable

from annotation.commands import SituateCommand
from annotation.comparisons import against_gold
from annotation.projects import project_named
from annotation.quality import report, tables
from annotation.quality.pairs import between_annotators
from annotation.quality.warnings import warnings_of
from modeling.tables import Table


class Command(SituateCommand):
    help = "Score each annotator against gold and against the others, on every answer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--json", action="store_true", help="print every figure as one JSON object")

    def run(self, **options: Any) -> None:
        project = project_named(options["project"])
        scored = against_gold(project, complete=True)
        between = between_annotators(project, complete=True, progress=self.progress)
        warnings = warnings_of(project, scored)
        if options["json"]:
            figures = report.gold_report(scored) | report.pairs_report(between)
            self.print_json(figures | {"warnings": [notice._asdict() for notice in warnings]})
            return
        for notice in warnings:
            self.stdout.write(f"Warning: {notice.message}\n\n")
        if scored.comparisons:
            self._print(tables.gold_table(project, scored, report.by_annotator(scored)))
            self._print(tables.source_table(project, scored))
        else:
            self.stdout.write("Nobody has answered a gold sentence yet.\n\n")
        self._print(tables.overall_table(project, between))

    def _print(self, table: Table) -> None:
        columns = (
            TerminalColumn(column.title, justify="right" if column.format else "left") for column in table.columns
        )
        shown = TerminalTable(*columns, title=table.title, title_justify="left", box=box.SIMPLE_HEAD)
        for row in table.shown_rows:
            shown.add_row(*(cell.text for cell in row))
        console = Console(markup=False, emoji=False, highlight=False, width=120)
        with console.capture() as captured:
            console.print(shown)
        self.stdout.write(captured.get())
