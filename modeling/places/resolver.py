"""Which place each name in a document means."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from modeling.distance import EARTH_RADIUS_KM, kilometres
from modeling.places import spelling
from modeling.places.candidates import Finder
from modeling.places.evidence import Occurrence
from modeling.places.gazetteer import MAX_NAME_CHARACTERS, Gazetteer
from modeling.places.place import Place, Precision
from modeling.places.ranker import CandidateTable, Floats, Weights, shipped_weights
from modeling.places.wording import (
    Name,
    continues_a_list,
    possible_names,
    read_name,
    read_surroundings,
    sentence_around,
    state_code_after,
    stated_settings,
)

MIN_CONFIDENCE = 0.5
_NAMES_PER_PASSAGE = 40  # names are compared pairwise, so a very long document is taken in pieces
_SAME_SPOT_KM = 10
_SCENE_KM = 40
_MENTIONS_OF_A_SCENE = 3
_DOUBT = 0.5  # as if that many mentions were of somewhere else

Range = tuple[int, int]


class Resolved(NamedTuple):
    place: Place
    confidence: float  # the chance that the place is right


class Scene(NamedTuple):
    town: Resolved
    mentions: int


class Resolver:
    """Make one per job and reuse it. `countries` are the project's focus countries, which are preferred."""

    def __init__(
        self,
        gazetteer: Gazetteer,
        countries: Collection[str] = (),
        min_confidence: float = MIN_CONFIDENCE,
        weights: Weights | None = None,
    ) -> None:
        self.gazetteer = gazetteer
        self.countries = gazetteer.checked_countries(countries)
        self.min_confidence = min_confidence
        self.weights = weights or shipped_weights()
        self._finder = Finder(gazetteer, self.countries)
        self._read_name = lru_cache(20_000)(read_name)

    def resolve(self, text: str, spans: Iterable[Range], context: Iterable[Range] = ()) -> list[Resolved | None]:
        """A result for each range of code points in `spans`.

        `context` marks the document's other place names. Well-known ones are noticed even if nothing marks them.
        """
        wanted = [(start, end) for start, end in spans]
        results: dict[Range, Resolved | None] = {}
        for passage, positions in self.passages(text, wanted, context) if wanted else ():
            chances = passage.probabilities(self.weights.rounds)
            choices = {at: choose(passage, at, chances, self.weights) for at in set(positions.values())}
            lost = {span: at for span, at in positions.items() if self._is_lost_site(text[slice(*span)], choices[at])}
            if lost and (scene := _scene(passage, chances, self.weights)):
                choices |= {at: scene.town for span, at in lost.items() if self._is_set_in(scene, text, span)}
            results |= {span: choices[position] for span, position in positions.items()}
        return [
            result if (result := results.get(span)) and result.confidence >= self.min_confidence else None
            for span in wanted
        ]

    def passages(
        self, text: str, spans: Collection[Range], context: Iterable[Range] = ()
    ) -> Iterator[tuple[CandidateTable, dict[Range, int]]]:
        """The document's distinct names in groups, and which of them each span is."""
        wanted, marked = set(spans), [*spans, *context]
        mentions = self._mentions(text, [*marked, *self._unmarked(text, marked)])
        places = map(self._finder.evident_place, dict.fromkeys(mention.name for mention in mentions.values()))
        evident = Counter(place.country for place in places if place and place.country)
        countries = frozenset(country for country, _ in evident.most_common(2))
        spans_of: dict[Occurrence, list[Range]] = {}
        for span, mention in mentions.items():
            spans_of.setdefault(mention, []).append(span)
        distinct = list(spans_of)
        count = math.ceil(len(distinct) / _NAMES_PER_PASSAGE)
        for piece in range(count):
            group = distinct[piece * len(distinct) // count : (piece + 1) * len(distinct) // count]
            positions = {span: at for at, mention in enumerate(group) for span in spans_of[mention] if span in wanted}
            if positions:
                counts = [len(spans_of[mention]) for mention in group]
                names = [self._finder.candidates(mention, countries) for mention in group]
                yield CandidateTable(names, [mention.name.core for mention in group], counts), positions

    def _is_lost_site(self, written: str, choice: Resolved | None) -> bool:
        name = self._read_name(written)
        return name.is_site and not name.outer and (choice is None or choice.confidence < MIN_CONFIDENCE)

    def _is_set_in(self, scene: Scene, text: str, site: Range) -> bool:
        """A town in the site's own sentence, unless as its setting, is somewhere else: "left the station for Mosul"."""
        is_beside = f" {spelling.key(scene.town.place.name)} " in f" {spelling.key(sentence_around(text, *site))} "
        stated = (self._finder.may_be(self._read_name(name), scene.town.place) for name in stated_settings(text, *site))
        return scene.mentions >= _MENTIONS_OF_A_SCENE or not is_beside or any(stated)

    def _unmarked(self, text: str, marked: list[Range]) -> Iterator[Range]:
        taken = bytearray(len(text))
        for start, end in marked:
            taken[start:end] = b"\1" * len(text[start:end])
        for start, end, only_as_demonym in possible_names(text):
            phrase = text[start:end]
            if (
                1 not in taken[start:end]
                and self._finder.is_place(phrase, only_as_demonym)
                and not self._read_name(phrase).is_ordinary_word
            ):
                taken[start:end] = b"\1" * len(phrase)
                yield start, end

    def _mentions(self, text: str, spans: Iterable[Range]) -> dict[Range, Occurrence]:
        mentions = {
            (start, end): self._mention(text, start, end)
            for start, end in sorted({(start, end) for start, end in spans})
            if 0 <= start < end <= min(len(text), start + MAX_NAME_CHARACTERS)
        }
        # In "Manbij, Aleppo" the second name is the province, and not a second town.
        for (span, inner), (following, outer) in pairwise(list(mentions.items())):
            if (
                text[span[1] : following[0]].strip() in (",", "(", "in")
                and inner.outer
                and inner.outer == self._finder.areas(text[slice(*following)])
                and self._finder.is_inside(inner.name, inner.outer)
                and not continues_a_list(text, following[1])
            ):
                mentions[following] = outer._replace(kind=Precision.PROVINCE)
        # After "Paris, Texas", a bare "Paris" is the same town.
        said: dict[tuple[str, object], tuple[Place, ...]] = {}
        for mention in mentions.values():
            if mention.outer:
                said.setdefault((mention.name.core, mention.name.kind), mention.outer)
        return {
            span: each if each.outer else each._replace(outer=said.get((each.name.core, each.name.kind), ()))
            for span, each in mentions.items()
        }

    def _mention(self, text: str, start: int, end: int) -> Occurrence:
        written = text[start:end]
        # An annotator or a tokeniser may leave the full stop of "Ind." outside the span.
        name = self._read_name(written + "." if len(written) == 2 and text[end : end + 1] == "." else written)
        kind, phrases = read_surroundings(text, start, end)
        return Occurrence(name, name.kind or kind, self._outer(name, phrases) or self._state_after(name, text, end))

    def _state_after(self, name: Name, text: str, end: int) -> tuple[Place, ...]:
        code = state_code_after(text, end)
        areas = self._finder.areas(code) if code else ()
        return areas if areas and self._finder.is_inside(name, areas) else ()

    def _outer(self, name: Name, phrases: list[str]) -> tuple[Place, ...]:
        if stated := next(filter(None, map(self._finder.outer_places, name.outer)), None):
            return stated
        beside = filter(None, map(self._finder.areas, phrases))
        return next((areas for areas in beside if self._finder.may_lie_in(name, areas)), ())


def _scene(passage: CandidateTable, chances: Floats, weights: Weights) -> Scene | None:
    """The town that a story is set in, where its unlisted hospitals and streets probably are."""
    choices = [(choose(passage, at, chances, weights), count) for at, count in enumerate(passage.counts)]
    towns = [(each, count) for each, count in choices if each and _is_likely_town(each)]
    if not towns:
        return None
    best, _ = max(towns, key=lambda pair: pair[0].confidence * pair[1])
    near = [kilometres(best.place.lat, best.place.lon, each.place.lat, each.place.lon) < _SCENE_KM for each, _ in towns]
    counts = np.array([count for _, count in towns])
    share = counts[near].sum() / (counts.sum() + _DOUBT)
    return Scene(Resolved(best.place, round(float(best.confidence * share), 4)), int(counts[near].sum()))


def _is_likely_town(choice: Resolved) -> bool:
    return not choice.place.precision.is_area and choice.confidence >= MIN_CONFIDENCE


def choose(passage: CandidateTable, position: int, chances: Floats, weights: Weights) -> Resolved | None:
    """The likeliest candidate. Others at the same spot, such as a city's own county, add to its confidence."""
    name, start = passage.names[position], passage.starts[position]
    if not name.places:
        return None
    chances = chances[start : start + len(name.places)].copy()
    for division, town in name.seats.items():
        chances[town], chances[division] = chances[town] + chances[division], 0
    best = int(chances.argmax())
    place, chance = name.places[best], float(chances[best])
    if len(chances) > 1:
        at_same_spot = name.position[:-1] @ name.position[best] > math.cos(_SAME_SPOT_KM / EARTH_RADIUS_KM)
        for other in np.flatnonzero(chances > 0.01).tolist():
            rival = name.places[other]
            # Doubt between a province and its capital is no reason to leave the name off the map.
            if other != best and (at_same_spot[other] or place.is_seat_of(rival) or rival.is_seat_of(place)):
                chance += float(chances[other])
    return Resolved(place, weights.calibrated(chance))
