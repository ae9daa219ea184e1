from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from webapp.jobs import processes


class Command(SituateCommand):
    help = "Start the web server alone, for a team server whose workers run apart from it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=2)

    def run(self, **options: Any) -> None:
        processes.supervise([processes.web_server(options["host"], options["port"], options["processes"])])
