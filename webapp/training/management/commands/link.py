import json
import tempfile
from argparse import ArgumentParser
from itertools import tee
from typing import Any

from annotation.commands import SituateCommand, migrate_if_needed
from annotation.projects import project_named
from modeling.errors import SituateError
from modeling.files import read_json
from webapp.training.live import linker_for


class Command(SituateCommand):
    help = 'Find where events happened. Reads JSON lines of {"text", "verb": [start, end]}, and adds "locations".'
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--project", help="use this project's live model, in place of the starter")
        parser.add_argument("--encoding", help="needed only if it is not UTF-8, UTF-16 or Windows-1252")

    def run(self, **options: Any) -> None:
        project = None
        if options["project"]:
            migrate_if_needed()
            project = project_named(options["project"])
        from modeling.linking.raw_text import link, read_request

        # The whole file is checked first, so that a bad line gives a message and never half of the output.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as checked:
            count = 0
            for position, row in read_json(options["file"], options["encoding"]):
                if not isinstance(row, dict) or not {"text", "verb"} <= row.keys():
                    raise position.error(
                        'a line needs "text" and "verb", as in {"text": "Jets hit Idlib", "verb": [5, 8]}.'
                    )
                try:
                    read_request(row["text"], row["verb"])
                except SituateError as error:
                    raise position.error(error) from error
                checked.write(json.dumps(row) + "\n")
                count += 1
                self.progress("Checking the file")
            checked.seek(0)
            rows, again = tee(map(json.loads, checked))
            answers = link(linker_for(project), (read_request(row["text"], row["verb"]) for row in again))
            for done, (row, answer) in enumerate(zip(rows, answers, strict=True), 1):
                row |= {"locations": answer.locations, "locations_confidence": round(answer.confidence, 4)}
                self.print_line(row)
                self.progress("Linking", done / count)
