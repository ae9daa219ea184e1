"""What an app supplies for its models to be trained, compared, promoted, pruned and erased here.

Subclass `Purpose`, and name the class in `settings.MODEL_PURPOSES`. The web process imports it, so import torch and
spaCy only inside `train`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from annotation.models import Project
from modeling.errors import SituateError
from modeling.progress import Progress

Row = dict[str, Any]  # a line of a snapshot's files or of a version's test results
Summary = dict[str, Any]  # "n", each metric's value, and "intervals": each metric's (low, high). Any may be None.


class Metric(NamedTuple):
    key: str
    title: str
    format: str = ".3f"
    higher_is_better: bool = True


class Contest(NamedTuple):
    """The headline metric of the live model and the new one, on development items that neither trained on."""

    live: float
    new: float
    n: int


class Rival(NamedTuple):
    """The live version, which a new one is measured against."""

    key: str
    card: dict[str, Any]
    model_folder: Path
    snapshot_folder: Path


@dataclass(frozen=True)
class Training:
    """One training. Its two folders are scratch until the version is published."""

    project: Project
    kind: str
    options: Mapping[str, Any]  # such as seed, epochs and encoder; only those that someone gave
    snapshot: Path
    model: Path
    live: Rival | None


@dataclass(frozen=True)
class Trained:
    card: dict[str, Any]  # "settings", "libraries" and "history" (points with an "epoch") are shown; keep any more
    results: Sequence[Row] = ()  # one for each test item
    contest: Contest | None = None  # without one, only a kind's first model goes live by itself
    notes: Sequence[str] = ()
    # Stores anything else, in the transaction that publishes the version. It gets the version's label.
    publish: Callable[[str], None] = field(default=lambda label: None)


class Purpose(ABC):
    name: str  # linker, tagger or locator
    title: str
    route: str  # the name of the page that lists its versions
    kinds: Mapping[str, str]  # titles by the name that `train` takes
    options: Sequence[str] = ("seed", "epochs", "encoder")
    baselines: Sequence[str] = ()  # kinds that never replace a live model by themselves
    fallback = ""  # what does the work while no version is live, if anything does
    metrics: Sequence[Metric]
    headline: Metric
    items: str  # what a test item is, in the plural
    change_template: str  # shows one changed item; gets `change`, with the two rows as `old` and `new`

    @abstractmethod
    def check(self, project: Project, kind: str, options: Mapping[str, Any]) -> None:
        """Quickly, before a job starts: raise SituateError if the options are wrong or there is nothing to learn."""

    @abstractmethod
    def freeze(self, project: Project, folder: Path, progress: Progress) -> dict[str, int]:
        """Write the data as `train.jsonl`, `dev.jsonl` and the like, and return counts by their titles."""

    @abstractmethod
    def train(self, training: Training, progress: Progress) -> Trained:
        """Learn from `training.snapshot`, and save the model in `training.model`."""

    @abstractmethod
    def summarise(self, results: Sequence[Row]) -> Summary: ...

    @abstractmethod
    def gain(self, old: Sequence[Row], new: Sequence[Row]) -> Summary:
        """New minus old, with paired intervals. The two hold the same items in the same order."""

    @abstractmethod
    def change(self, old: Row, new: Row) -> float | None:
        """How much better the new answer to an item is: below zero if worse, and None if it is the same answer."""

    @abstractmethod
    def subject(self, row: Row) -> str:
        """Whom or what a row of a snapshot or of results is about, for erasure: a user's key, a sentence's hash."""

    def item(self, row: Row) -> object:
        """What pairs a result with another version's."""
        return self.subject(row)

    def forget(self, project: Project, subjects: Iterable[str]) -> None:  # noqa: B027 (optional)
        """Remove these subjects from anything that is kept outside snapshots and results."""


@cache
def purposes() -> dict[str, Purpose]:
    return {purpose.name: purpose for purpose in (import_string(path)() for path in settings.MODEL_PURPOSES)}


def all_kinds() -> dict[str, Purpose]:
    return {kind: purpose for purpose in purposes().values() for kind in purpose.kinds}


def purpose_of(kind: str) -> Purpose:
    if purpose := all_kinds().get(kind):
        return purpose
    raise SituateError(f"There is no model called “{kind[:40]}”. Choose from {', '.join(all_kinds())}.")
