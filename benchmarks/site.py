"""A real Situate in its own processes, driven over HTTP: for benchmarks, and for tests that need the real thing."""

import os
import re
import secrets
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg
import requests

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
PASSWORD = secrets.token_hex(12)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for[Value](condition: Callable[[], Value | None], seconds: float = 180) -> Value:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {condition}")
        time.sleep(0.05)
    return value


class Visitor(requests.Session):
    """One browser session, without the browser."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url, self.trust_env = url, False

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        """Raises for an error status."""
        self.headers["X-CSRFToken"] = self.cookies.get("situate_csrf") or ""
        options.setdefault("timeout", 600)
        response = self.request(method, self.url + path.removeprefix(self.url), **options)
        if not response.ok:
            raise requests.HTTPError(f"{response.status_code} {path}: {response.text[:500]}", response=response)
        return response

    def sign_up(self, link: str, name: str) -> Visitor:
        self.call("GET", link)
        self.call("POST", link, data={"username": name, "password1": PASSWORD, "password2": PASSWORD})
        return self

    def sign_in(self, name: str, password: str = PASSWORD) -> Visitor:
        self.call("GET", "/sign-in/")
        self.call("POST", "/sign-in/", data={"username": name, "password": password})
        return self

    def invite(self, project: str, name: str, role: str = "annotator") -> Visitor:
        link = self.call("POST", f"/api/projects/{project}/invitations/", json={"role": role}).json()["url"]
        return Visitor(self.url).sign_up(link, name)

    def new_project(self, name: str) -> str:
        return self.call("POST", "/api/projects/", json={"name": name}).json()["slug"]

    def token(self) -> str:
        return re.findall(r'class="secret">([^<]+)', self.call("POST", "/account/", data={"name": "script"}).text)[0]

    def job(self, project: str, job_id: int) -> dict[str, Any]:
        return self.call("GET", f"/api/projects/{project}/jobs/{job_id}/").json()

    def finish(self, project: str, started: requests.Response, seconds: float = 600) -> dict[str, Any]:
        """The result of the job that this request started. Raises unless it succeeds."""
        return self.result_of(project, started.json()["id"], seconds)

    def result_of(self, project: str, job_id: int, seconds: float = 600) -> dict[str, Any]:
        wait_for(lambda: self.job(project, job_id)["ended_at"], seconds)
        job = self.job(project, job_id)
        if job["state"] != "done":
            raise RuntimeError(f"{job['title']}: {job['state']}. {job['message']}")
        return job["result"]


class Site:
    def __init__(self, home: Path, environment: Mapping[str, str] = {}) -> None:
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "CELERY_BROKER_URL")
        }
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {**inherited, "SITUATE_HOME": str(home), **environment}

    def command(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(self.line(*arguments), env=self.environment, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(done.stderr)
        return done

    @contextmanager
    def running(self, *arguments: object) -> Iterator[subprocess.Popen[str]]:
        with subprocess.Popen(
            self.line(*arguments), env=self.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def up(self) -> Iterator[str]:
        """Run `up`, and give the one-time link that it prints."""
        with self.running("up", "--port", self.port) as self.process:
            assert self.process.stdout
            if not (link := self.process.stdout.readline().strip()):
                raise RuntimeError("Situate did not start.")
            yield link

    def cost(self, *arguments: object) -> dict[str, float]:
        """The time and peak memory of a command."""
        started = time.perf_counter()
        process = subprocess.Popen(self.line(*arguments), env=self.environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{arguments[0]} failed")
        cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
        return {"peak_mb": round(usage.ru_maxrss / 1024), "cpu_s": round(cpu, 1), "wall_s": round(wall, 1)}

    def sign_in_link(self) -> str:
        return urlsplit(self.command("sign_in_link").stdout.strip()).path

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Straight from the site's database."""
        url = self.environment.get("DATABASE_URL")
        database: Any = psycopg.connect(url) if url else sqlite3.connect(self.home / "situate.sqlite3", timeout=60)
        with closing(database):
            return database.execute(sql).fetchall()

    def line(self, *arguments: object) -> list[str]:
        return [sys.executable, str(MANAGE), *map(str, arguments)]
