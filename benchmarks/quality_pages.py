"""How long the sentence list, agreement and review pages take in a large project."""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import django

RUNS = 3


def measure(size: int) -> dict[str, dict[str, int]]:
    from django.test import Client

    from annotation.commands import migrate_if_needed
    from annotation.models import Project
    from benchmarks.quality_data import generate

    migrate_if_needed()
    project = Project.objects.first() or generate(size)
    client = Client(SERVER_NAME="127.0.0.1")
    lead = project.members.get(name="lead").user
    assert lead
    client.force_login(lead, "django.contrib.auth.backends.ModelBackend")
    annotator = project.members.get(name="annotator 0").pk
    pages = {
        "List": "sentences/",
        "List, near the end": f"sentences/?after={size - 100}",
        "List, disputed by one annotator": f"sentences/?status=disputed&annotator={annotator}",
        "List, unanswered": "sentences/?status=unanswered",
        "Search that finds nothing": "sentences/?q=westtown",
        "A sentence's history": f"sentences/{size // 2}/",
        "Progress": "sentences/progress/",
        "Agreement": "agreement/",
        "Agreement by source": "agreement/sources/",
        "Agreement over time": "agreement/time/",
        "Agreement between annotators": "agreement/pairs/",
        "Sentences behind a score": f"agreement/comparisons/?annotator={annotator}&show=missed",
        "Sentences behind alpha": "agreement/pairs/comparisons/",
        "Review": "review/",
        "Review, probably wrong": "review/doubted/",
        "Gold": "gold/",
    }
    figures = {}
    for name, path in pages.items():
        walls, cpus = [], []
        for _ in range(RUNS):
            wall, cpu = time.perf_counter(), time.process_time()
            status = client.get(f"/projects/{project.slug}/{path}").status_code
            if status != 200:
                raise RuntimeError(f"{path} answered {status}")
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
        figures[name] = {"wall_ms": round(1000 * median(walls)), "cpu_ms": round(1000 * median(cpus))}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the generated database for another run")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = options.keep / str(options.sentences) if options.keep else folder
        os.environ.update(SITUATE_HOME=str(home), DJANGO_SETTINGS_MODULE="webapp.settings", DATABASE_URL="")
        django.setup()
        figures = measure(options.sentences)
    if options.json:
        print(json.dumps(figures))
    else:
        for name, figure in figures.items():
            print(f"{name:34}{figure['wall_ms']:6} ms, {figure['cpu_ms']:5} ms of CPU")


if __name__ == "__main__":
    main()
