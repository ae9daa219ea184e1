"""The sample project: invented sentences, labelled by a model, on which a newcomer can try the whole loop."""

import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.db import transaction

from annotation.importing import import_labels
from annotation.models import GoldItem, Project
from annotation.projects import create_numbered_project
from modeling.progress import Progress
from modeling.spans import Span
from webapp.jobs import control
from webapp.jobs.models import Job
from webapp.user_geolocation.importing import add_synthetic_users

NAME = "Sample project"
SENTENCES = Path(__file__).with_name("sample.txt")
FIRST_DAY = date(2024, 1, 1)
RULE_ALSO_ANSWERS_EVERY = 5


@transaction.atomic
def start_sample(lead: User) -> Job:
    project = create_numbered_project(NAME, lead)
    project.is_sample = True
    project.save(update_fields=["is_sample"])
    return control.start(project, "Set up the sample", "fill_sample")


def fill(job: Job, progress: Progress) -> control.Result:
    add_sample_sentences(job.project, progress)
    add_synthetic_users(job.project)
    summary = "The sample is ready. Its sentences are invented, and its labels are model-labelled."
    return {"summary": summary, "url": job.project.get_absolute_url(), "url_label": "Open the project"}


def add_sample_sentences(project: Project, progress: Progress) -> None:
    progress("Loading the language pipeline")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "sample.jsonl")
        path.write_bytes(b"\n".join(map(orjson.dumps, _records())))
        import_labels(project, path, progress)


def _records() -> Iterator[dict[str, Any]]:
    for number, (use, text, events) in enumerate(_rows()):
        document = {"id": f"sample-{number + 1}", "text": text, "date": FIRST_DAY + timedelta(days=number * 37 % 180)}
        record = {"text": text, "source": "Sample", "document": document, "start": 0, "answers": []}
        answers = {"language model": events} if use == "labelled" else {}
        if use in GoldItem.Use.values:
            record["gold"] = {"use": use, "events": events}
        # A weak second opinion gives the agreement page a score, and the review page some disputes.
        if use == GoldItem.Use.TEST or (use == "labelled" and number % RULE_ALSO_ANSWERS_EVERY == 0):
            answers["nearest-place rule"] = _nearest_places(text, [event["verb"] for event in events])
        record["answers"] = [
            {"annotator": name, "model_labelled": True, "events": given} for name, given in answers.items()
        ]
        yield record


def _rows() -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
    use = ""
    for line in SENTENCES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            use = line.strip("[]")
        elif line and not line.startswith("#"):
            text, *labels = line.split(" | ")
            yield use, text, [_event(text, label) for label in labels]


def _event(text: str, label: str) -> dict[str, Any]:
    trigger, _, places = label.partition(":")
    trigger_span, *locations = (
        (start := text.index(words.strip()), start + len(words.strip()))
        for words in [trigger, *places.split(";")]
        if words
    )
    return {"verb": trigger_span, "locations": locations}


def _nearest_places(text: str, triggers: list[Span]) -> list[dict[str, Any]]:
    from modeling.linking.baselines import NearestPlace
    from modeling.linking.cards import Card
    from modeling.linking.raw_text import link, read_request
    from modeling.linking.settings import PRESETS

    answers = link(
        NearestPlace(Card(PRESETS["nearest"], pipeline="")), [read_request(text, trigger) for trigger in triggers]
    )
    return [
        {"verb": trigger, "locations": [*map(list, found.locations)]}
        for trigger, found in zip(triggers, answers, strict=True)
    ]
