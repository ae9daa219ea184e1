from argparse import ArgumentParser
from typing import Any

from annotation.commands import SituateCommand
from webapp.jobs import processes
from webapp.jobs.models import Queue


class Command(SituateCommand):
    help = "Start workers alone. Any number of machines can, if they share the database, broker and SITUATE_HOME."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=Queue.values, help="serve only this queue")
        parser.add_argument("--concurrency", type=int, default=2, help="long jobs at once")

    def run(self, **options: Any) -> None:
        queues = [Queue(options["queue"])] if options["queue"] else list(Queue)
        processes.supervise([processes.worker(queue, options["concurrency"]) for queue in queues])
