"""The programs that some tests need."""

import os
import secrets
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import cycle
from threading import Thread
from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks.servers import SEARCH_PATH

REDIS_DATABASES = cycle(map(str, range(1, 16)))


def program(name):
    """Its path. A test skips for want of it, except in CI, which installs every one."""
    path = shutil.which(name, path=SEARCH_PATH)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
    return path


@contextmanager
def like_this_run():
    """The environment for a new site on the same kinds of database and broker as the tests."""
    environment = {name: os.environ[name] for name in ("DATABASE_URL", "CELERY_BROKER_URL") if os.environ.get(name)}
    if "CELERY_BROKER_URL" in environment:  # sites that shared a queue would take each other's messages
        environment["CELERY_BROKER_URL"] = (
            urlsplit(environment["CELERY_BROKER_URL"])._replace(path=next(REDIS_DATABASES)).geturl()
        )
    if "DATABASE_URL" not in environment:
        yield environment
        return
    server, name = environment["DATABASE_URL"], f"situate_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield environment | {"DATABASE_URL": urlsplit(server)._replace(path=name).geturl()}
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def served(folder):
    """The address of a local web server for the folder's files."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
