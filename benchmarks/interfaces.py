"""Times every feature through the API, the pages and the commands, at a usual size and ten times that."""

import argparse
import json
import os
import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from rich.console import Console
from rich.table import Table

from benchmarks.generated import Inputs, write_inputs
from benchmarks.routes import address, routes
from benchmarks.site import Site, Visitor
from benchmarks.tour import Tour


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def through_the_site(site: Site, inputs: Inputs, epochs: int) -> dict[str, float]:
    with site.up() as link:
        lead = Visitor(site.url).sign_up(link, "lead")
        tour = Tour(lead, "Site", inputs).take(epochs=epochs)
        times = {f"API: {step}": took for step, took in tour.seconds.items()}
        for name in routes():
            url = site.url + address(name, tour.made)
            if lead.get(url, allow_redirects=False).status_code == 200:
                times[f"GET: {name}"] = min(seconds(partial(lead.call, "GET", url)) for _ in range(2))
    return times


def through_commands(site: Site, inputs: Inputs, epochs: int) -> dict[str, float]:
    commands: list[tuple[object, ...]] = [
        ("import_labels", "Commands", inputs.labels),
        ("import_documents", "Commands", inputs.stories),
        ("import_posts", "Commands", inputs.posts),
        ("export_labels", "Commands"),
        ("agreement", "Commands", "--json"),
        ("train", "Commands", "bilstm", f"--epochs={epochs}"),
        ("train", "Commands", "locator"),
        ("link", inputs.questions),
        ("geocode", inputs.questions),
        ("extract", inputs.stories),
        ("locate", "Commands", inputs.posts),
        ("backup", site.home / "backup.zip"),
    ]
    return {
        f"Command: {line[0]} {line[2] if line[0] == 'train' else ''}".strip(): seconds(partial(site.command, *line))
        for line in commands
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000, help="labelled sentences, users, points and places")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="new for each run by default")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    times = {}
    for size in (options.size, 10 * options.size):
        with TemporaryDirectory() as folder:
            os.environ.update(DJANGO_SETTINGS_MODULE="webapp.settings", SITUATE_HOME=folder)
            django.setup()
            site, inputs = Site(Path(folder, "home")), write_inputs(Path(folder), size, options.seed)
            times[size] = through_the_site(site, inputs, options.epochs) | through_commands(
                site, inputs, options.epochs
            )
    if options.json:
        print(json.dumps({"seed": options.seed, "seconds": times}, indent=1))
        return
    usual, large = times.values()
    table = Table("Seconds", *(f"{size:,}" for size in times), "Growth", caption=f"Seed {options.seed}")
    for name in sorted(large, key=lambda name: (name.partition(":")[0], -large[name])):
        table.add_row(name, f"{usual[name]:.3f}", f"{large[name]:.3f}", f"{large[name] / usual[name]:.1f}×")
    Console().print(table)


if __name__ == "__main__":
    main()
