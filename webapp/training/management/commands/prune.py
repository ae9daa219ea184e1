from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.models import Project
from annotation.projects import project_named
from webapp.training.pruning import KEEP, prune


class Command(SituateCommand):
    help = "Remove old model versions and their snapshots. Live versions, and those that they replaced, always stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", nargs="?", help="every project, if left out")
        parser.add_argument("--keep", type=int, default=KEEP, help=f"the newest versions of each kind (default {KEEP})")
        parser.add_argument("--dry-run", action="store_true", help="only say what would go")

    def run(self, **options: Any) -> None:
        for project in [project_named(options["project"])] if options["project"] else Project.objects.all():
            pruned = prune(project, options["keep"], dry_run=options["dry_run"])
            self.stdout.write(f"{project.slug}: {'would remove' if options['dry_run'] else 'removed'} {pruned}")
