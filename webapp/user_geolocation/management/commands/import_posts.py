from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing.options import add_read_arguments, read_options
from annotation.projects import find_project, project_named
from modeling.user_geolocation.layouts import POST_COLUMNS
from modeling.user_geolocation.posts import MIN_GEOTAGS
from modeling.user_geolocation.users import SPLITS
from webapp.user_geolocation.importing import PostsFile


class Command(SituateCommand):
    help = "Import posts of users with known homes. Creates the project if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", help="user_info, full_text.txt, CSV, xlsx, JSONL or Twitter JSON, maybe compressed")
        parser.add_argument("--split", choices=SPLITS, help="by default the file's own, else split by user")
        parser.add_argument("--min-geotags", type=int, default=MIN_GEOTAGS, help="for a user with no home")
        add_read_arguments(parser, POST_COLUMNS)

    def run(self, **options: Any) -> None:
        choices = options["split"], options["min_geotags"], find_project(options["project"])
        file = PostsFile(options["file"], read_options(options), self.progress, *choices)
        result = file.store(project_named(options["project"], create=True))
        self.stdout.write("\n".join([result["summary"], *result["notes"]]))
