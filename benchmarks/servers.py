"""Throwaway PostgreSQL and Redis servers on this machine.

`python -m benchmarks.servers COMMAND...` runs a command with DATABASE_URL and CELERY_BROKER_URL pointing at them.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from benchmarks.site import Site, free_port, wait_for

# Debian keeps PostgreSQL's server programs off the PATH.
SEARCH_PATH = os.pathsep.join([os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])


def descendants(pid: int) -> list[int]:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
    parents = [tuple(map(int, line.split())) for line in table.splitlines()]
    found = [pid]
    for ancestor in found:
        found += [child for child, parent in parents if parent == ancestor]
    return found


class Server:
    """A process that can be killed with all its children, and started again."""

    def __init__(self, launch: Callable[[], subprocess.Popen[bytes]], is_ready: Callable[[], bool]) -> None:
        self.launch, self.is_ready = launch, is_ready

    def start(self) -> None:
        self.process = self.launch()
        wait_for(self._is_ready_or_relaunched)

    def kill(self) -> None:
        for pid in descendants(self.process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self) -> Server:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()

    def _is_ready_or_relaunched(self) -> bool:
        if self.process.poll() is not None:  # PostgreSQL refuses to start until its killed children are gone
            self.process = self.launch()
        return self.is_ready()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def web_server(site: Site, processes: int = 1) -> Server:
    line = site.line("serve", "--port", site.port, "--processes", processes)
    return Server(lambda: subprocess.Popen(line, env=site.environment), lambda: listens(site.port))


def worker(site: Site, concurrency: int = 1) -> Server:
    line = site.line("worker", "--queue=long", "--concurrency", concurrency)
    return Server(lambda: subprocess.Popen(line, env=site.environment), lambda: True)


@contextmanager
def postgresql() -> Iterator[tuple[str, Server]]:
    programs = Path(shutil.which("initdb", path=SEARCH_PATH) or "initdb").parent
    user = "nobody" if os.geteuid() == 0 else None  # it will not run as root
    port = free_port()
    url = f"postgres://situate@127.0.0.1:{port}/postgres"

    def answers() -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True
        return False

    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        create = [
            str(programs / "initdb"),
            "--no-sync",
            "--auth=trust",
            "-Usituate",
            "-EUTF8",
            "--locale=C.UTF-8",
            folder,
        ]
        subprocess.run(create, user=user, cwd=folder, check=True, capture_output=True)
        serve = [str(programs / "postgres"), "-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", str(port)]
        with Server(
            lambda: subprocess.Popen(serve, user=user, cwd=folder, stderr=subprocess.DEVNULL), answers
        ) as server:
            yield url, server


@contextmanager
def redis() -> Iterator[tuple[str, Server]]:
    port = free_port()
    serve = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with Server(lambda: subprocess.Popen(serve, stdout=subprocess.DEVNULL), lambda: listens(port)) as server:
        yield f"redis://127.0.0.1:{port}", server


if __name__ == "__main__":
    with postgresql() as (database_url, _), redis() as (broker_url, _):
        environment = os.environ | {"DATABASE_URL": database_url, "CELERY_BROKER_URL": broker_url}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
