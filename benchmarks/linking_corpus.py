"""Halterman's corpus as a project would train on it, and what the linking benchmarks share."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from rich.console import Console
from rich.table import Table

from annotation.formats import read_labels
from annotation.formats.records import in_tokens
from benchmarks.data import DATA
from modeling.downloads import cache_folder
from modeling.linking.examples import Example
from modeling.linking.splits import split
from modeling.spans import Span, covered

PARSES = cache_folder() / "parses"


class Corpus(NamedTuple):
    train: list[Example]
    dev: list[Example]
    gold: list[Example]
    against_gold: list[tuple[Example, Example]]  # an annotator's answer, and the gold one for that verb


def load_corpus() -> Corpus:
    """One label per sentence and verb. Verbs on which the annotators disagree are left out, as if awaiting review."""
    resolved, gold, against_gold = [], [], []
    for item in read_labels(DATA / "event_location" / "labeled_text.jsonl.zip").sentences:
        sentence = item.tokenised
        if sentence is None or is_running_example(item.text):
            continue
        given: dict[Span, list[Example]] = {}
        for answer in item.answers:
            for label in in_tokens(answer.events, sentence):
                trigger, locations = label.trigger, label.locations
                example = Example(sentence, trigger, locations, answer.annotator, item.source, item.story)
                given.setdefault(trigger, []).append(example)
        resolved += [same[0] for same in given.values() if len({covered(each.locations) for each in same}) == 1]
        for label in in_tokens(item.gold, sentence):
            trigger, locations = label.trigger, label.locations
            gold.append(Example(sentence, trigger, locations, "gold", item.source, item.story))
            against_gold += [(example, gold[-1]) for example in given.get(trigger, ())]
    parts = split(resolved, [example.sentence.text for example in gold])
    return Corpus(parts.train, parts.dev, gold, against_gold)


def is_running_example(text: str) -> bool:
    """The paper's example is adapted from a corpus sentence. It is a test, so no model here may learn from that."""
    return "establishing a foothold" in text and "launched an offensive" in text


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    times: dict[str, float] = {}
    cpu, wall = time.process_time(), time.perf_counter()
    yield times
    times.update(cpu_seconds=time.process_time() - cpu, wall_seconds=time.perf_counter() - wall)


def show_epochs(message: str, fraction: float | None = None, /, **point: float) -> None:
    if point:
        Console(stderr=True).print(message, *(f"{name} {value:.4g}" for name, value in point.items()))


def show(rows: Sequence[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        print(json.dumps(rows, indent=1))
        return
    columns = list(dict.fromkeys(name for row in rows for name in row))
    table = Table(*columns)
    for row in rows:
        cells = (row.get(name, "") for name in columns)
        table.add_row(*(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells))
    Console(markup=False).print(table)
