"""How a long function reports on itself without knowing who listens."""

from typing import Protocol


class Progress(Protocol):
    """Called every second or more often. It may raise to cancel the work, so never swallow its exceptions.

    `fraction` runs from 0 to 1. `point` is one point on the work's curves, such as `epoch=2, loss=0.31`.
    """

    def __call__(self, message: str, fraction: float | None = None, /, **point: float) -> None: ...


def silent(message: str, fraction: float | None = None, /, **point: float) -> None:
    """The listener for callers that do not care."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A listener for one step, whose 0 to 1 fills `start` to `end` of the whole."""

    def report(message: str, fraction: float | None = None, /, **point: float) -> None:
        progress(message, None if fraction is None else start + fraction * (end - start), **point)

    return report


def without_curves(progress: Progress, message: str) -> Progress:
    """For a training on the side, whose epochs must not join the job's curves."""
    return lambda _, fraction=None, /, **point: progress(message, fraction)
