from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.commands import SituateCommand
from webapp.operations.backups import restore


class Command(SituateCommand):
    help = "Fill a new, empty site from a backup. Its database may be of another kind than the backup's."
    needs_database = False  # it creates the tables itself, as the backup needs them

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> None:
        restore(options["file"], self.progress)
        self.note(f"Restored into {settings.HOME}.")
