"""Ranges of tokens or characters, and the tokenised sentence that converts between the two."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from modeling.errors import SituateError

MAX_SENTENCE_CHARACTERS = 5_000


class Span(NamedTuple):
    """A half-open range: of tokens inside Situate, of code points in files."""

    start: int
    end: int

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


def covered(spans: Iterable[tuple[int, int]]) -> frozenset[int]:
    """Every position inside any of the spans."""
    return frozenset(position for start, end in spans for position in range(start, end))


def runs(positions: Iterable[int]) -> tuple[Span, ...]:
    """The fewest spans that cover exactly these positions."""
    spans: list[Span] = []
    for position in sorted(set(positions)):
        if spans and spans[-1].end == position:
            spans[-1] = Span(spans[-1].start, position + 1)
        else:
            spans.append(Span(position, position + 1))
    return tuple(spans)


def checked_span(value: object, length: int, unit: str = "characters") -> Span:
    """A span from untrusted `[start, end]`, inside a sentence of `length` units."""
    match value:
        case [int(start), int(end)] if not isinstance(start, bool) and not isinstance(end, bool):
            if end <= start:
                raise SituateError(f"The span [{start}, {end}] must end after it starts.")
            if start < 0 or end > length:
                raise SituateError(f"The span [{start}, {end}] lies outside the sentence of {length} {unit}.")
            return Span(start, end)
    raise SituateError(f"A span is two whole numbers, [start, end], not {str(value)[:60]}.")


@dataclass(frozen=True, slots=True)
class Tokenised:
    """A text and its tokens. No token is white space.

    `offsets` holds each token's start and end in code points, flat, because imports make millions of them.
    """

    text: str
    offsets: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.offsets) // 2

    @property
    def tokens(self) -> Iterator[Span]:
        return map(Span, self.offsets[::2], self.offsets[1::2])

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self.offsets[::2], self.offsets[1::2], strict=True)]

    def characters(self, tokens: tuple[int, int]) -> Span:
        """The code points of a token span."""
        return Span(self.offsets[2 * tokens[0]], self.offsets[2 * tokens[1] - 1])

    def quote(self, tokens: tuple[int, int]) -> str:
        start, end = self.characters(tokens)
        return self.text[start:end]

    def tokens_at(self, characters: tuple[int, int]) -> Span:
        """The tokens that a range of code points touches."""
        start, end = characters
        span = Span(bisect_right(self.offsets[1::2], start), bisect_left(self.offsets[::2], end))
        if span.end <= span.start:
            raise SituateError(f"The span [{start}, {end}] holds only white space.")
        return span

    def cut_at(self, spans: Iterable[tuple[int, int]]) -> Tokenised:
        """The same text, with tokens split so that each of these code-point ranges is whole tokens."""
        edges = sorted({edge for span in spans for edge in span}.difference(self.offsets))
        if not edges:
            return self
        offsets: list[int] = []
        for start, end in self.tokens:
            inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
            offsets.extend(offset for piece in pairwise([start, *inside, end]) for offset in piece)
        return Tokenised(self.text, tuple(offsets))
