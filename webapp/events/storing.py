"""Turning extracted events into rows."""

import hashlib
from collections import Counter

from annotation.queue.tasks import lock_project
from modeling.events import records
from modeling.events.corrections import name_key
from modeling.places.gazetteer import Gazetteer
from webapp.events import corrections
from webapp.events.documents import rows_of
from webapp.events.models import Event, Location, Mention, Passage, Run
from webapp.jobs.control import Result

PROBLEMS_KEPT = 20
_COPIED = ("type", "status", "date", "date_end", "date_words", "actors", "targets", "killed", "injured")


class Harvest:
    """The rows of one part of a run, whose texts are of one `kind`: documents, or sentences that have none."""

    def __init__(self, run: Run, gazetteer: Gazetteer, kind: str) -> None:
        self.run, self.gazetteer, self.kind = run, gazetteer, kind
        self.counts = Counter[str]()
        self.problems: list[str] = []
        self.passages: list[tuple[int, Passage]] = []
        self.events: list[tuple[Event, list[Mention]]] = []
        self.locations: dict[int, Location] = {}

    def add(self, pk: int, result: records.Extracted) -> None:
        document, passages, problem = result
        self.counts.update(stories=1, unread=int(bool(problem)), events=sum(len(each.events) for each in passages))
        if problem:
            self.problems.append(f"{document.id}: {problem}")
        for passage in passages:
            self.counts["nowhere"] += sum(not event.places for event in passage.events)
            # Most verbs have no place, and unless they are of a type nobody will look for them.
            if events := [event for event in passage.in_characters() if event.places or self.run.types]:
                text, owner = passage.sentence.text, {f"{self.kind}_id": pk}
                row = Passage(run=self.run, document_key=document.id, start=passage.start, text=text, **owner)
                self.passages.append((pk, row))
                self.events += (self._rows(event, row, document.source) for event in events)

    def store(self) -> Result:
        """Call it in a transaction. Corrections are read in it, so that one made a moment ago counts."""
        lock_project(self.run.project_id)
        texts = rows_of(self.run.project, self.kind).filter(pk__in={pk for pk, _ in self.passages})
        remaining = set(texts.values_list("pk", flat=True))  # a document may have been erased meanwhile
        Passage.objects.bulk_create(passage for pk, passage in self.passages if pk in remaining)
        events = [(event, mentions) for event, mentions in self.events if event.passage.pk]
        Location.objects.bulk_create(self.locations.values(), ignore_conflicts=True)
        guesses = {number: each.place for number, each in self.locations.items()}
        corrections.settle_mentions(self.run, [mentions for _, mentions in events], guesses)
        Event.objects.bulk_create(event for event, _ in events)
        Mention.objects.bulk_create(mention for _, mentions in events for mention in mentions)
        return {"counts": self.counts, "problems": self.problems[:PROBLEMS_KEPT]}

    def _rows(self, event: records.Event, passage: Passage, source: str) -> tuple[Event, list[Mention]]:
        row = Event(
            run=self.run,
            passage=passage,
            trigger_start=event.trigger.start,
            trigger_end=event.trigger.end,
            source=source,
            repeat_key=_repeat_key(event, passage.text),
            **{name: getattr(event, name) for name in _COPIED},
        )
        return row, [self._mention(row, mention) for mention in event.places] or [Mention(run=self.run, event=row)]

    def _mention(self, event: Event, mention: records.Mention) -> Mention:
        name = event.passage.text[mention.span.start : mention.span.end]
        row = Mention(run=self.run, event=event, name=name, key=name_key(name), link_confidence=mention.link_confidence)
        row.name_start, row.name_end = mention.span
        if place := mention.place:
            row.guess, row.guess_confidence = place.number, mention.place_confidence
            if place.number not in self.locations:
                self.locations[place.number] = Location.of(self.run.pk, place, self.gazetteer.describe(place))
        return row


def _repeat_key(event: records.Event, sentence: str) -> int:
    """Reports at one place are of one event if they share this: the type and day, or without a day the words."""
    when = event.date or (" ".join(sentence.split()), sentence[event.trigger.start : event.trigger.end])
    return int.from_bytes(hashlib.blake2b(repr((event.type, str(event.status), when)).encode(), digest_size=7).digest())
