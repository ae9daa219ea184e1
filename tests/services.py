"""The programs that some tests need."""

import os
import secrets
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest


def program(name):
    """Its path. A test skips for want of it, except in CI, which installs every one."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
    return path


@contextmanager
def like_this_run():
    """The environment for a new site on the same kinds of database and broker as the tests."""
    environment = {name: os.environ[name] for name in ("DATABASE_URL", "CELERY_BROKER_URL") if os.environ.get(name)}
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
