"""Which place each name in a document means."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from modeling.places import spelling
from modeling.places.gazetteer import Gazetteer
from modeling.places.place import Place


class Resolved(NamedTuple):
    place: Place
    confidence: float


class Resolver:
    """Make one per job and reuse it. `countries` are the project's focus countries, which are preferred."""

    def __init__(self, gazetteer: Gazetteer, countries: Collection[str] = ()) -> None:
        self.gazetteer = gazetteer
        self.countries = gazetteer.checked_countries(countries)

    def resolve(
        self, text: str, spans: Iterable[tuple[int, int]], context: Iterable[tuple[int, int]] = ()
    ) -> list[Resolved | None]:
        """A result for each range of code points in `spans`. `context` marks the document's other place names."""
        return [self._largest(text[start:end]) for start, end in spans]

    def _largest(self, name: str) -> Resolved | None:
        places = [match.place for match in self.gazetteer.named(spelling.key(name), self.countries)]
        places = [place for place in places if place.country in self.countries] or places
        if not places:
            return None
        best = max(places, key=lambda place: place.population)
        return Resolved(best, (1 + best.population) / sum(1 + place.population for place in places))
