"""One test item and a linker's answer to it, as a version stores them."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from modeling.linking.examples import Example
from modeling.linking.mistakes import Mistake, mistakes
from modeling.scores import Score, score_item
from modeling.spans import Span, Tokenised, covered
from webapp.training.purposes import Row


def item_key(text: str, trigger: Sequence[int], wanted: Iterable[tuple[int, int]]) -> str:
    """Gold that was corrected between two scorings is no longer the same item."""
    return hashlib.sha256(repr((text, tuple(trigger), sorted(covered(wanted)))).encode()).hexdigest()[:16]


def key_of(example: Example) -> str:
    return item_key(example.sentence.text, example.trigger, example.locations)


def digest_of(keys: Iterable[str]) -> str:
    """Tells whether the test set has changed."""
    return hashlib.sha256("".join(sorted(keys)).encode()).hexdigest()[:16]


def score_of(row: Row, system: str = "predicted") -> Score:
    return score_item(row[system], row["wanted"])


class Answered(NamedTuple):
    example: Example
    predicted: tuple[Span, ...]
    confidence: float

    @classmethod
    def of(cls, row: Row) -> Answered:
        sentence = Tokenised(row["text"], tuple(row["offsets"]))
        wanted, predicted = (tuple(Span(*span) for span in row[name]) for name in ("wanted", "predicted"))
        return cls(Example(sentence, Span(*row["verb"]), wanted, source=row["source"]), predicted, row["confidence"])

    @property
    def mistakes(self) -> list[Mistake]:
        return mistakes(self.predicted, self.example.locations)
