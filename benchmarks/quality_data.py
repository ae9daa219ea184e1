"""A large project of synthetic sentences and answers, written straight into the database. Django must be set up."""

import random
import re
from collections import defaultdict
from datetime import timedelta
from itertools import batched
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from annotation.bulk import insert_rows
from annotation.events import EventLabel
from annotation.models import Answer, Flag, GoldItem, Project, Resolution, Sentence, Task
from annotation.models.texts import digest, pack_offsets
from annotation.projects import create_project
from modeling.spans import Span

TEXT = (
    "Troops shelled Northtown and Southtown early on Tuesday according to a spokesman who said that the main road "
    "had been closed for a third day while talks went on in report {:07}"
)
OFFSETS = pack_offsets(tuple(edge for word in re.finditer(r"\S+", TEXT.format(0)) for edge in word.span()))
RIGHT, WRONG = (EventLabel.at(Span(1, 2), [place]) for place in (Span(2, 3), Span(4, 5)))
ANNOTATORS = 8
GOLD_SENTENCES = 2_000
_VERB = ["project", "sentence", "trigger_start", "trigger_end", "verdict", "locations"]
FIELDS: dict[type[Model], list[str]] = {
    Sentence: ["project", "id", "text", "offsets", "digest", "source", "story", "start"],
    Task: ["project", "sentence", "priority", "slots", "free_slots"],
    Answer: ["project", "sentence", "member", "events", "created_at", "kind", "is_current", "suggestion", "seconds"],
    Resolution: [*_VERB, "state", "member"],
    GoldItem: [*_VERB, "use", "made_from"],
    Flag: ["project", "sentence", "note", "doubt", "proposal", "is_open", "created_at"],
}


def generate(size: int) -> Project:
    """Nine sentences in ten are answered, a tenth of those twice, and every annotator has answered all the gold."""
    project = create_project("Large", User.objects.create(username="lead"))
    members = [project.members.create(name=f"annotator {number}").pk for number in range(ANNOTATORS)]
    rng, now = random.Random(0), timezone.now()
    events = {label: orjson.dumps([label.to_json()]).decode() for label in (RIGHT, WRONG)}
    trigger = {label: (*label.trigger, "located", str(label.to_json()["locations"])) for label in (RIGHT, WRONG)}
    for batch in batched(range(1, size + 1), 20_000):
        rows: dict[type[Model], list[tuple[Any, ...]]] = defaultdict(list)
        at = connection.ops.adapt_datetimefield_value(now - timedelta(seconds=3 * (size - batch[-1])))
        for pk in batch:
            text, is_gold = TEXT.format(pk), pk % max(size // GOLD_SENTENCES, 10) == 0
            count = ANNOTATORS if is_gold else 0 if pk > 0.9 * size else 2 if rng.random() < 0.1 else 1
            given = {member: RIGHT if rng.random() < 0.85 else WRONG for member in rng.sample(members, count)}
            rows[Sentence].append((project.pk, pk, text, OFFSETS, digest(text), f"source {rng.randrange(5)}", "", 0))
            rows[Task].append((project.pk, pk, pk, 1, int(not count)))
            for member, label in given.items():
                suggestion, kind = events[label] if rng.random() < 0.85 else None, "check" if is_gold else "task"
                rows[Answer].append((project.pk, pk, member, events[label], at, kind, True, suggestion, 3.0))
            if given:
                member, label = next(iter(given.items()))
                state = "single" if count == 1 else "unanimous" if len(set(given.values())) == 1 else "disputed"
                rows[Resolution].append((project.pk, pk, *trigger[label], state, member))
            if is_gold:
                rows[GoldItem].append((project.pk, pk, *trigger[RIGHT], "check", "[]"))
            elif given and rng.random() < 0.005:
                rows[Flag].append((project.pk, pk, "", rng.random(), events[WRONG], True, at))
        with transaction.atomic():
            for model, fields in FIELDS.items():
                insert_rows(model, fields, rows[model])
    return project
