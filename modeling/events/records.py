"""An event, as people label it and as the pipeline finds it, and the sentence that reports it."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from modeling.files import Document
from modeling.places.place import Place
from modeling.spans import Span, Tokenised

if TYPE_CHECKING:
    from modeling.text import Doc


class Status(StrEnum):
    HAPPENED = "happened"
    NEGATED = "negated"
    PLANNED = "planned"  # or only tried, feared or supposed


class Mention(NamedTuple):
    """A name that says where an event happened, and the resolver's guess at it."""

    span: Span
    link_confidence: float = 1
    place: Place | None = None
    place_confidence: float = 0


class Event(NamedTuple):
    """Something that happened, as one sentence reports it. What nobody has said about it is None, or empty."""

    trigger: Span  # a verb, or a noun such as "airstrike"
    places: tuple[Mention, ...] = ()
    link_confidence: float = 1  # that these are its places, or that it has none
    type: str | None = None  # the verb's dictionary form where every verb is an event
    status: Status | None = None
    date: datetime.date | None = None
    date_end: datetime.date | None = None  # the last day that it may have been
    date_words: str = ""  # the words that gave the date, or none if it is the document's
    actors: tuple[Span, ...] = ()
    targets: tuple[Span, ...] = ()
    killed: int | None = None
    injured: int | None = None

    @property
    def locations(self) -> tuple[Span, ...]:
        return tuple(mention.span for mention in self.places)

    def respanned(self, convert: Callable[[Span], Span]) -> Event:
        """From tokens to code points, or back. Names that fall on the same span become one."""
        places = {convert(mention.span): mention for mention in self.places}
        return self._replace(
            trigger=convert(self.trigger),
            places=tuple(places[span]._replace(span=span) for span in sorted(places)),
            actors=tuple(map(convert, self.actors)),
            targets=tuple(map(convert, self.targets)),
        )


@dataclass(eq=False)
class Passage:
    """A sentence on its way through the pipeline, whose stages each add to it. Spans are in its tokens."""

    sentence: Tokenised
    start: int = 0  # in code points of its document
    date: datetime.date | None = None  # of its document
    is_shown: bool = False  # to a person, who needs its names even if it reports no event
    events: list[Event] = field(default_factory=list)  # any that it starts with were asked for, and stay
    names: list[Span] | None = None  # that may be places; None if the reader did not look
    doc: Doc = field(init=False, repr=False)  # its parse, which lasts only while it is being marked

    def in_characters(self) -> list[Event]:
        return [event.respanned(self.sentence.characters) for event in self.events]

    def in_document(self, span: Span) -> Span:
        start, end = self.sentence.characters(span)
        return Span(self.start + start, self.start + end)


class Extracted(NamedTuple):
    document: Document
    passages: list[Passage]  # those that report an event
    problem: str = ""  # why the document could not be read


def date_origin(date: datetime.date | None, date_words: str) -> str | None:
    return None if date is None else "sentence" if date_words else "story"
