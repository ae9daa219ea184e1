"""What the pipeline asks of a reader."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from modeling.events.records import Passage


class Reader(ABC):
    """Marks the place names of sentences, and their triggers, each with its type, status and roles."""

    def may_report(self, text: str) -> bool:
        """A cheap screen. Text that fails it is not even parsed."""
        return True

    @abstractmethod
    def read(self, passages: Sequence[Passage]) -> None:
        """Add to the `events` of these parsed passages, and set the `names` of those that have any or are shown."""

    def confirm(self, passage: Passage) -> None:  # noqa: B027 (optional)
        """Once the linker has spoken, take back any event that depended on its answer."""
