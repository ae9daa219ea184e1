from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

from annotation.models import Document, Member, Project, Sentence
from modeling.events import types
from modeling.events.records import Status
from modeling.places.place import Place, Precision
from webapp.jobs.models import Job

Piece = tuple[str, str]  # some of a sentence, and "verb", "place" or ""


class Codebook(models.Model):
    """A project's event types. Its row says that the starter types were given once, and may have been removed."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)


class EventType(models.Model):
    codebook = models.ForeignKey(Codebook, models.CASCADE, related_name="types")
    name = models.CharField(max_length=60)
    rules = models.JSONField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["codebook", "name"], name="one_event_type_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def definition(self) -> types.EventType:
        return types.EventType.from_json({"name": self.name, "rules": self.rules})


class Run(models.Model):
    """One extraction over a project. Nobody sees its events until it is whole, and so current."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="extractions")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    types = models.JSONField(default=list, help_text="The definitions that it used. None means every verb.")
    countries = models.JSONField(default=list)
    model = models.CharField(max_length=100, help_text="The linker's version.")
    gazetteer = models.CharField(max_length=20, blank=True)
    summary = models.JSONField(default=dict, help_text="Counts, and the commonest types and sources.")
    is_current = models.BooleanField(default=False)
    finished_at = models.DateTimeField(null=True, blank=True)
    replaced_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=models.Q(is_current=True), name="one_current_run")
        ]


class Quoted(models.Model):
    """Holds a copy of a user's sentence, and so goes when its document or sentence is erased."""

    document = models.ForeignKey(Document, models.CASCADE, null=True, blank=True, related_name="+")
    sentence = models.ForeignKey(Sentence, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True


class Passage(Quoted):
    """A sentence with events in it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="passages")
    document_key = models.TextField(help_text="The id that the user knows its document by.")
    start = models.PositiveIntegerField(help_text="In code points of the document.")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Location(models.Model):
    """A place as a run knew it, so that a change to the gazetteer moves nothing on a finished map."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="locations", db_index=False)
    number = models.BigIntegerField()
    label = models.TextField()
    lat = models.FloatField()
    lon = models.FloatField()
    precision = models.CharField(max_length=15)
    radius_km = models.FloatField()
    entry = models.JSONField(help_text="The whole of its entry in the gazetteer.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_location_per_number")]

    def __str__(self) -> str:
        return self.label

    @classmethod
    def of(cls, run_id: int, place: Place, label: str) -> Location:
        facts = {name: getattr(place, name) for name in ("number", "lat", "lon", "precision", "radius_km")}
        return cls(run_id=run_id, label=label, entry=place._asdict(), **facts)

    @cached_property
    def place(self) -> Place:
        return _place(self.entry)


class Event(models.Model):
    """What `modeling.events.records.Event` holds, with spans in code points of the passage."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="events")
    trigger_start = models.PositiveSmallIntegerField()
    trigger_end = models.PositiveSmallIntegerField()
    type = models.TextField()
    status = models.CharField(max_length=10, choices=[(status.value, status.value) for status in Status])
    date = models.DateField(null=True, blank=True)
    date_end = models.DateField(null=True, blank=True)
    date_words = models.TextField(blank=True)
    actors = models.JSONField(default=list, blank=True)
    targets = models.JSONField(default=list, blank=True)
    killed = models.PositiveIntegerField(null=True, blank=True)
    injured = models.PositiveIntegerField(null=True, blank=True)
    source = models.TextField(blank=True)
    repeat_key = models.BigIntegerField(help_text="Equal, at one place, for reports of the same event.")


class Mention(models.Model):
    """One of an event's places, and so a row of the exports. An event that names none has one with no name."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="mentions")
    event = models.ForeignKey(Event, models.CASCADE, related_name="places")
    name = models.TextField(blank=True, help_text="The place's name as written.")
    key = models.TextField(blank=True, help_text="That name without case, accents and punctuation.")
    name_start = models.PositiveSmallIntegerField(null=True, blank=True)
    name_end = models.PositiveSmallIntegerField(null=True, blank=True)
    link_confidence = models.FloatField(null=True, blank=True)
    guess = models.BigIntegerField(null=True, blank=True, help_text="The number of the resolver's place.")
    guess_confidence = models.FloatField(null=True, blank=True)

    # These follow from the guesses and the project's corrections.
    place = models.BigIntegerField(null=True, blank=True, help_text="The number of its location.")
    confidence = models.FloatField(null=True, blank=True)
    is_corrected = models.BooleanField(default=False)
    is_kept = models.BooleanField(default=True)

    location: Location | None = None  # set by `selection.with_locations`

    class Meta:
        indexes = [
            models.Index(fields=["key", "run"], name="mentions_by_name"),
            models.Index(fields=["run", "place"], name="mentions_by_place"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def pieces(self) -> list[Piece]:
        event, name = self.event, (self.name_start or 0, self.name_end or 0)
        return pieces_of(event.passage.text, (event.trigger_start, event.trigger_end), [name])


class Correction(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="corrections")
    name = models.TextField()
    key = models.TextField()
    guess = models.BigIntegerField(help_text="It holds only where the resolver chose this place; 0 is everywhere.")
    guess_label = models.TextField(blank=True)
    entry = models.JSONField(null=True, blank=True, help_text="The right place. None if the name is not a place.")
    label = models.TextField(blank=True)
    member = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-changed_at"]
        constraints = [models.UniqueConstraint(fields=["project", "key", "guess"], name="one_correction_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def place(self) -> Place | None:
        return _place(self.entry) if self.entry else None


class Sample(models.Model):
    """Events drawn for review. They are copies, so the reviewers' work outlives the run."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="event_samples")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="+")
    description = models.TextField(help_text="What it was drawn from.")
    population = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]


class SampleItem(Quoted):
    class Verdict(models.TextChoices):
        RIGHT = "right", "All right"
        EVENT = "event", "No such event"
        LINK = "link", "It happened elsewhere"
        PLACE = "place", "Wrong spot for that name"

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="items")
    shown = models.JSONField(help_text="The event as it is exported.")
    verdict = models.CharField(max_length=5, choices=Verdict, blank=True)
    member = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    @property
    def pieces(self) -> list[Piece]:
        verb, place = ((self.shown[f"{role}_start"], self.shown[f"{role}_end"]) for role in ("verb", "place"))
        return pieces_of(self.shown["sentence"], verb, [place])


class PointTable(models.Model):
    """A user's dated points. The rows are in a file of the project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="point_tables")
    name = models.TextField()
    key = models.CharField(max_length=32, help_text="The name of its file.")
    rows = models.PositiveIntegerField()
    skipped = models.PositiveIntegerField(help_text="Rows without a date or coordinates.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


def pieces_of(text: str, trigger: Sequence[int], places: Iterable[Sequence[int]]) -> list[Piece]:
    marks = [(trigger[0], trigger[1], "verb"), *((start, end, "place") for start, end in places)]
    pieces, written = [], 0
    for start, end, role in sorted(marks):
        pieces += [(text[written:start], ""), (text[max(start, written) : end], role)]
        written = max(written, end)
    return [piece for piece in [*pieces, (text[written:], "")] if piece[0]]


def _place(entry: dict[str, Any]) -> Place:
    return Place(**entry)._replace(precision=Precision(entry["precision"]))
