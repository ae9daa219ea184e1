"""Tokenising many sentences at once. Importing this loads spaCy."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from modeling.text import tokenise


def packed_offsets(texts: Sequence[str]) -> list[bytes]:
    """Each text's `pack_offsets(tokenise(text).offsets)`, three times as fast."""
    # Joined by spaces, a sentence's pieces are the sentence again; so are their marks, with one for its end.
    marks = np.frombuffer(b"".join(map(_edge_marks, " ".join(texts).split(" "))), np.uint8)
    positions = np.flatnonzero(marks)
    edges = np.repeat(positions, marks[positions])
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    bounds = np.searchsorted(edges, starts)
    packed = (edges[: bounds[-1]] - np.repeat(starts[:-1], np.diff(bounds))).astype("<u2").tobytes()
    return [packed[first:last] for first, last in pairwise((2 * bounds).tolist())]


@lru_cache(maxsize=500_000)
def _edge_marks(piece: str) -> bytes:
    """How many tokens start or end before each character of the piece, and after the last."""
    marks = bytearray(len(piece) + 1)
    for offset in tokenise(piece).offsets:
        marks[offset] += 1
    return bytes(marks)
