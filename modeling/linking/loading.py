"""Opening saved linkers."""

from functools import cache
from pathlib import Path

from modeling import text
from modeling.errors import SituateError
from modeling.linking.baselines import NearestPlace, Profile
from modeling.linking.cards import STARTER, Card
from modeling.linking.linker import Linker, NeuralLinker
from modeling.linking.networks import NETWORKS, Network
from modeling.neural.storage import load_weights, reading_model


def load_linker(folder: Path) -> Linker:
    card = Card.load(folder)
    kind = card.settings.kind
    if kind == "nearest":
        return NearestPlace(card)
    if (kind != "encoder" or card.has_partner) and card.pipeline != text.pipeline_name():
        raise SituateError(
            f"This model learned from the spaCy pipeline {card.pipeline}, and would misread {text.pipeline_name()}. "
            "Unset SITUATE_SPACY_PIPELINE, or train a model from random weights with your pipeline."
        )
    with reading_model(folder):
        if kind == "profile":
            return Profile(card, load_weights(folder)["plane"].numpy())
        if kind != "encoder":
            return NeuralLinker(card, _restored(kind, card, folder))
        from modeling.linking.marked import PARTNER, MarkedEncoder, TokenEncoder  # transformers takes seconds to import

        partner = _restored("bilstm", card, folder / PARTNER) if card.has_partner else None
        return NeuralLinker(card, MarkedEncoder(TokenEncoder.load(folder), partner))


def _restored(kind: str, card: Card, folder: Path) -> Network:
    network = NETWORKS[kind](card.settings)
    network.restore(folder)
    return network


@cache
def starter() -> Linker:
    """The BiLSTM that comes with Situate."""
    return load_linker(STARTER)
