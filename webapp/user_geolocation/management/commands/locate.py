from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from annotation.importing.options import add_read_arguments, read_options
from annotation.projects import project_named
from modeling.user_geolocation.layouts import POST_COLUMNS
from modeling.user_geolocation.posts import read_unlocated
from webapp.user_geolocation.locating import locate


class Command(SituateCommand):
    help = "Print the centre of each user's predicted region, a JSON line each. Coordinates in the file are ignored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", help="posts, in any format that import_posts reads")
        add_read_arguments(parser, [column for column in POST_COLUMNS if column.role in ("user", "text", "handle")])

    def run(self, **options: Any) -> None:
        users = read_unlocated(options["file"], read_options(options), self.progress)
        for line in locate(project_named(options["project"]), users, self.progress):
            self.print_json(line)
