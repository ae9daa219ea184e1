"""How long a map of many generated events takes to open in Chromium, and what its other pages and exports cost."""

import argparse
import json
import os
import random
import shutil
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from typing import Any

import django

from benchmarks.servers import listens
from benchmarks.site import Site, wait_for

RUNS = 3
DRAWN = "document.querySelector('path.point') && document.querySelector('path.land')"


def generate(count: int, places: int) -> None:
    """Events over three years at real towns, half of them at a busy few, as in real news."""
    from django.utils import timezone

    from annotation.bulk import insert_rows
    from annotation.projects import create_project
    from modeling.places.gazetteer import builtin_file
    from modeling.places.store import Store
    from webapp.events.models import Event, Location, Mention, Passage

    chance, store = random.Random(0), Store(builtin_file())
    towns = store.places([number for number, _, _ in chance.sample(store.towns(0), places)])
    types, sources = ["attack", "protest", "arrest"], [f"Source {number}" for number in range(20)]
    summary = {"stories": count, "types": types, "sources": sources}
    run = create_project("Large").extractions.create(is_current=True, finished_at=timezone.now(), summary=summary)
    Location.objects.bulk_create(Location.of(run.pk, town, town.name) for town in towns)
    passages, events, mentions = [], [], []
    for pk in range(1, count + 1):
        town = towns[pk // 2 % places if pk % 2 else min(int(chance.paretovariate(0.5)), places) - 1]
        text = f"Gunmen attacked {town.name}, according to a statement that local officials gave to reporters there."
        passages.append((pk, run.pk, str(pk), 0, text))
        day = date(2016, 1, 1) + timedelta(chance.randrange(1096))
        kind, confidence = chance.choice(types), chance.random()
        events.append(
            {"id": pk, "run": run.pk, "passage": pk, "trigger_start": 7, "trigger_end": 15, "type": kind}
            | {"status": "happened", "date": str(day), "date_words": "", "actors": "[]", "targets": "[]"}
            | {"source": chance.choice(sources), "repeat_key": hash((kind, day)) >> 8}
        )
        mentions.append(
            {"run": run.pk, "event": pk, "name": town.name, "key": town.name.lower(), "name_start": 16}
            | {"name_end": 16 + len(town.name), "link_confidence": confidence, "guess": town.number}
            | {"guess_confidence": 1, "confidence": confidence, "place": town.number}
            | {"is_corrected": False, "is_kept": True}
        )
    insert_rows(Passage, ["id", "run", "document_key", "start", "text"], passages)
    for model, rows in ((Event, events), (Mention, mentions)):
        insert_rows(model, list(rows[0]), [tuple(row.values()) for row in rows])


def server_costs(client: Any) -> dict[str, Any]:
    pages = ["events/", "events/frame/", "events/?once=true", "events/frame/?once=true", "events/list/"]
    pages += ["places/?placed=true", "events/export.csv", "events/export.geojson", "events/export.html"]
    figures = {}
    for path in pages:
        seconds = []
        for _ in range(1 if "export" in path else RUNS):
            cpu = time.process_time()
            reply = client.get(f"/projects/large/{path}", headers={"accept-encoding": "gzip"})
            size = sum(map(len, reply))
            seconds.append(time.process_time() - cpu)
            if reply.status_code != 200:
                raise RuntimeError(f"{path} answered {reply.status_code}")
        figures[path] = {"cpu_s": round(median(seconds), 2), "kb": size // 1000}
    return figures


def opening(site: Site, cookies: dict[str, str]) -> dict[str, Any]:
    """From asking for the page until circles and land are drawn, with an empty browser cache each time."""
    from playwright.sync_api import sync_playwright

    walls, cpus = [], []
    with sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("SITUATE_BROWSER", "chromium"))
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        for _ in range(RUNS + 1):
            context = browser.new_context()
            context.add_cookies([{"name": name, "value": value, "url": site.url} for name, value in cookies.items()])
            page = context.new_page()
            tools = context.new_cdp_session(page)
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})
            started = time.perf_counter()
            page.goto(f"{site.url}/projects/large/events/", timeout=120_000)
            page.frames[1].wait_for_function(f"() => {DRAWN}", timeout=120_000)
            walls.append(time.perf_counter() - started)
            metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
            cpus.append(metrics["TaskDuration"])
            note = page.frames[1].inner_text("#note")
            context.close()
    return {"wall_s": round(median(walls[1:]), 2), "browser_cpu_s": round(median(cpus[1:]), 2), "note": note}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=150_000)
    parser.add_argument("--places", type=int, default=20_000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        site = Site(Path(home))
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(SITUATE_HOME=home, DJANGO_SETTINGS_MODULE="webapp.settings")
        django.setup()
        from django.contrib.auth.models import User
        from django.db import transaction
        from django.test import Client

        from annotation.commands import migrate_if_needed

        migrate_if_needed()
        with transaction.atomic():
            generate(options.events, options.places)
        client = Client(SERVER_NAME="127.0.0.1")
        client.force_login(User.objects.create_superuser("admin"), "django.contrib.auth.backends.ModelBackend")
        report = server_costs(client)
        with site.running("serve", "--port", site.port, "--processes", 1):
            wait_for(lambda: listens(site.port))
            report["opening the map"] = opening(site, {name: each.value for name, each in client.cookies.items()})
    print(json.dumps(report, indent=1) if options.json else "\n".join(f"{k}: {v}" for k, v in report.items()))


if __name__ == "__main__":
    main()
