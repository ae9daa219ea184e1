"""What the labelling benchmarks share: the sentences, an annotator who never pauses, and a meter."""

import json
import os
import time
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import requests

from benchmarks.data import DATA
from benchmarks.site import Site, Visitor

Json = dict[str, Any]
CORPUS = DATA / "event_location" / "labeled_text.jsonl.zip"
MOST_ANSWERS = 500  # per annotator and phase, as in the Label Studio script


def corpus_json() -> bytes:
    with zipfile.ZipFile(CORPUS) as archive:
        return archive.read("labeled_text.jsonl")


def upload_of(records: Sequence[Json], count: int) -> bytes:
    """The corpus, over and over. Every row is numbered, since Situate would store a repeated sentence once."""
    rows = ({"text": f"{records[n % len(records)]['text']} [{n}]", "row": n % len(records)} for n in range(count))
    return json.dumps(list(rows)).encode()


def import_documents(lead: Visitor, project: str, upload: bytes) -> Json:
    started = lead.call("POST", f"/api/projects/{project}/documents/", files={"file": ("tasks.json", upload)})
    return lead.finish(project, started, seconds=3_600)


class TirelessAnnotator:
    """Makes the calls of the labelling page, and gives the corpus's own label for each sentence."""

    def __init__(self, visitor: Visitor, project: str, records: Sequence[Json]) -> None:
        self.visitor, self.records, self.url = visitor, records, f"/api/projects/{project}/queue/"
        page = visitor.call("GET", f"/projects/{project}/label/").text
        self.hold = int(page.partition('data-hold="')[2].partition('"')[0])
        self.tasks: list[Json] = []
        self.handed_out: set[str] = set()
        self.errors: Counter[str] = Counter()

    def work(self, deadline: float = float("inf"), most: int = MOST_ANSWERS) -> list[float]:
        """The seconds that each answer took."""
        times: list[float] = []
        self._post({})
        while self.tasks and len(times) < most and (began := time.monotonic()) < deadline:
            task = self.tasks[0]
            if self._post({"assignment": task["id"], "key": uuid4().hex, "events": self._events(task), "seconds": 1}):
                times.append(time.monotonic() - began)
            elif self.errors.total() > most:
                break
        return times

    def _post(self, body: Json) -> bool:
        have = [task["id"] for task in self.tasks]
        try:
            reply = self.visitor.call("POST", self.url, json=body | {"hold": self.hold, "have": have}).json()
        except requests.RequestException as error:
            self.errors[type(error).__name__ if error.response is None else str(error.response.status_code)] += 1
            return False
        self.tasks = [task for task in self.tasks + reply["tasks"] if task["id"] in reply["held"]]
        self.handed_out.update(repr((task["tokens"], task["spaces"])) for task in reply["tasks"])
        return True

    def _events(self, task: Json) -> list[Json]:
        number = "".join(task["tokens"]).rpartition("[")[2].removesuffix("]")
        spans = self.records[int(number) % len(self.records)].get("spans", []) if number.isdigit() else []
        found: dict[str, list[list[int]]] = {"VERB": [], "LOCATION": []}
        for span in spans:
            if span.get("token_end", len(task["tokens"])) < len(task["tokens"]):
                found[span["label"]].append([span["token_start"], span["token_end"] + 1])
        return [{"verb": (found["VERB"] or [[0, 1]])[0], "locations": found["LOCATION"]}]


def labelling_phase(site: Site, team: Sequence[TirelessAnnotator], seconds: float, most: int = MOST_ANSWERS) -> Json:
    with measured(site) as result, ThreadPoolExecutor(len(team)) as pool:
        deadline = time.monotonic() + seconds
        times = sorted(
            took for each in pool.map(lambda annotator: annotator.work(deadline, most), team) for took in each
        )
    return result | {
        "annotators": len(team),
        "cycles": len(times),
        "per_s": round(len(times) / result["wall_s"], 2),
        "p50_ms": round(1000 * times[len(times) // 2]),
        "p95_ms": round(1000 * times[len(times) * 95 // 100]),
        "web_cpu_ms_per_cycle": round(1000 * result["web_cpu_s"] / len(times), 2),
    }


@contextmanager
def measured(site: Site) -> Iterator[Json]:
    """Adds wall time, the CPU time of the web server and of the whole site, and the web server's memory. Linux only."""
    result: Json = {}
    started, (web_before, all_before, _) = time.monotonic(), _usage(site)
    yield result
    result["wall_s"] = round(time.monotonic() - started, 2)
    web, everything, resident = _usage(site)
    result["web_cpu_s"], result["server_cpu_s"] = round(web - web_before, 2), round(everything - all_before, 2)
    result["web_rss_mib"] = resident // 2**20


def _usage(site: Site) -> tuple[float, float, int]:
    web, everything, resident = 0.0, 0.0, 0
    for child in _children(site.process.pid):
        stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in (child, *_children(child))]
        seconds = sum(int(ticks) for stat in stats for ticks in stat[11:15]) / os.sysconf("SC_CLK_TCK")
        everything += seconds
        if b"granian" in Path(f"/proc/{child}/cmdline").read_bytes():
            web, resident = seconds, sum(int(stat[21]) for stat in stats) * os.sysconf("SC_PAGE_SIZE")
    return web, everything, resident


def _children(pid: int) -> list[int]:
    return [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def show(result: Json, as_json: bool) -> None:
    print(json.dumps(result, indent=2) if as_json else "\n".join(f"{name}: {value}" for name, value in result.items()))
