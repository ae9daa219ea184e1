from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.commands import SituateCommand
from webapp.operations.backups import back_up


class Command(SituateCommand):
    help = "Write the database and all files to one zip file. The site may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> None:
        back_up(options["file"], self.progress)
        self.note(f"Backed up to {options['file']}.")
