"""Turning extracted events into rows."""

from collections import Counter

from annotation.queue.tasks import lock_queue
from modeling.events import records
from modeling.events.corrections import name_key
from modeling.places.gazetteer import Gazetteer
from modeling.places.place import Place
from webapp.events import corrections
from webapp.events.models import Event, Location, Passage, Run
from webapp.events.stories import rows_of
from webapp.jobs.control import Result

PROBLEMS_KEPT = 20


class Harvest:
    """The rows of one part of a run."""

    def __init__(self, run: Run, gazetteer: Gazetteer) -> None:
        self.run, self.gazetteer = run, gazetteer
        self.counts = Counter[str]()
        self.problems: list[str] = []
        self.passages: dict[tuple[int, int], Passage] = {}
        self.events: list[list[Event]] = []
        self.locations: dict[int, Location] = {}
        self.kind = "document"

    def add(self, result: records.Extracted) -> None:
        story = result.story
        self.kind = story.id.kind
        self.counts.update(stories=1, unread=int(bool(result.problem)), events=len(result.events))
        if result.problem:
            self.problems.append(f"{story.id.name}: {result.problem}")
        for event in result.events:
            self.counts["nowhere"] += not event.mentions
            # Most verbs have no place, and unless they are of a type nobody will look for them.
            if event.mentions or self.run.types:
                self.events.append([self._row(story, event, mention) for mention in event.mentions or [None]])

    def store(self) -> Result:
        """Call it in a transaction. Corrections are read in it, so that one made a moment ago counts."""
        lock_queue(self.run.project_id)
        stories = rows_of(self.run.project, self.kind).filter(pk__in={pk for pk, _ in self.passages})
        remaining = set(stories.values_list("pk", flat=True))  # a document may have been erased meanwhile
        Passage.objects.bulk_create(passage for (pk, _), passage in self.passages.items() if pk in remaining)
        events = [rows for rows in self.events if rows[0].passage.pk]
        Location.objects.bulk_create(self.locations.values(), ignore_conflicts=True)
        corrections.settle_rows(self.run, events, {number: each.place for number, each in self.locations.items()})
        Event.objects.bulk_create(row for rows in events for row in rows)
        return {"counts": self.counts, "problems": self.problems[:PROBLEMS_KEPT]}

    def _row(self, story: records.Story, event: records.Event, mention: records.Mention | None) -> Event:
        origin = story.id
        if (origin.pk, event.start) not in self.passages:
            self.passages[origin.pk, event.start] = Passage(
                run=self.run,
                story=origin.name,
                start=event.start,
                text=event.sentence,
                **{f"{origin.kind}_id": origin.pk},
            )
        row = Event(
            run=self.run,
            passage=self.passages[origin.pk, event.start],
            verb_start=event.verb.start,
            verb_end=event.verb.end,
            type=event.type,
            status=event.status,
            date=event.date,
            date_words=event.date_words,
            source=story.source,
            repeat_key=event.repeat_key,
        )
        if mention:
            row.name, row.key, row.link_confidence = mention.text, name_key(mention.text), mention.link_confidence
            row.name_start, row.name_end = mention.span
        if mention and mention.place:
            row.guess, row.guess_confidence = self._known(mention.place), mention.place_confidence
        return row

    def _known(self, place: Place) -> int:
        if place.number not in self.locations:
            self.locations[place.number] = Location.of(self.run.pk, place, self.gazetteer.describe(place))
        return place.number
