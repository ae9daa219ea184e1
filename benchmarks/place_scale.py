"""Time and peak memory of building the gazetteer, importing a large dump, and resolving many stories."""

import argparse
import json
import os
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random

from benchmarks.data import DATA
from modeling.places.gazetteer import Gazetteer
from modeling.places.importing import import_places
from modeling.places.resolver import Resolver

Figures = dict[str, float]


def first_use(folder: Path, _: int) -> Figures:
    os.environ["SITUATE_CACHE"] = str(folder)
    Gazetteer()
    build, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.process_time()
    gazetteer = Gazetteer()
    opened = time.process_time()
    gazetteer.search("Springfield")
    return {
        "build_cpu_seconds": round(build.ru_utime + build.ru_stime, 1),
        "build_peak_mb": build.ru_maxrss // 1024,
        "open_ms": round(1000 * (opened - start), 1),
        "search_ms": round(1000 * (time.process_time() - opened), 1),
    }


def import_rows(folder: Path, rows: int) -> Figures:
    """The dump is the Netherlands', repeated under new ids and names."""
    lines = (DATA / "geonames" / "NL.txt").read_text("utf-8").splitlines(keepends=True)
    with (folder / "dump.txt").open("w", encoding="utf-8") as dump:
        for row in range(rows):
            _, name, _, rest = lines[row % len(lines)].split("\t", 3)
            dump.write(f"{10**8 + row}\t{name} {row // len(lines)}\t\t{rest}")
    start = time.process_time()
    import_places(folder / "dump.txt", folder / "places")
    seconds = time.process_time() - start
    stored = sum(path.stat().st_size for path in (folder / "places").iterdir())
    return {"rows_per_cpu_second": round(rows / seconds), "stored_mb": stored // 2**20}


def resolve_stories(_: Path, count: int) -> Figures:
    """Each story names three towns drawn evenly from about 100,000, so the caches fill and keep turning over."""
    gazetteer, random = Gazetteer(), Random(0)
    names, resolver = [place.name for place in gazetteer.prominent_names(2_000).values()], Resolver(gazetteer)
    start = time.process_time()
    for _story in range(count):
        text = "".join(f"{name:<60.60}" for name in random.sample(names, 3))
        resolver.resolve(text, [(at, at + 60) for at in range(0, len(text), 60)])
    return {"stories_per_cpu_second": round(count / (time.process_time() - start))}


def _measured(step: Callable[[Path, int], Figures], size: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        return step(Path(folder), size) | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[300_000, 1_300_000])
    parser.add_argument("--stories", type=int, nargs="*", default=[5_000, 20_000])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    steps: dict[str, tuple[Callable[[Path, int], Figures], int]] = {"first use": (first_use, 0)}
    steps |= {f"import {rows:,} rows": (import_rows, rows) for rows in options.rows}
    steps |= {f"resolve {count:,} stories": (resolve_stories, count) for count in options.stories}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        report = {name: pool.submit(_measured, *step).result() for name, step in steps.items()}
    print(json.dumps(report, indent=1) if options.json else "\n".join(f"{name}: {report[name]}" for name in report))


if __name__ == "__main__":
    main()
