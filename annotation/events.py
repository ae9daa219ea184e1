"""What a person says about one trigger. Free of Django, so that the file formats can share it."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from modeling.errors import SituateError
from modeling.events.records import Event, Mention
from modeling.spans import Span, Tokenised, checked_span, covered


class Verdict(StrEnum):
    LOCATED = "located"
    NO_LOCATION = "no_location"
    NOT_EVENT = "not_event"
    UNSURE = "unsure"

    @property
    def label(self) -> str:
        return {"not_event": "not an event"}.get(self.value, self.value.replace("_", " "))


class EventLabel(NamedTuple):
    """A verdict on an event, of which people mark the trigger and the places. In JSON the trigger is the `verb`."""

    event: Event
    verdict: Verdict

    @classmethod
    def at(cls, trigger: Span, locations: Iterable[Span] = (), verdict: Verdict | None = None) -> EventLabel:
        """By default an event at these locations, or with no location if there are none."""
        places = tuple(map(Mention, sorted(locations)))
        return cls(Event(trigger, places), verdict or (Verdict.LOCATED if places else Verdict.NO_LOCATION))

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> EventLabel:
        """For what Situate itself stored. Use `checked_events` for anything else."""
        return cls.at(Span(*value["verb"]), (Span(*span) for span in value["locations"]), Verdict(value["verdict"]))

    @property
    def trigger(self) -> Span:
        return self.event.trigger

    @property
    def locations(self) -> tuple[Span, ...]:
        return self.event.locations

    def respanned(self, convert: Callable[[Span], Span]) -> EventLabel:
        return self._replace(event=self.event.respanned(convert))

    def to_json(self) -> dict[str, Any]:
        return {"verb": list(self.trigger), "verdict": self.verdict.value, "locations": [*map(list, self.locations)]}

    @property
    def meaning(self) -> tuple[Verdict, frozenset[int]]:
        """Equal for labels that agree. Where one span ends and an adjoining one starts makes no difference."""
        return self.verdict, covered(self.locations)


def in_words(sentence: Tokenised, label: EventLabel | None) -> str:
    """A label's places, or else its verdict."""
    if label is None:
        return "not marked"
    return " | ".join(map(sentence.quote, label.locations)) or label.verdict.label


def without_overlaps(labels: Iterable[EventLabel]) -> tuple[EventLabel, ...]:
    """Annotators may draw one verb differently. An event wins over a dismissed verb, and then the later one."""
    kept: list[EventLabel] = []
    for label in sorted(labels, key=lambda label: label.verdict != Verdict.NOT_EVENT):
        kept = [*(other for other in kept if not other.trigger.overlaps(label.trigger)), label]
    return tuple(sorted(kept))


def checked_events(values: object, length: int, unit: str = "tokens") -> tuple[EventLabel, ...]:
    """Event labels from untrusted JSON, in the order of their verbs."""
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise SituateError('"events" must be a list of objects, each with a "verb" and its "locations".')
    events = sorted(_checked_event(value, length, unit) for value in values)
    if any(first.trigger.overlaps(second.trigger) for first, second in pairwise(events)):
        raise SituateError("Two events have the same or overlapping verbs. Give each verb one label.")
    return tuple(events)


def _checked_event(value: dict[str, Any], length: int, unit: str) -> EventLabel:
    spans = value.get("locations", [])
    if not isinstance(spans, list):
        raise SituateError('"locations" must be a list of spans.')
    event = EventLabel.at(checked_span(value.get("verb"), length, unit), {checked_span(s, length, unit) for s in spans})
    verdict = value.get("verdict", event.verdict)
    if verdict not in list(Verdict):
        raise SituateError(f"Unknown verdict {str(verdict)[:40]!r}. Use one of: {', '.join(Verdict)}.")
    if (verdict == Verdict.LOCATED) != bool(event.locations):
        raise SituateError('An event has locations if, and only if, its verdict is "located".')
    return event._replace(verdict=Verdict(verdict))
