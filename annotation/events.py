"""What a person says about one verb. Free of Django, so that the file formats can share it."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from modeling.errors import SituateError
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
    verb: Span
    verdict: Verdict
    locations: tuple[Span, ...] = ()

    @classmethod
    def at(cls, verb: Span, locations: Iterable[Span]) -> EventLabel:
        """An event at these locations, or with no location if there are none."""
        places = tuple(sorted(locations))
        return cls(verb, Verdict.LOCATED if places else Verdict.NO_LOCATION, places)

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> EventLabel:
        """For what Situate itself stored. Use `checked_events` for anything else."""
        return cls(Span(*value["verb"]), Verdict(value["verdict"]), tuple(Span(*span) for span in value["locations"]))

    def to_json(self) -> dict[str, Any]:
        return {"verb": list(self.verb), "verdict": self.verdict.value, "locations": [*map(list, self.locations)]}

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
        kept = [*(other for other in kept if not other.verb.overlaps(label.verb)), label]
    return tuple(sorted(kept))


def checked_events(values: object, length: int, unit: str = "tokens") -> tuple[EventLabel, ...]:
    """Event labels from untrusted JSON, in the order of their verbs."""
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise SituateError('"events" must be a list of objects, each with a "verb" and its "locations".')
    events = sorted(_checked_event(value, length, unit) for value in values)
    if any(first.verb.overlaps(second.verb) for first, second in pairwise(events)):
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
