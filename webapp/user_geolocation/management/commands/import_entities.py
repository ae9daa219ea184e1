from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing.options import add_encoding_argument
from annotation.projects import project_named
from modeling.entities.conll import read_conll
from webapp.user_geolocation.importing import ENTITY_SPLITS, store_entities


class Command(SituateCommand):
    help = "Import CoNLL entity labels for the tagger. Creates the project if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file")
        parser.add_argument("--split", choices=ENTITY_SPLITS, required=True)
        add_encoding_argument(parser)

    def run(self, **options: Any) -> None:
        posts = list(read_conll(options["file"], options["encoding"], self.progress))
        result = store_entities(project_named(options["project"], create=True), posts, options["split"])
        self.stdout.write(result["summary"])
