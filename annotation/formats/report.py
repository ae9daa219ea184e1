"""What an import repaired or left out, and where."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from modeling.files import Position

PLACES_KEPT = 2_000

Outcome = Literal["repaired", "left out"]


@dataclass
class Finding:
    outcome: Outcome
    reason: str
    count: int = 0
    places: list[str] = field(default_factory=list)
    is_cut_short: bool = False


@dataclass
class Report:
    findings: dict[str, Finding] = field(default_factory=dict)

    def repaired(self, position: Position | str, reason: str) -> None:
        self._add("repaired", position, reason)

    def left_out(self, position: Position | str, reason: str) -> None:
        self._add("left out", position, reason)

    def count(self, outcome: Outcome) -> int:
        return sum(finding.count for finding in self.findings.values() if finding.outcome == outcome)

    def to_json(self) -> list[dict[str, Any]]:
        """What was left out comes first."""
        return [asdict(finding) for finding in sorted(self.findings.values(), key=lambda finding: finding.outcome)]

    def _add(self, outcome: Outcome, position: Position | str, reason: str) -> None:
        finding = self.findings.setdefault(reason, Finding(outcome, reason))
        finding.count += 1
        if len(finding.places) == PLACES_KEPT:
            finding.is_cut_short = True
        elif finding.places[-1:] != [str(position)]:
            finding.places.append(str(position))
