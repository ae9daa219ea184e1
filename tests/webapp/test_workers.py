"""Workers that are doubled, killed and interrupted, on this run's database and broker."""

import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from benchmarks import generated, servers
from benchmarks.site import Site, Visitor, wait_for
from tests import services

API = "/api/projects/workers"
ENDLESS = {"kind": "paper", "epochs": 200}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    with services.like_this_run() as environment:
        site = Site(folder / "home", environment | {"SITUATE_JOB_TIMEOUT": "6"})
        link = site.sign_in_link()
        with servers.web_server(site), servers.worker(site) as worker:
            lead = Visitor(site.url).sign_up(link, "lead")
            lead.new_project("Workers")
            labels = generated.write_inputs(folder, 200).labels.read_bytes()
            lead.finish("workers", lead.call("POST", f"{API}/labels/", files={"file": ("a.jsonl", labels)}))
            lead.finish("workers", lead.call("POST", f"{API}/models/", json={"kind": "paper", "epochs": 1}))
            yield SimpleNamespace(site=site, lead=lead, worker=worker)


def train(lab, **settings):
    return lab.lead.call("POST", f"{API}/models/", json=settings)


def in_epoch_two(lab, started):
    wait_for(lambda: lab.lead.job("workers", started.json()["id"])["points"])


def versions(lab):
    return [(version["number"], version["is_live"]) for version in lab.lead.call("GET", f"{API}/models/").json()]


def test_a_worker_killed_in_training_leaves_the_live_model_and_the_job_is_retried(lab):
    before, started = versions(lab), train(lab, kind="paper", epochs=15)
    in_epoch_two(lab, started)
    lab.worker.kill()
    assert versions(lab) == before
    lab.worker.start()
    lab.lead.finish("workers", started)
    assert lab.site.rows(f"SELECT attempt FROM jobs_job WHERE id = {started.json()['id']}") == [(2,)]
    assert len(versions(lab)) == len(before) + 1


def test_cancelling_stops_a_running_and_a_queued_job_within_seconds(lab):
    before, running, queued = versions(lab), train(lab, **ENDLESS), train(lab, **ENDLESS)
    in_epoch_two(lab, running)
    for started in (queued, running):
        assert lab.lead.call("DELETE", f"{API}/jobs/{started.json()['id']}/").json()["state"] == "cancelled"
    following = train(lab, kind="paper", epochs=1)
    wait_for(lambda: lab.lead.job("workers", following.json()["id"])["state"] != "queued", seconds=30)
    lab.lead.finish("workers", following)
    assert lab.site.rows(f"SELECT attempt FROM jobs_job WHERE id = {queued.json()['id']}") == [(0,)]
    assert len(versions(lab)) == len(before) + 1


def test_two_workers_share_an_extraction_and_a_job_delivered_twice_makes_one_version(lab):
    site, lead = lab.site, lab.lead
    rows = [{"id": number, "text": f"Police arrested {number} men in Lagos."} for number in range(4_000)]
    lead.finish("workers", lead.call("POST", f"{API}/documents/", files={"file": ("a.json", json.dumps(rows))}))
    workers = site.rows("SELECT name FROM jobs_worker")  # a killed one is still listed
    with servers.worker(site):
        wait_for(lambda: len(site.rows("SELECT name FROM jobs_worker")) > len(workers))
        extraction = lead.call("POST", f"{API}/extraction/", json={"types": ["arrest"]})
        parts = f"SELECT id FROM jobs_job WHERE parent_id = {extraction.json()['id']} AND state = 'running'"
        wait_for(lambda: len(site.rows(parts)) == 2, seconds=60)  # each worker takes one at a time
        assert lead.finish("workers", extraction)["counts"]["events"] == len(rows)

        # Second, because a worker may then start its process anew, and take no part meanwhile.
        before, started = versions(lab), train(lab, kind="paper", epochs=5)
        again = f"from webapp.celery import run_job; run_job.apply_async([{started.json()['id']}], queue='long')"
        site.command("shell", "-c", again)
        lead.finish("workers", started)
        assert len(versions(lab)) == len(before) + 1
    if (site.home / "broker.sqlite3").exists():
        site.command("shell", "-c", "from webapp.jobs.chores import empty_broker; empty_broker()")
        with closing(sqlite3.connect(site.home / "broker.sqlite3")) as broker:
            assert broker.execute("SELECT COUNT(*) FROM kombu_message WHERE NOT visible").fetchone() == (0,)
