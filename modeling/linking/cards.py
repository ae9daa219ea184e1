"""What is known about a trained linker. It is stored beside the weights, and readable without them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from modeling.linking.examples import Example, sentence_hash
from modeling.linking.settings import Settings
from modeling.neural.storage import read_json, reading_model, write_json

CARD = "card.json"
STARTER = Path(__file__).parent / "starter"


@dataclass(frozen=True)
class GroupReport:
    """How often one annotator, on one source, gave no location where a model that never saw them was sure of one."""

    annotator: str
    source: str
    examples: int
    expected: int  # answers where the model was sure
    missed: int  # of those, the ones with no location
    flagged: bool

    @property
    def group(self) -> tuple[str, str]:
        return self.annotator, self.source


@dataclass(frozen=True)
class Card:
    settings: Settings
    pipeline: str  # the spaCy pipeline, which a network must be used with
    libraries: dict[str, str] = field(default_factory=dict)
    train_examples: int = 0
    dev_examples: int = 0
    has_partner: bool = False  # an encoder that shares its answers with a BiLSTM
    fine_tuned: bool = False
    history: list[dict[str, float]] = field(default_factory=list)  # per epoch: epoch, loss and, given data, dev_f1
    dev_scores: dict[str, float | None] = field(default_factory=dict)
    groups: list[GroupReport] = field(default_factory=list)
    calibration: dict[str, list[float]] = field(default_factory=dict)
    learned: frozenset[str] = frozenset()  # hashes of the sentences that it, or any ancestor, was trained on

    @property
    def flagged(self) -> set[tuple[str, str]]:
        return {report.group for report in self.groups if report.flagged}

    def has_learned(self, text: str) -> bool:
        return sentence_hash(text) in self.learned

    def unseen(self, examples: Iterable[Example]) -> list[Example]:
        """The examples that may count towards this model's scores."""
        return [example for example in examples if not self.has_learned(example.sentence.text)]

    def fair_dev(self, examples: Iterable[Example]) -> list[Example]:
        """The unseen examples outside flagged groups, whose labels would favour a model that misses places too."""
        flagged = self.flagged
        return [example for example in self.unseen(examples) if example.group not in flagged]

    def save(self, folder: Path) -> None:
        write_json(folder / CARD, asdict(self) | {"learned": sorted(self.learned)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts = read_json(folder / CARD)
        with reading_model(folder):
            facts["settings"] = Settings(**facts["settings"] | {"features": tuple(facts["settings"]["features"])})
            facts["groups"] = [GroupReport(**group) for group in facts["groups"]]
            facts["learned"] = frozenset(facts["learned"])
            return cls(**facts)
