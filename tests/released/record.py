"""Fills a site with one of everything, and packs its home, a backup, its exports and what it answers.

Run it once for each released format, from a checkout of that release and with that release's environment:

    PYTHONPATH=. .venv/bin/python path/to/record.py format-1.tar.xz

All text is invented, and all labels are made by this script.
"""

import json
import os
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path
from uuid import uuid4

import django

from benchmarks import site as sites
from benchmarks.generated import write_inputs
from benchmarks.routes import address, routes
from benchmarks.servers import web_server
from benchmarks.tour import Tour
from tests.tiny_encoder import save_tiny_encoder

STORIES = """id,date,source,text,desk
a,2024-03-07,Wire,"Jets bombed Hama and Homs on Tuesday. Rebels did not attack Aleppo. Police will arrest them.",East
b,2024-03-07,Radio,"Jets bombed Hama on Tuesday. Gunmen attacked Qwertabad in Idlib province.",East
c,,Wire,"=Troops shelled Ségou, Mali. Police detained ten men in Paris and Zorvania.",West
d,2024-03-09,,"Students protested in Lagos yesterday. Soldiers attacked and captured Kidal. \
Rebels shelled Xqzvanthorp.",West
"""
ENTITIES = "Rain O\nin O\nOslo B-geo-loc\nagain O\n{number} O\n\n"
FILTERS = ["", "once=true", "unreal=true", "type=attack&since=2024-03-05", "source=Wire&confidence=0.5"]
# What these say depends on the clock, on the software or on the built-in places, and not only on what was stored.
UNSTORED = {"api_docs", "api_schema", "api_progress", "api_place_search"}


def fill(site, lead):
    tour = Tour(lead, "Tour", write_inputs(Path("inputs"), 120)).take(epochs=1)
    api = f"/api/projects/{tour.project}"

    def post(route, visitor=lead, **body):
        return visitor.call("POST", f"{api}/{route}", json=body)

    lead.finish(tour.project, lead.call("POST", f"{api}/documents/", files={"file": ("more.csv", STORIES)}))
    post("event-types/", name="bombing", rules=[{"verbs": ["bomb", "shell"]}])
    post("places/corrections/", name="Zorvania", not_a_place=True)
    lead.finish(tour.project, post("extraction/", types=["all"]))
    post("places/corrections/", name="Qwertabad", lat=35.9, lon=36.6)
    sample = post("event-samples/", size=5).json()["id"]
    item = lead.call("GET", f"{api}/event-samples/{sample}/items/").json()[0]["id"]
    lead.call("PUT", f"{api}/event-sample-items/{item}/", json={"verdict": "right"})
    tour.made |= {"sample": sample, "event": lead.call("GET", f"{api}/events/").json()[0]["id"]}
    post(f"events/{tour.made['event']}/label/")

    annotator = lead.invite(tour.project, "annotator")
    first, second, third, *_ = post("queue/", annotator, hold=6).json()["held"]
    for verdict in ("no_location", "not_event"):
        post("queue/", annotator, assignment=first, key=uuid4().hex, events=[{"verb": [1, 2], "verdict": verdict}])
    post("queue/", annotator, assignment=second, flag="Which verb?")
    post("queue/", annotator, assignment=third, skip=True)
    case = lead.call("GET", f"{api}/review/").json()["results"][0]
    post(f"sentences/{case['sentence']}/decisions/", events=[{"verb": [1, 2]}], last_answer_id=10**6)

    Path("entities.conll").write_text("".join(ENTITIES.format(number=number) for number in range(120)))
    site.command("import_entities", "Tour", "entities.conll", "--split", "train")
    site.command("train", "Tour", "entities", "--epochs", 1, "--encoder", save_tiny_encoder("encoder"))
    return tour.made


def replies(lead, made):
    api = f"/api/projects/{made['project']}"
    paths = [address(name, made) for name in routes() if name.startswith("api_") and name not in UNSTORED]
    for filters in FILTERS:
        paths += [f"{api}/events/{route}{filters}" for route in ("?limit=1000&", "counts/?", "export/?format=geojson&")]
    paths += [f"{api}/events/?placed={placed}" for placed in ("yes", "unresolved", "nowhere")]
    paths += [f"{api}/places/names/?placed=true"]
    got = {path: lead.get(lead.url + path) for path in paths}
    return {
        path: r.json() for path, r in got.items() if r.ok and r.headers["Content-Type"].endswith(("/json", "+json"))
    }


def record():
    site = sites.Site(Path("home").resolve())
    with site.up() as link:
        lead = sites.Visitor(site.url).sign_up(link, "lead")
        made = fill(site, lead)
    api = f"/api/projects/{made['project']}"
    with web_server(site):
        # With no worker, these are still queued when the site is upgraded.
        other = lead.new_project("Waiting")
        lead.call("POST", f"/api/projects/{other}/documents/", files={"file": ("more.csv", STORIES)})
        lead.call("POST", f"{api}/extraction/", json={"types": ["attack"]})
        answers = {"made": made, "password": sites.PASSWORD, "token": lead.token(), "api": replies(lead, made)}
        Path("exports/events.csv").write_bytes(lead.call("GET", f"{api}/events/export/").content)
    for name in ("situate", "prodigy", "label-studio", "doccano", "csv"):
        Path("exports", name).write_text(site.command("export_labels", "Tour", "--format", name).stdout)
    commands = ["link inputs/questions.jsonl --project Tour", "locate Tour inputs/posts.gz", "agreement Tour --json"]
    answers["commands"] = {
        line: [*map(json.loads, site.command(*line.split()).stdout.splitlines())] for line in commands
    }
    Path("answers.json").write_text(json.dumps(answers))
    site.command("backup", "backup.zip")


def main(destination):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"DJANGO_SETTINGS_MODULE": "webapp.settings", "SITUATE_HOME": "unused"}
        django.setup()
        Path("inputs").mkdir()
        Path("exports").mkdir()
        record()
        Path("home/secret_key").unlink()
        with tarfile.open(destination, "w:xz") as archive:
            for name in ("home", "backup.zip", "exports", "inputs", "answers.json"):
                archive.add(name)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
