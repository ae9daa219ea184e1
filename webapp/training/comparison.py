"""Two versions on the test items that both were scored on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from modeling.errors import SituateError
from webapp.training.models import ModelVersion
from webapp.training.purposes import Purpose, Row, Summary


class Change(NamedTuple):
    old: Row
    new: Row
    gain: float


@dataclass(frozen=True)
class Comparison:
    purpose: Purpose
    old: list[Row]
    new: list[Row]

    @classmethod
    def of(cls, purpose: Purpose, old: Iterable[Row], new: Iterable[Row]) -> Comparison:
        earlier = {purpose.item(row): row for row in old}
        later = [row for row in new if purpose.item(row) in earlier]
        return cls(purpose, [earlier[purpose.item(row)] for row in later], later)

    @cached_property
    def gain(self) -> Summary:
        return self.purpose.gain(self.old, self.new) if self.new else {"n": 0, "intervals": {}}

    @cached_property
    def changes(self) -> list[Change]:
        """The largest first."""
        gains = ((old, new, self.purpose.change(old, new)) for old, new in zip(self.old, self.new, strict=True))
        return sorted((Change(old, new, gain) for old, new, gain in gains if gain is not None), key=_size)

    @property
    def outcome(self) -> str:
        """Better or worse if the headline's interval leaves out zero, else unclear; empty with nothing to go by."""
        metric = self.purpose.headline
        if not (interval := self.gain["intervals"].get(metric.key)):
            return ""
        low, high = interval
        return "unclear" if low <= 0 <= high else "better" if (low > 0) == metric.higher_is_better else "worse"

    @property
    def difference(self) -> str:
        metric = self.purpose.headline
        values = self.gain[metric.key], *self.gain["intervals"][metric.key]
        gain, low, high = (format(value, f"+z{metric.format}") for value in values)
        return f"{metric.title} {gain} (95% interval {low} to {high}) on {len(self.new):,} test {self.purpose.items}"


def compare(old: ModelVersion, new: ModelVersion) -> Comparison:
    if old.purpose != new.purpose:
        raise SituateError("These two models do different work, so they cannot be compared.")
    return Comparison.of(new.serves, old.results(), new.results())


def _size(change: Change) -> float:
    return -abs(change.gain)
