"""What every format is read into and written from. All spans here are in code points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from annotation.events import EventLabel
from modeling.files import Document, Position
from modeling.spans import Span, Tokenised

Events = tuple[EventLabel, ...]

ANSWER_KINDS = ("task", "check", "practice", "relabel", "import")
GOLD_USES = ("test", "check", "practice")


class FileAnswer(NamedTuple):
    annotator: str
    events: Events
    is_model: bool = False
    kind: str = "import"
    created_at: datetime | None = None
    seconds: float | None = None
    suggestion: Events | None = None


class FileDecision(NamedTuple):
    reviewer: str
    events: Events
    created_at: datetime | None = None
    late: tuple[str, ...] = ()  # the annotators whose answers came after it


class FileFlag(NamedTuple):
    annotator: str
    note: str
    is_open: bool = True
    created_at: datetime | None = None


@dataclass(slots=True)
class LabelledSentence:
    text: str
    offsets: Sequence[int] | None = None  # as in `Tokenised`, if the file has tokens
    source: str = ""
    story: str = ""  # the id of its document, only where that is truly known
    answers: tuple[FileAnswer, ...] = ()
    gold: Events = ()
    gold_use: str = "test"
    gold_made_from: tuple[str, ...] = ()  # the annotators whom it cannot score
    gold_is_model: bool = False
    earlier_answers: tuple[FileAnswer, ...] = ()
    decisions: tuple[FileDecision, ...] = ()
    flags: tuple[FileFlag, ...] = ()
    document: Document | None = None
    start: int = 0  # in the document
    position: Position = Position("", 0)  # noqa: RUF009 (a tuple)

    @property
    def tokenised(self) -> Tokenised | None:
        """The file's own tokens, split where a span ends inside one."""
        return None if self.offsets is None else Tokenised(self.text, tuple(self.offsets)).cut_at(self.spans())

    def spans(self) -> Iterator[Span]:
        answers = self.answers + self.earlier_answers
        groups = [self.gold, *(item.events for item in answers + self.decisions), *(a.suggestion for a in answers)]
        for events in groups:
            for event in events or ():
                yield event.trigger
                yield from event.locations


def in_tokens(events: Events, sentence: Tokenised) -> Events:
    return tuple(event.respanned(sentence.tokens_at) for event in events)


def in_characters(events: Events, sentence: Tokenised) -> Events:
    return tuple(event.respanned(sentence.characters) for event in events)


def combined(earlier: Events, later: Events) -> Events:
    """The labels of both, and the later one where they share a verb."""
    kept = [event for event in earlier if not any(event.trigger.overlaps(other.trigger) for other in later)]
    return tuple(sorted([*kept, *later]))
