"""What to train, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from modeling.errors import SituateError

PAPER_FEATURES = {
    "vector": "Word vector",
    "dependency": "Dependency label",
    "entity": "Entity label",
    "part_of_speech": "Part of speech",
    "is_verb": "Verb indicator",
    "distance": "Distance to the verb",
    "tree_distance": "Distance in the parse tree",
}
TITLES = {
    "nearest": "Nearest place",
    "profile": "Profile-style SVM",
    "cnn": "Residual CNN",
    "paper": "BiLSTM as published",
    "bilstm": "BiLSTM",
    "encoder": "Encoder",
}

MIN_EXAMPLES = 20  # to fine-tune a model that already works
MIN_EXAMPLES_FROM_SCRATCH = 50
SMALL_PROJECT = 5_000  # with fewer examples, a BiLSTM starts from the starter


@dataclass(frozen=True)
class Settings:
    """Change a preset with `dataclasses.replace`."""

    kind: str
    seed: int = 0
    epochs: int = 12
    batch_size: int = 32
    learning_rate: float = 2e-3
    weight_decay: float = 0.0
    screen: bool = False  # look for groups that miss places, and allow for them
    hidden: int = 128  # bilstm
    layers: int = 2  # bilstm
    dropout: float = 0.3  # bilstm
    word_dropout: float = 0.0  # bilstm
    features: tuple[str, ...] = tuple(PAPER_FEATURES)  # paper and cnn
    encoder: str = "FacebookAI/roberta-base"  # a name on the Hugging Face hub, or a folder

    def __post_init__(self) -> None:
        if self.kind not in TITLES:
            raise SituateError(f"There is no model called {self.kind}. Choose from {', '.join(TITLES)}.")
        for name in ("epochs", "batch_size", "learning_rate", "hidden", "layers"):
            if not getattr(self, name) > 0:
                raise SituateError(f"The setting {name} must be above zero, not {getattr(self, name)}.")
        if not 0 <= self.seed < 2**32:
            raise SituateError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
        if not self.features or not set(self.features) <= set(PAPER_FEATURES):
            raise SituateError(f"Choose one or more features from {', '.join(PAPER_FEATURES)}.")


PRESETS = {
    "bilstm": Settings("bilstm", epochs=16, learning_rate=4e-3, weight_decay=0.25, word_dropout=0.2, screen=True),
    "encoder": Settings("encoder", epochs=2, batch_size=16, learning_rate=8e-5, weight_decay=0.01, screen=True),
    "paper": Settings("paper"),
    "cnn": Settings("cnn", learning_rate=1e-3),
    "nearest": Settings("nearest"),
    "profile": Settings("profile"),
}


def starts_from_starter(settings: Settings, examples: int) -> bool:
    return settings.kind == "bilstm" and examples < SMALL_PROJECT


def check_enough(examples: int, located: int, fine_tuning: bool) -> None:
    """Explain why a model trained on so little would mean nothing."""
    needed = MIN_EXAMPLES if fine_tuning else MIN_EXAMPLES_FROM_SCRATCH
    if examples < needed:
        raise SituateError(
            f"Training needs at least {needed} labelled verbs, and there are {examples} once gold sentences, "
            f"open disputes and the development tenth are set aside. Label about {needed - examples + 5} more."
        )
    if not located:
        raise SituateError(
            f"None of the {examples} labelled verbs has a location, so a model would learn never to give one. "
            "Label some events whose sentence says where they happened."
        )


def settings_for(kind: str, options: Mapping[str, Any]) -> Settings:
    if "encoder" in options and kind != "encoder":
        raise SituateError(f"Only the encoder model takes an encoder. Leave it out for {kind}.")
    return replace(PRESETS[kind], **options)
