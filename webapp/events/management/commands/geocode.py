from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing.options import add_encoding_argument
from annotation.projects import project_named
from modeling.errors import SituateError
from modeling.files import read_json
from modeling.spans import Span
from webapp.events.geocoding import Geocoder, read_request


class Command(SituateCommand):
    help = 'Put place names on coordinates. Prints each line again, with "resolved".'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help='lines like {"text": "Fire in Paris, TX", "places": [[8, 13]]}')
        parser.add_argument("--country", action="append", default=[], metavar="XX", help="prefer places in it")
        parser.add_argument("--project", help="use its focus countries and corrections")
        add_encoding_argument(parser)

    def run(self, **options: Any) -> None:
        geocoder = Geocoder(project_named(options["project"]) if options["project"] else None, options["country"])
        count = sum(1 for _ in _requests(options))  # a bad line is told before anything is printed
        for done, (record, text, spans) in enumerate(_requests(options), 1):
            self.progress(f"Text {done:,} of {count:,}", done / count)
            self.print_line(record | {"resolved": geocoder.resolve(text, spans)})


def _requests(options: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str, list[Span]]]:
    for position, record in read_json(options["file"], options["encoding"]):
        try:
            text, spans = read_request(record)
        except SituateError as error:
            raise position.error(error) from error
        yield record, text, spans
