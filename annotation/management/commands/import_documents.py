from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing import check_documents, store_documents
from annotation.importing.options import add_read_arguments, read_options
from annotation.projects import project_named
from modeling.files import DOCUMENT_COLUMNS
from modeling.progress import portion


class Command(SituateCommand):
    help = "Import raw text to label or to extract events from. Creates the project if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", help="text, CSV, TSV, xlsx, JSON or JSONL; or a zip, gzip or folder of those")
        add_read_arguments(parser, DOCUMENT_COLUMNS)
        parser.add_argument("--one-per-line", action="store_true", help="each line of plain text is a document")
        parser.add_argument("--json", action="store_true", help="print the whole report as JSON")

    def run(self, **options: Any) -> None:
        checking = portion(self.progress, 0, 0.15)
        file = check_documents(options["file"], read_options(options), checking, one_per_line=options["one_per_line"])
        project = project_named(options["project"], create=True)
        imported = store_documents(project, file, portion(self.progress, 0.15, 1))
        if options["json"]:
            self.print_json(imported.to_json())
        else:
            self.stdout.write("\n".join(imported.lines()))
