"""What an import did, for people and for scripts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from annotation.formats import Report

PLACES_PRINTED = 3
_NOUNS = {"documents": "document", "sentences": "sentence", "answers": "answer", "gold": "gold label"}


@dataclass
class Imported:
    format: str
    rows: int
    report: Report
    added: Counter[str] = field(default_factory=Counter)
    repeats: int = 0

    @property
    def summary(self) -> str:
        counts = [counted(self.added[key], noun) for key, noun in _NOUNS.items() if self.added[key]]
        if not counts:
            return f"Read {counted(self.rows, 'record')}, and found nothing that the project did not have."
        listed = f"{', '.join(counts[:-1])} and {counts[-1]}" if counts[1:] else counts[0]
        repeats = f" Skipped {counted(self.repeats, 'repeated document')}." if self.repeats else ""
        return f"Added {listed} from {counted(self.rows, 'record')}.{repeats}"

    def lines(self) -> Iterator[str]:
        yield self.summary
        for finding in self.report.to_json():
            places = finding["places"][:PLACES_PRINTED] + ["…"] * (len(finding["places"]) > PLACES_PRINTED)
            yield f"{finding['outcome'].capitalize()} ({finding['count']:,}): {finding['reason']}"
            yield f"    {'; '.join(places)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "summary": self.summary,
            "format": self.format,
            "rows": self.rows,
            "added": {key: self.added[key] for key in _NOUNS},
            "findings": self.report.to_json(),
        }


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
