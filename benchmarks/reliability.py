"""Kills the web server, the worker, Redis and PostgreSQL in turn, while eight annotators work and models train."""

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any
from uuid import UUID, uuid4

import requests

from benchmarks import generated, servers
from benchmarks.generated_users import write_user_info
from benchmarks.servers import Server
from benchmarks.site import Site, Visitor, wait_for
from modeling.user_geolocation.synthetic import sample_users

ANNOTATORS = 8
PROJECT = "kills"
API = f"/api/projects/{PROJECT}"
SECONDS_PER_ANSWER = 0.3


@contextmanager
def team_server(home: Path, web_processes: int = 1) -> Iterator[tuple[Site, Visitor, dict[str, Server]]]:
    """The site, its administrator, and its servers by name."""
    with ExitStack() as stack:
        database_url, database = stack.enter_context(servers.postgresql())
        broker_url, broker = stack.enter_context(servers.redis())
        site = Site(home, {"DATABASE_URL": database_url, "CELERY_BROKER_URL": broker_url, "SITUATE_JOB_TIMEOUT": "6"})
        link = site.sign_in_link()
        worker = stack.enter_context(servers.worker(site))
        web = stack.enter_context(servers.web_server(site, web_processes))
        named = {"web": web, "worker": worker, "redis": broker, "postgresql": database}
        yield site, Visitor(site.url).sign_up(link, "lead"), named


def insist(request: Callable[[], requests.Response]) -> Any:
    """Repeat a request until the site is back, as the labelling page does."""

    def attempt() -> list[Any] | None:
        try:
            return [request().json()]
        except requests.RequestException as error:
            if error.response is not None and error.response.status_code < 500:
                raise
            time.sleep(0.3)
            return None

    return wait_for(attempt)[0]


def annotate(visitor: Visitor, acknowledged: list[UUID], stop: Event) -> None:
    def send(body: dict[str, Any]) -> list[dict[str, Any]]:
        return insist(lambda: visitor.call("POST", f"{API}/queue/", json=body))["tasks"]

    tasks = send({})
    while not stop.wait(SECONDS_PER_ANSWER):
        key = uuid4()
        tasks = send({"assignment": tasks[0]["id"], "key": key.hex, "events": [{"verb": [1, 2], "locations": []}]})
        acknowledged.append(key)


def keep_training(lead: Visitor, stop: Event) -> None:
    while not stop.wait(0.5):
        if all(job["ended_at"] for job in insist(lambda: lead.call("GET", f"{API}/jobs/"))):
            insist(lambda: lead.call("POST", f"{API}/models/", json={"kind": "locator"}))


def kill_in_turn(folder: Path, rounds: int, seed: int = 0) -> dict[str, Any]:
    chance, stop, acknowledged = random.Random(seed), Event(), list[UUID]()
    write_user_info(sample_users(200), folder / "posts.gz")
    stories = json.dumps(list(generated.stories(1_000 * rounds)))
    with team_server(folder / "home") as (site, lead, named), ThreadPoolExecutor(ANNOTATORS + 1) as pool:
        lead.new_project(PROJECT)
        files = {
            "documents": ("stories.json", stories),
            "users/posts": ("posts.gz", (folder / "posts.gz").read_bytes()),
        }
        for route, file in files.items():
            lead.finish(PROJECT, lead.call("POST", f"{API}/{route}/", files={"file": file}))
        team = [lead.invite(PROJECT, f"annotator{number}") for number in range(ANNOTATORS)]
        work = [pool.submit(annotate, each, acknowledged, stop) for each in team]
        work.append(pool.submit(keep_training, lead, stop))

        def has_answers(count: int) -> Callable[[], bool]:
            return lambda: len(acknowledged) >= count or any(each.done() for each in work)

        try:
            for name, server in [*named.items()] * rounds:
                wait_for(has_answers(len(acknowledged) + 3 * ANNOTATORS))
                wait_for(lambda: site.rows("SELECT id FROM jobs_job WHERE state = 'running'"))
                time.sleep(chance.random() / 2)
                print(f"{time.strftime('%X')} Killing {name} after {len(acknowledged)} answers", file=sys.stderr)
                server.kill()
                server.start()
            wait_for(has_answers(len(acknowledged) + 3 * ANNOTATORS))
        finally:
            stop.set()
        for each in work:
            each.result()
        return {"kills": rounds * len(named)} | _audit(site, lead, acknowledged)


def _audit(site: Site, lead: Visitor, acknowledged: list[UUID]) -> dict[str, Any]:
    with suppress(TimeoutError):
        wait_for(lambda: not site.rows("SELECT id FROM jobs_job WHERE ended_at IS NULL AND queue = 'long'"))
    stored = Counter(key for (key,) in site.rows("SELECT client_key FROM annotation_answer"))
    jobs = site.rows("SELECT state, crashes, ended_at FROM jobs_job WHERE name = 'train'")
    versions = [version["id"] for version in insist(lambda: lead.call("GET", f"{API}/models/"))]
    return {
        "acknowledged": len(acknowledged),
        "lost": sum(key not in stored for key in acknowledged),
        "extra": stored.total() - sum(key in stored for key in acknowledged),
        "trainings": Counter(state for state, _, _ in jobs),
        "retries": sum(crashes for _, crashes, _ in jobs),
        "stuck_jobs": sum(ended is None for _, _, ended in jobs),
        "versions": len(versions),
        # A download checks each of the model's files against its checksum.
        "damaged_versions": sum(not lead.get(f"{site.url}{API}/models/{pk}/download/").ok for pk in versions),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="how often each of the four is killed")
    with TemporaryDirectory() as folder:
        print(json.dumps(kill_in_turn(Path(folder), parser.parse_args().rounds), indent=1))


if __name__ == "__main__":
    main()
