import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotation.commands import SituateCommand
from modeling.downloads import spacy_pipeline
from modeling.errors import SituateError
from webapp.accounts.links import administrator_link
from webapp.jobs import processes
from webapp.jobs.models import Queue

HOST = "127.0.0.1"


class Command(SituateCommand):
    help = "Start the web server and the workers on this machine, and print a link to sign in with."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def run(self, **options: Any) -> None:
        port = options["port"]
        commands = [processes.web_server(HOST, port), *map(processes.worker, Queue)]
        try:
            spacy_pipeline()
        except SituateError as error:
            self.note(f"{error}\nLabelling works without it; suggestions and training do not.")

        def announce() -> bool:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, port)):
                    return False
            self.note(f"Situate is running, with its data in {settings.HOME}. Ctrl-C stops it. Sign in here:")
            self.stdout.write((settings.SITE_URL or f"http://{HOST}:{port}") + administrator_link())
            self.stdout.flush()
            return True

        processes.supervise(commands, announce)
