"""Place names and events as the `geocode` and `extract` commands write them."""

from collections.abc import Sequence
from typing import Any

from annotation.models import Project
from modeling.errors import SituateError
from modeling.events.corrections import Settled, joint_confidence, name_key, settle
from modeling.events.records import Event, Passage, date_origin
from modeling.files import Document
from modeling.places.resolver import Resolver
from modeling.spans import Span, checked_span
from webapp.events.corrections import corrections_of
from webapp.places.gazetteer import site_gazetteer

_NOWHERE = dict.fromkeys(("lat", "lon", "name", "id", "precision", "country", "confidence"))


def read_request(record: object) -> tuple[str, list[Span]]:
    match record:
        case {"text": str(text), "places": list(places)}:
            return text, [checked_span(span, len(text)) for span in places]
    raise SituateError('it needs "text" and "places", as in {"text": "Fire in Paris, TX", "places": [[8, 13]]}.')


class Geocoder:
    """With a project's corrections, and with its focus countries unless others are given."""

    def __init__(self, project: Project | None, countries: Sequence[str] = ()) -> None:
        named = [country for item in countries for country in item.split(",") if country.strip()]
        self.resolver = Resolver(site_gazetteer(), named or (project.focus_countries if project else ()))
        self.corrections = corrections_of(project)

    def resolve(self, text: str, spans: Sequence[Span]) -> list[dict[str, Any] | None]:
        answers = []
        for (start, end), guess in zip(spans, self.resolver.resolve(text, spans), strict=True):
            (settled,) = settle([(name_key(text[start:end]), guess.place if guess else None)], self.corrections)
            answers.append(_described(settled, 1.0, guess.confidence if guess else 0) if settled.place else None)
        return answers

    def line(self, document: Document, passage: Passage, event: Event) -> dict[str, Any]:
        """The event's spans are in code points."""
        sentence = passage.sentence.text
        names = [sentence[start:end] for start, end in event.locations]
        settled = settle(zip(map(name_key, names), (m.place for m in event.places), strict=True), self.corrections)
        places = [
            {"text": name, "span": mention.span} | _described(each, mention.link_confidence, mention.place_confidence)
            for name, mention, each in zip(names, event.places, settled, strict=True)
            if each.is_kept
        ]
        return {
            "document": document.id,
            "sentence": sentence,
            "verb": sentence[event.trigger.start : event.trigger.end],
            "places": places,
            "type": event.type,
            "status": event.status,
            "date": event.date,
            "date_from": date_origin(event.date, event.date_words),
            "date_words": event.date_words,
            "source": document.source,
            "sentence_start": passage.start,
            "verb_span": event.trigger,
        }


def _described(settled: Settled, link_confidence: float, guess_confidence: float) -> dict[str, Any]:
    if not (place := settled.place):
        return _NOWHERE
    confidence = round(float(joint_confidence(link_confidence, guess_confidence, settled.is_corrected)), 3)
    return dict(
        zip(
            _NOWHERE,
            (place.lat, place.lon, place.name, place.id, place.precision, place.country, confidence),
            strict=True,
        )
    )
