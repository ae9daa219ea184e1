"""What goes into an extraction, and what comes out."""

import datetime
import hashlib
from enum import StrEnum
from typing import Any, NamedTuple

from modeling.places.place import Place
from modeling.spans import Span


class Status(StrEnum):
    HAPPENED = "happened"
    NEGATED = "negated"
    PLANNED = "planned"  # or only tried, feared or supposed


class Story(NamedTuple):
    id: Any
    text: str
    date: datetime.date | None = None
    source: str = ""
    is_one_sentence: bool = False


class Mention(NamedTuple):
    """A place name that the linker gave to a verb, and the resolver's guess at it."""

    span: Span  # code points of the sentence
    text: str
    link_confidence: float
    place: Place | None = None
    place_confidence: float = 0


class Event(NamedTuple):
    start: int  # of the sentence, in code points of the story
    sentence: str
    verb: Span  # code points of the sentence
    type: str  # the verb's dictionary form where every verb is an event
    status: Status
    date: datetime.date | None
    date_words: str  # the words that gave the date, or none if it is the story's
    mentions: tuple[Mention, ...]

    @property
    def repeat_key(self) -> int:
        """Reports at one place are of one event if they share this: the type and day, or without a day the words."""
        when = self.date or (" ".join(self.sentence.split()), self.sentence[self.verb.start : self.verb.end])
        return int.from_bytes(
            hashlib.blake2b(repr((self.type, self.status.value, when)).encode(), digest_size=7).digest()
        )


class Extracted(NamedTuple):
    story: Story
    events: list[Event]
    problem: str = ""  # why the story could not be read


def date_origin(date: datetime.date | None, date_words: str) -> str | None:
    return None if date is None else "sentence" if date_words else "story"
