"""Other tools' view of a label, as marked spans and the links between them, to and from event labels."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotation.events import EventLabel, Verdict, checked_events
from annotation.formats.fields import Json, choice, person, word
from annotation.formats.records import GOLD_USES, Events, FileAnswer, LabelledSentence
from annotation.formats.report import Report
from modeling.errors import SituateError
from modeling.files import Document, Position
from modeling.spans import Span, checked_span

VERB, LOCATION, LINK = "VERB", "LOCATION", "LOCATED_AT"
TOKENS_DO_NOT_FIT = "The tokens do not fit the text, which may have been edited since it was labelled."
_LABELS_OF_VERDICTS = {Verdict.NOT_EVENT: "NOT_EVENT", Verdict.UNSURE: "UNSURE"}
_VERDICTS_OF_LABELS = {label: verdict for verdict, label in _LABELS_OF_VERDICTS.items()}
_KNOWN_LABELS = (VERB, LOCATION, *_VERDICTS_OF_LABELS)


class Mark(NamedTuple):
    span: Span
    label: str


Link = tuple[Mark, Mark]


class LeftOut(Exception):
    """The row is well formed, but what it means would be a guess."""


@dataclass
class Reading:
    """Where a reader is in a file, and what it has learnt of the file so far."""

    report: Report
    position: Position
    file_has_links: bool = False
    assumed_link: bool = False  # in the row being read
    document: Document | None = None  # the latest, which following sentences may be part of


def checked_mark(text: str, start: object, end: object, label: object) -> Mark:
    name = str(label).strip().upper()
    if name not in _KNOWN_LABELS:
        raise SituateError(f"the label {str(label)[:40]!r} is unknown. Use one of: {', '.join(_KNOWN_LABELS)}.")
    return Mark(trimmed(text, checked_span([start, end], len(text))), name)


def trimmed(text: str, span: Span) -> Span:
    """Without the white space that a mouse drags in."""
    quoted = text[span.start : span.end]
    if quoted.isspace():
        raise SituateError(f"the span [{span.start}, {span.end}] holds only white space. Correct its offsets.")
    return Span(span.end - len(quoted.lstrip()), span.start + len(quoted.rstrip()))


def linked(marks_by_id: dict[str, Mark], ends: Iterable[tuple[object, object]]) -> list[Link]:
    try:
        return [(marks_by_id[str(first)], marks_by_id[str(second)]) for first, second in ends]
    except KeyError as error:
        raise SituateError(f"a relation names the span {error}, which is not there. Remove the relation.") from error


def events_of(text: str, marks: Collection[Mark], links: Collection[Link], reading: Reading) -> Events:
    places = {mark.span for mark in marks if mark.label == LOCATION}
    triggers: dict[Mark, set[Span]] = {mark: set() for mark in marks if mark.label != LOCATION}
    for link in links:
        place, trigger = sorted(link, key=lambda mark: mark.label != LOCATION)  # people draw arrows either way
        if (place.label, trigger.label) != (LOCATION, VERB):
            raise LeftOut("A relation joins something other than a verb and a location.")
        triggers[trigger].add(place.span)
        reading.file_has_links = True
    if places and not links:
        events = [trigger for trigger in triggers if trigger.label == VERB]
        if not events:
            raise LeftOut("A location is marked, but no verb.")
        if len(events) > 1:
            raise LeftOut("Several verbs are marked, and the file does not say which one each location belongs to.")
        triggers[events[0]] = places
        reading.assumed_link = True
    for _ in places.difference(*triggers.values()):
        reading.report.left_out(reading.position, "A location is linked to no verb. The row's other labels were kept.")
    labels = [
        EventLabel.at(span, locations, _VERDICTS_OF_LABELS.get(label)) for (span, label), locations in triggers.items()
    ]
    return checked_events([label.to_json() for label in labels], len(text), "characters")


def marks_of(events: Events) -> tuple[list[Mark], list[tuple[int, int]]]:
    """The marks in order of position, and each link as the numbers of its verb and its location."""
    triggers = {event: Mark(event.trigger, _LABELS_OF_VERDICTS.get(event.verdict, VERB)) for event in events}
    links = [(trigger, Mark(span, LOCATION)) for event, trigger in triggers.items() for span in event.locations]
    marks = sorted({*triggers.values(), *(place for _, place in links)})
    return marks, [(marks.index(trigger), marks.index(place)) for trigger, place in links]


def attributed(sentence: LabelledSentence) -> Iterator[tuple[Json, Events]]:
    """Each answer but practice, and the gold, with fields that say whose they are, which other tools pass through."""
    for answer in (answer for answer in sentence.answers if answer.kind != "practice"):
        yield {"annotator": answer.annotator} | ({"model_labelled": True} if answer.is_model else {}), answer.events
    if sentence.gold:
        yield {"gold_use": sentence.gold_use}, sentence.gold


def attribute(sentence: LabelledSentence, record: Json, events: Events, annotator: str) -> None:
    """The reverse of `attributed`. `annotator` is the name to use if Situate did not write the record."""
    if record.get("gold_use"):
        sentence.gold, sentence.gold_use = events, choice(record, "gold_use", GOLD_USES, "test")
    else:
        name = person(word(record, "annotator") or annotator)
        sentence.answers += (FileAnswer(name, events, record.get("model_labelled") is True),)


def origin_fields(sentence: LabelledSentence) -> Json:
    return {key: value for key, value in (("source", sentence.source), ("story", sentence.story)) if value}


def utf16_offset(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le")) // 2


def from_utf16(text: str, start: object, end: object) -> Span:
    """Browsers count an emoji as two."""
    units = text.encode("utf-16-le")
    span = checked_span([start, end], len(units) // 2)
    try:
        return Span(*(len(units[: 2 * offset].decode("utf-16-le")) for offset in span))
    except UnicodeDecodeError as error:
        raise SituateError(f"the span [{start}, {end}] cuts an emoji in two. Correct its offsets.") from error
