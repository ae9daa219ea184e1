from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing import check_documents
from annotation.importing.options import add_read_arguments, read_options
from annotation.projects import project_named
from modeling.errors import SituateError
from modeling.files import DOCUMENT_COLUMNS
from modeling.progress import portion
from webapp.events.codebook import definitions
from webapp.events.geocoding import Geocoder
from webapp.training.live import label_of, linker_of, live_version


class Command(SituateCommand):
    help = "Find the events in documents and put them on coordinates. Prints a line of JSON for each event."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="text, CSV, TSV, xlsx, JSON or JSONL; or a zip, gzip or folder of those")
        parser.add_argument("--project", help="use its live model, event types, focus countries and corrections")
        parser.add_argument(
            "--type", action="append", default=[], help='an event type, or "all"; may be repeated (default: every verb)'
        )
        parser.add_argument("--country", action="append", default=[], metavar="XX", help="prefer places in it")
        add_read_arguments(parser, DOCUMENT_COLUMNS)
        parser.add_argument("--one-per-line", action="store_true", help="each line of plain text is a document")

    def run(self, **options: Any) -> None:
        project = project_named(options["project"]) if options["project"] else None
        types, geocoder = definitions(project, options["type"]), Geocoder(project, options["country"])
        checking = portion(self.progress, 0, 0.02)
        file = check_documents(options["file"], read_options(options), checking, one_per_line=options["one_per_line"])
        if blank := file.report.count("left out"):
            self.note(f"Rows without text, which are passed over: {blank:,}")

        from modeling.events.pipeline import Pipeline  # takes seconds, so the mistakes above are told first
        from modeling.events.rule_reader import RuleReader

        version = live_version(project)
        pipeline = Pipeline(RuleReader(types), linker_of(version), geocoder.resolver)
        unread = 0
        for done, (document, passages, problem) in enumerate(pipeline.extract(file.read()), 1):
            self.progress(f"Document {done:,} of {file.count:,}", done / file.count)
            if problem:
                unread += 1
                self.note(f"Could not read {document.id}: {problem}")
            for passage in passages:
                for event in passage.in_characters():
                    self.print_json(geocoder.line(document, passage, event) | {"model": label_of(version)})
        if unread == file.count:
            raise SituateError("No document could be read.")
