"""Sorting a linker's errors into kinds, and its scores into slices."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from modeling.linking.examples import Example
from modeling.scores import Score, score_item, total
from modeling.spans import Span, covered, runs

DISTANCES = ((3, "1–3 tokens"), (7, "4–7 tokens"), (15, "8–15 tokens"))
FAR, NO_LOCATION = "16 or more tokens", "No location"
COUNTS = (NO_LOCATION, "One location", "Several locations")


class Kind(StrEnum):
    MISSED = "missed"
    SPURIOUS = "spurious"
    BOUNDARY = "boundary"

    @property
    def label(self) -> str:
        return "Wrong boundary" if self is Kind.BOUNDARY else self.capitalize()


class Mistake(NamedTuple):
    kind: Kind
    span: Span  # the label's, unless spurious


def mistakes(predicted: Iterable[Span], wanted: Iterable[Span]) -> list[Mistake]:
    """Empty exactly when the answer is an exact match."""
    given, right = runs(covered(predicted)), runs(covered(wanted))
    return [
        Mistake(Kind.BOUNDARY if any(map(span.overlaps, given)) else Kind.MISSED, span)
        for span in right
        if span not in given
    ] + [Mistake(Kind.SPURIOUS, span) for span in given if not any(map(span.overlaps, right))]


def by_source(example: Example) -> str:
    return example.source or "No source"


def by_count(example: Example) -> str:
    return COUNTS[min(len(example.locations), 2)]


def by_distance(example: Example) -> str:
    """From the verb to the farthest of its labelled locations."""
    if not example.locations:
        return NO_LOCATION
    trigger = example.trigger
    distance = 1 + max(max(span.start - trigger.end, trigger.start - span.end) for span in example.locations)
    return next((name for limit, name in DISTANCES if distance <= limit), FAR)


class Facet(NamedTuple):
    title: str
    of: Callable[[Example], str]
    order: tuple[str, ...] = ()


FACETS = {
    "source": Facet("Source", by_source),
    "locations": Facet("Number of locations", by_count, COUNTS),
    "distance": Facet("Distance from the verb", by_distance, (*(name for _, name in DISTANCES), FAR, NO_LOCATION)),
}


def sliced_scores(facet: Facet, predicted: Iterable[Sequence[Span]], examples: Iterable[Example]) -> dict[str, Score]:
    """The score of each slice that has any items, in reading order."""
    slices = defaultdict(list)
    for locations, example in zip(predicted, examples, strict=True):
        slices[facet.of(example)].append(score_item(locations, example.locations))
    return {name: total(slices[name]) for name in facet.order or sorted(slices) if name in slices}
