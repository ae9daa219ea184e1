"""A half-labelled project, written straight into a site's database. Run inside `manage.py shell`."""

import json
from itertools import batched

from django.db import transaction
from django.utils import timezone

from annotation.bulk import insert_rows
from annotation.importing.texts import NewSentence, add_sentences
from annotation.models import Answer, Assignment, Member, Resolution, Task
from annotation.models.texts import digest, pack_offsets
from benchmarks.labelling_workload import corpus_json
from modeling.text import tokenise

EVENTS = json.dumps([{"verb": [0, 1], "verdict": "no_location", "locations": []}])


def fill(name: str, count: int) -> None:
    """The member of this name has given the first of two answers to the first half of the sentences."""
    member = Member.objects.get(name=name)
    project, records = member.project, json.loads(corpus_json())
    now = timezone.now().replace(tzinfo=None).isoformat(" ")
    # Numbers of one width leave the tokens where they are.
    offsets = [pack_offsets(tokenise(f"{record['text']} [0000000]").offsets) for record in records]
    for numbers in batched(range(count), 5_000):
        rows = ((f"{records[n % len(records)]['text']} [{n:07}]", offsets[n % len(records)]) for n in numbers)
        sentences = {digest(text): NewSentence(text, packed, "", "", None, 0) for text, packed in rows}
        with transaction.atomic():
            pks = list(add_sentences(project, sentences, {})[0].values())
            if numbers[0] >= count // 2:
                continue
            shared = {"project": project.pk, "member": member.pk}
            answer = {"events": EVENTS, "created_at": now, "kind": "task", "is_current": True}
            label = {
                "trigger_start": 0,
                "trigger_end": 1,
                "verdict": "no_location",
                "locations": "[]",
                "state": "single",
            }
            lease = {"member": member.pk, "kind": "task", "state": "answered", "slot": 0, "practice_round": 0}
            for model, key, values in (
                (Answer, "sentence", shared | answer),
                (Resolution, "sentence", shared | label),
                (Assignment, "task", lease | {"triggers": "[]"}),
            ):
                insert_rows(model, [key, *values], [(pk, *values.values()) for pk in pks])
            Task.objects.filter(pk__gte=pks[0], pk__lte=pks[-1]).update(free_slots=1)
