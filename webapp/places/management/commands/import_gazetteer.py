from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing.options import add_read_arguments, read_options
from modeling.errors import SituateError
from modeling.places import importing
from modeling.places.user_files import TABLE_COLUMNS
from modeling.progress import portion
from webapp.places import gazetteer


class Command(SituateCommand):
    help = "Add places to the built-in ones, for every project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", metavar="FILE", help="a GeoNames dump, or a table of name, lat, lon")
        parser.add_argument("--list", action="store_true", help="print the id, size and name of each import")
        parser.add_argument("--remove", metavar="ID", help="remove an import")
        add_read_arguments(parser, TABLE_COLUMNS)

    def run(self, files: list[str], **options: Any) -> None:  # type: ignore[override]
        if not (files or options["list"] or options["remove"]):
            raise SituateError("Name a file: a GeoNames dump such as SY.zip, or a table of name, lat, lon.")
        if options["remove"]:
            importing.remove_import(gazetteer.folder(), options["remove"])
        for done, file in enumerate(files):
            progress = portion(self.progress, done / len(files), (done + 1) / len(files))
            imported = importing.import_places(file, gazetteer.folder(), read_options(options), progress)
            self.stdout.write(gazetteer.described(*imported))
        for each in importing.list_imports(gazetteer.folder()) if options["list"] else ():
            self.stdout.write(f"{each.id}\t{each.places}\t{each.name}")
