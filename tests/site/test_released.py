"""What each release stored opens whole, and gives the answers that it gave then. See tests/released/record.py."""

import csv
import io
import json
import re
import shutil
import tarfile
from pathlib import Path
from uuid import uuid4

import pytest

from annotation.exporting import export_labels
from annotation.importing import import_labels
from benchmarks.servers import web_server, worker
from benchmarks.site import Site, Visitor
from tests import services

CHECKOUT = Path(__file__).parents[2]
RELEASES = sorted((CHECKOUT / "tests/released").glob("*.tar.xz"))
API = "/api/projects/tour"


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name.partition(".")[0])
def released(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder)
    shutil.copytree(folder / "home", folder / "untouched")
    return folder


@pytest.fixture(scope="module")
def answers(released):
    return json.loads((released / "answers.json").read_text())


@pytest.fixture(scope="module", params=["home", "backup"])
def upgraded(request, released, tmp_path_factory):
    """The home as it was left, on SQLite; and its backup, restored onto the database of this run."""
    with services.like_this_run() as environment:
        if request.param == "home":
            site = Site(released / "home")
        else:
            site = Site(tmp_path_factory.mktemp("restored"), environment)
            site.command("import_gazetteer", "--list")  # a site that was started once has today's tables already
            site.command("restore", released / "backup.zip")
        with web_server(site):
            yield site


@pytest.fixture
def lead(upgraded, answers):
    visitor = Visitor(upgraded.url)
    visitor.headers["Authorization"] = f"Bearer {answers['token']}"
    return visitor


def losses(then, now, tolerance=1e-6, where=""):
    """Where `now` no longer says what `then` did. It may have more fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        parts = [(value, now.get(key, "missing"), key) for key, value in then.items()]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        parts = [(*pair, number) for number, pair in enumerate(zip(then, now, strict=True))]
    else:
        same = now == (pytest.approx(then, abs=tolerance) if isinstance(then, float) else then)
        return [] if same else [f"{where}: {then!r:.200} became {now!r:.200}"]
    return [loss for old, new, key in parts for loss in losses(old, new, tolerance, f"{where}/{key}")]


def rows(table):
    return list(csv.DictReader(io.StringIO(table)))


def lines(text):
    return [*map(json.loads, text.splitlines())]


def test_the_api_gives_the_same_answers(lead, answers, released):
    assert not losses(answers["api"], {path: lead.call("GET", path).json() for path in answers["api"]})
    exported = lead.call("GET", f"{API}/events/export/").content.decode()
    assert not losses(rows((released / "exports/events.csv").read_text()), rows(exported))


def test_the_labels_are_exported_the_same(lead, released):
    for name, read in {"situate": lines, "prodigy": lines, "doccano": lines, "label-studio": json.loads}.items():
        exported = lead.call("GET", f"{API}/labels/", params={"format": name}).content.decode()
        assert not losses(read((released / "exports" / name).read_text()), read(exported))


def test_the_stored_models_give_the_same_answers(answers, released, monkeypatch):
    monkeypatch.chdir(released)
    for line, printed in answers["commands"].items():
        # Processors with bfloat16 round confidences differently.
        assert not losses(printed, lines(Site(released / "untouched").command(*line.split()).stdout), tolerance=0.03)


def test_the_work_goes_on(upgraded, lead, answers):
    """Last, because it changes the site."""
    annotator = Visitor(upgraded.url).sign_in("annotator", answers["password"])
    earlier = annotator.call("GET", f"{API}/queue/history/").json()[-1]
    assert earlier["events"] == [{"verb": [1, 2], "verdict": "not_event", "locations": []}]
    edit = {"assignment": earlier["id"], "key": uuid4().hex, "events": [{"verb": [1, 2]}]}
    assert annotator.call("POST", f"{API}/queue/", json=edit).json()["tasks"]

    correction = {"name": "Homs", "lat": 10, "lon": 20}
    lead.call("POST", f"{API}/places/corrections/", json=correction)
    moved = [row for row in lead.call("GET", f"{API}/events/?source=Wire").json() if row["place_text"] == "Homs"]
    assert [(row["lat"], row["lon"]) for row in moved] == [(10, 20)] * 2

    with worker(upgraded):
        queued = {slug: lead.call("GET", f"/api/projects/{slug}/jobs/").json()[0]["id"] for slug in ("waiting", "tour")}
        assert lead.result_of("waiting", queued["waiting"])["added"]["documents"] == 4
        assert lead.result_of("tour", queued["tour"])["counts"]["events"]
        assert {row["type"] for row in lead.call("GET", f"{API}/events/").json()} == {"attack"}
        # Scoring reads the snapshot, and the study asks the tagger.
        assert lead.finish("tour", lead.call("POST", f"{API}/models/score/"))["summary"] == "Scored 1 of 1 versions."
        assert lead.finish("tour", lead.call("POST", f"{API}/users/study/"))["summary"]


@pytest.mark.parametrize("name", ["situate", "prodigy", "label-studio", "doccano"])
def test_an_export_imports_whole(released, name, project):
    exported = released / "exports" / name
    assert not import_labels(project, exported).report.count("left out")
    then, now = lines((released / "exports/situate").read_text()), lines(b"".join(export_labels(project)).decode())
    assert not losses(then, now) if name == "situate" else said(now) == said(then)


def said(sentences):
    return {
        (sentence["text"], answer["annotator"], json.dumps(answer["events"]))
        for sentence in sentences
        for answer in sentence["answers"]
    }


def test_the_imports_that_the_manual_shows_work():
    manual = "".join(path.read_text() for path in (CHECKOUT / "docs").glob("*.md"))
    statements = re.findall(r"^from modeling\S* import .*$", manual, re.MULTILINE)
    assert len(statements) >= 5
    exec("\n".join([*statements, "from modeling.linking.loading import load_linker"]))
