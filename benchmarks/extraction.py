"""Extraction beside a bare `nlp.pipe` over the same stories, and with --memory its peak memory as the stories grow."""

import argparse
import json
import random
import tempfile
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import batched
from pathlib import Path
from typing import Any

from annotation.formats import read_labels
from benchmarks import place_corpora
from benchmarks.data import DATA
from benchmarks.site import Site
from modeling.events.types import starter_types
from modeling.files import Document
from modeling.places.gazetteer import Gazetteer
from modeling.places.resolver import Resolver

ROUNDS = 3
WARM_UP = 5
SENTENCES_PER_STORY = 15
SIZES = (1_500, 15_000, 150_000)
ONE_MATCH_IN = 50
RUN_AS_A_JOB = "from benchmarks.extraction import extract_as_a_job; extract_as_a_job({!r})"


def corpora(count: int, seed: int) -> dict[str, list[str]]:
    """Local news, world news, and the event corpus's sentences, mostly about wars, strung into stories."""
    chance = random.Random(seed)
    texts = {name: [story.text for story in place_corpora.stories(name, "reporting")] for name in ("LGL", "GeoWebNews")}
    sentences = [
        each.text.strip() for each in read_labels(DATA / "event_location" / "labeled_text.jsonl.zip").sentences
    ]
    chance.shuffle(sentences)
    starts = range(0, len(sentences) - SENTENCES_PER_STORY, SENTENCES_PER_STORY)
    texts["Event corpus"] = [" ".join(sentences[start : start + SENTENCES_PER_STORY]) for start in starts]
    return {name: chance.sample(stories, min(count + WARM_UP, len(stories))) for name, stories in texts.items()}


def speed(texts: list[str]) -> dict[str, Any]:
    """The three take turns, each first in one round, since whoever meets a word first pays for learning it."""
    from modeling.events.pipeline import Pipeline
    from modeling.events.rule_reader import RuleReader
    from modeling.linking.loading import starter
    from modeling.text import pipeline

    def extraction(*arguments: Any) -> Callable[[list[str]], int]:
        extract = Pipeline(RuleReader(*arguments), starter(), Resolver(Gazetteer())).extract
        return lambda some: sum(
            len(p.events) for found in extract(Document("", t) for t in some) for p in found.passages
        )

    systems = {
        "nlp.pipe": lambda some: len(deque(pipeline().pipe(some), maxlen=0)),
        "every verb": extraction(),
        "starter types": extraction(starter_types()),
    }
    for system in systems.values():
        system(texts[:WARM_UP])
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    turns = deque(systems)
    for number in range(ROUNDS):
        for name in turns:
            wall, cpu = time.perf_counter(), time.process_time()
            events = systems[name](texts[WARM_UP + number :: ROUNDS])
            spent: Any = {"cpu_s": time.process_time() - cpu, "wall_s": time.perf_counter() - wall}
            totals[name].update(spent, events=events)
        turns.rotate()
    figures = {name: {**total, "ratio": totals["nlp.pipe"]["cpu_s"] / total["cpu_s"]} for name, total in totals.items()}
    rounded = {name: {key: round(value, 2) for key, value in row.items()} for name, row in figures.items()}
    return {"stories": len(texts) - WARM_UP, "characters": sum(map(len, texts[WARM_UP:])), **rounded}


def short_stories(count: int) -> Iterator[dict[str, str]]:
    """Each has words that no other has, as real news keeps bringing new names."""
    towns = sorted(place.name for place in Gazetteer().prominent_names(200_000).values())
    chance = random.Random(0)
    for number in range(count):
        name = "".join(chance.choices("aeioubdklmnrst", k=9)).title()
        deed = "arrested" if number % ONE_MATCH_IN == 0 else "thanked"
        text = f"Police {deed} {name} in {chance.choice(towns)} on Monday. The council will discuss the {name} budget."
        yield {"id": str(number), "date": "2016-03-10", "text": text}


def extract_as_a_job(file: str) -> None:
    """In one process, as one worker would take all the parts."""
    from annotation.importing.texts import add_documents, document_digest
    from annotation.projects import create_project
    from modeling.files import read_documents
    from webapp.events.runs import start_extraction
    from webapp.jobs.runner import run

    project = create_project(Path(file).stem)
    for some in batched(read_documents(file), 2_000):
        add_documents(project, {document_digest(document): document for document in some})
    job = start_extraction(project, ["all"])
    while waiting := project.jobs.filter(state="queued").last():
        run(waiting.pk)
    job.refresh_from_db()
    if job.state != "done":
        raise RuntimeError(job.message + job.log)


def memory(sizes: list[int]) -> dict[str, Any]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.command("import_gazetteer", "--list")  # sets up the database
        for size in sizes:
            file = Path(folder) / f"stories-{size}.jsonl"
            with file.open("w") as lines:
                lines.writelines(json.dumps(story) + "\n" for story in short_stories(size))
            figures[f"{size:,} stories"] = {
                "command": site.cost("extract", str(file), "--type", "all"),
                "job": site.cost("shell", "-v0", "-c", RUN_AS_A_JOB.format(str(file))),
            }
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=90, help="from each corpus")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--memory", type=int, nargs="*", metavar="STORIES", help=f"by default {SIZES}")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.memory is None:
        report = {name: speed(texts) for name, texts in corpora(options.stories, options.seed).items()}
    else:
        report = memory(options.memory or list(SIZES))
    if options.json:
        print(json.dumps(report, indent=1))
    else:
        for name, figures in report.items():
            print(name, *(f"  {figure}: {value}" for figure, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
