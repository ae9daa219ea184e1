"""How to train the tagger, as plain data."""

from dataclasses import dataclass

from modeling.errors import SituateError


@dataclass(frozen=True)
class TaggerSettings:
    encoder: str = "FacebookAI/roberta-base"  # a name on the Hugging Face hub, or a folder
    epochs: int = 4
    batch_size: int = 24
    learning_rate: float = 8e-5
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "learning_rate"):
            if not getattr(self, name) > 0:
                raise SituateError(f"The setting {name} must be above zero, not {getattr(self, name)}.")


DEFAULTS = TaggerSettings()
