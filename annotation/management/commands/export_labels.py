from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.exporting import export_labels
from annotation.formats import WRITERS
from annotation.projects import project_named


class Command(SituateCommand):
    help = "Print a project's sentences with their answers and gold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--format", choices=WRITERS, default="situate")
        parser.add_argument("--resolved", action="store_true", help="the labels that count, not every answer")
        parser.add_argument("--labelled-only", action="store_true", help="leave out sentences without labels")

    def run(self, **options: Any) -> None:
        chunks = export_labels(
            project_named(options["project"]),
            options["format"],
            self.progress,
            resolved=options["resolved"],
            labelled_only=options["labelled_only"],
        )
        # Bytes where they are possible, so that the file is UTF-8 whatever the terminal's encoding.
        binary = getattr(self.stdout, "buffer", None)
        for chunk in chunks:
            if binary:
                binary.write(chunk)
            else:
                self.stdout.write(chunk.decode(), ending="")
        self.stdout.flush()
