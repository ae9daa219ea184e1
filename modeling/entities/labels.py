"""What an entity is, and how labels on words become entities."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from modeling.spans import Tokenised

TYPES = ("PERSON", "GEO-LOC", "FACILITY", "COMPANY", "MOVIE", "BAND", "PRODUCT", "TV-SHOW", "SPORT-TEAM")
OTHER = "OTHER"  # learnt and scored, as in WNUT-16, but no part of the paper's tables

# spaCy files teams and bands under ORG, and films and shows under WORK_OF_ART, so it cannot tell them apart.
STAND_IN_TYPES = {
    "PERSON": "PERSON",
    "GPE": "GEO-LOC",
    "LOC": "GEO-LOC",
    "FAC": "FACILITY",
    "ORG": "COMPANY",
    "PRODUCT": "PRODUCT",
}
STAND_IN_MISSING = tuple(name for name in TYPES if name not in STAND_IN_TYPES.values())

Range = tuple[int, int, str]  # a half-open range of words, and its type


class Entity(NamedTuple):
    """A half-open range of code points in a post, and its type."""

    start: int
    end: int
    type: str

    def name(self, post: str) -> str:
        """The same for "#Eagles" and "eagles", so that they count as one entity."""
        return " ".join(post[self.start : self.end].lower().lstrip("#").split())


class LabelledPost(NamedTuple):
    words: Sequence[str]
    labels: Sequence[str]  # "O", or "B-" or "I-" and a type

    @property
    def entities(self) -> list[Range]:
        return labelled_ranges(self.labels)


def labelled_ranges(labels: Iterable[str]) -> list[Range]:
    """As in the CoNLL scorer, a stray "I-" begins an entity."""
    ranges: list[Range] = []
    for position, label in enumerate(labels):
        if label.startswith("I-") and ranges and ranges[-1][1:] == (position, label[2:]):
            ranges[-1] = (ranges[-1][0], position + 1, label[2:])
        elif label != "O":
            ranges.append((position, position + 1, label[2:]))
    return ranges


def entities_of(post: Tokenised, ranges: Iterable[Range]) -> list[Entity]:
    return [Entity(*post.characters((start, end)), kind) for start, end, kind in ranges]
