from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.formats import read_labels
from annotation.importing import store_labels
from annotation.importing.options import add_encoding_argument
from annotation.models import GoldItem
from annotation.projects import project_named
from modeling.progress import portion


class Command(SituateCommand):
    help = "Import labelled sentences from Situate, Prodigy, Label Studio or doccano. Creates the project if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file")
        add_encoding_argument(parser)
        parser.add_argument("--gold", choices=GoldItem.Use.values, help="store the labels as gold, for this use")
        parser.add_argument("--json", action="store_true", help="print the whole report as JSON")

    def run(self, **options: Any) -> None:
        file = read_labels(options["file"], options["encoding"], portion(self.progress, 0, 0.25))
        project = project_named(options["project"], create=True)
        imported = store_labels(project, file, portion(self.progress, 0.25, 1), as_gold=options["gold"])
        if options["json"]:
            self.print_json(imported.to_json())
        else:
            self.stdout.write("\n".join(imported.lines()))
