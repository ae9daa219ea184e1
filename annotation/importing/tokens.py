"""Tokenising many sentences at once. Importing this loads spaCy."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from modeling.text import token_edges

PIECES_REMEMBERED = 500_000


class BulkTokeniser:
    """Splits each piece between two spaces only once, however often it occurs."""

    def __init__(self) -> None:
        # How many tokens start or end before each character of a piece, and after the last.
        self.marks: dict[str, bytes] = {}

    def packed_offsets(self, texts: Sequence[str]) -> list[bytes]:
        """Each text's `pack_offsets(tokenise(text).offsets)`, several times as fast."""
        # Joined by spaces, a sentence's pieces are the sentence again; so are their marks, with one for its end.
        pieces = " ".join(texts).split(" ")
        self._learn(pieces)
        marks = np.frombuffer(b"".join(map(self.marks.__getitem__, pieces)), np.uint8)
        positions = np.flatnonzero(marks)
        edges = np.repeat(positions, marks[positions])
        starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        bounds = np.searchsorted(edges, starts)
        packed = (edges[: bounds[-1]] - np.repeat(starts[:-1], np.diff(bounds))).astype("<u2").tobytes()
        return [packed[first:last] for first, last in pairwise((2 * bounds).tolist())]

    def _learn(self, pieces: list[str]) -> None:
        if len(self.marks) > PIECES_REMEMBERED:
            self.marks.clear()
        new = list(set(pieces).difference(self.marks))
        text = "\n".join(new)
        marks = np.bincount(token_edges(text), minlength=len(text) + 1).astype(np.uint8).tobytes()
        bounds = pairwise(accumulate((len(piece) + 1 for piece in new), initial=0))
        self.marks.update(zip(new, (marks[start:end] for start, end in bounds), strict=True))
