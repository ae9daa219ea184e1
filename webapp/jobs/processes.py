"""The command lines of the web server and the workers, and running several of them as one."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from django.conf import settings

from modeling.errors import SituateError
from webapp.jobs.models import Queue

SHORTEST_HEALTHY_RUN_SECONDS = 10


def web_server(host: str, port: int, processes: int = 1) -> list[str]:
    with socket.socket() as probe:
        # granian shares ports, so a second site would silently get half of the first one's requests.
        if probe.connect_ex((host, port)) == 0:
            raise SituateError(f"Port {port} is in use, perhaps by Situate itself. Choose another with --port.")
    options = f"--interface wsgi --no-ws --host {host} --port {port} --workers {processes} --blocking-threads 8"
    return _module(
        "granian", *options.split(), "--log-level=error", "--respawn-failed-workers", "webapp.wsgi:application"
    )


def worker(queue: Queue, concurrency: int = 2) -> list[str]:
    """The quick worker is one process that keeps its models loaded."""
    pool = ["--pool=solo", "--concurrency=1"] if queue == Queue.QUICK else [f"--concurrency={concurrency}"]
    name = f"--hostname={queue}-{os.getpid()}@%h"
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    command = _module("celery", "--app=webapp.celery", "--quiet", "worker", f"--queues={queue}", name, *pool, *quiet)
    return ["nice", *command] if queue == Queue.LONG else command  # labelling comes before training


def supervise(commands: Sequence[list[str]], when_started: Callable[[], bool] = lambda: True) -> None:
    """Run the commands until Ctrl-C, and start again any that dies. `when_started` is tried until it succeeds."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    running: dict[int, tuple[subprocess.Popen[bytes], float]] = {}
    started = False
    try:
        while True:
            for number, command in enumerate(commands):
                if number in running and running[number][0].poll() is not None:
                    process, since = running.pop(number)
                    _kill(process)
                    if time.monotonic() - since < SHORTEST_HEALTHY_RUN_SECONDS:
                        raise SituateError(f"This stopped at once, for the reason above: {' '.join(command)}")
                if number not in running:
                    running[number] = _launch(command), time.monotonic()
            started = started or when_started()
            time.sleep(0.5 if started else 0.05)
    except KeyboardInterrupt:
        pass
    finally:
        for process, _ in running.values():
            _kill(process)


def _module(*arguments: str) -> list[str]:
    # -P keeps a `webapp` folder in the user's working directory from shadowing Situate's.
    return [sys.executable, "-P", "-m", *arguments]


def _launch(command: list[str]) -> subprocess.Popen[bytes]:
    search_path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": search_path, "SITUATE_HOME": str(settings.HOME)}
    return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr, process_group=0)


def _kill(process: subprocess.Popen[bytes]) -> None:
    # Answers and jobs survive a kill at any moment, and a polite stop would wait for training to end.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
