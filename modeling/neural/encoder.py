"""A pretrained transformer that gives each word of a sentence a score per label."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from modeling.errors import SituateError
from modeling.neural.device import padded_width
from modeling.neural.storage import load_weights, reading_model, save_weights

MAX_PIECES = 510
MAX_PIECES_PER_WORD = 8  # the rest of a web address says nothing more
HEAD_PACE = 10.0  # the head starts from random weights
LAYER_PACE = 0.9  # each layer learns this much slower than the one above it
USUAL_WIDTH = 768  # a wider transformer learns more slowly, as a guard against diverging


class Encoded(NamedTuple):
    """A sentence as the transformer reads it. Words past its limit have no entry in `firsts`."""

    pieces: list[int]
    firsts: list[int]  # each word's first piece
    words: int


class TokenEncoder(nn.Module):
    def __init__(self, transformer: Any, tokenizer: Any, labels: int) -> None:
        super().__init__()
        self.transformer, self.tokenizer = transformer, tokenizer
        # A third of the weights, of which a small corpus would move only the few that it happens to use.
        transformer.get_input_embeddings().requires_grad_(False)
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(transformer.config.hidden_size, labels)
        self._pieces: dict[str, list[int]] = {}

    @classmethod
    def pretrained(cls, name: str, labels: int) -> Self:
        """`name` is a model on the Hugging Face hub, or a folder."""
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            transformer = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
            return cls(transformer, AutoTokenizer.from_pretrained(name), labels)
        except (OSError, ValueError) as error:
            raise SituateError(
                f"Could not load the encoder {name}. Check the name and the connection to huggingface.co, "
                "or give the folder of an encoder that you have, with safetensors weights."
            ) from error

    def save(self, folder: Path) -> None:
        """Everything that `load` needs, so that it never goes to the network."""
        save_weights(folder, self.state_dict())
        self.transformer.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        weights = load_weights(folder)
        with reading_model(folder):
            transformer = AutoModel.from_config(AutoConfig.from_pretrained(folder, local_files_only=True))
            tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
            encoder = cls(transformer, tokenizer, len(weights["head.bias"]))
            encoder.load_state_dict(weights)
            if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers makes of missing files
                raise ValueError("its tokenizer has no vocabulary")
        return encoder.eval()

    def freeze_below(self, share: float) -> None:
        """Leave this share of the layers as pretrained, which saves the time of their backward pass."""
        lowest = int(share * self.transformer.config.num_hidden_layers)
        for name, parameter in self.transformer.named_parameters():
            if _layer(name) < lowest:
                parameter.requires_grad_(False)

    def pace(self, parameter: str) -> float:
        if parameter.startswith("head."):
            return HEAD_PACE
        config = self.transformer.config
        depth = config.num_hidden_layers - 1 - _layer(parameter)
        return float(LAYER_PACE**depth * min(USUAL_WIDTH / config.hidden_size, 1) ** 2)

    def encode(self, words: Sequence[str]) -> Encoded:
        if len(self._pieces) > 200_000:
            self._pieces.clear()
        if new := [word for word in words if word not in self._pieces]:
            found = self.tokenizer([f" {word}" for word in new], add_special_tokens=False, split_special_tokens=True)
            for word, pieces in zip(new, found["input_ids"], strict=True):
                self._pieces[word] = pieces[:MAX_PIECES_PER_WORD] or [self.tokenizer.unk_token_id]
        split = [self._pieces[word] for word in words]
        kept = list(chain.from_iterable(split))[:MAX_PIECES]
        firsts = [first for first in accumulate(map(len, split), initial=1) if first <= len(kept)]
        return Encoded([self.tokenizer.cls_token_id, *kept, self.tokenizer.sep_token_id], firsts, len(words))

    def forward(self, batch: Sequence[Encoded]) -> Tensor:
        """Scores of shape (sentences, most words, labels). They are zero for padding and for words past the limit."""
        where = self.head.weight.device
        pieces = pad_sequence([torch.tensor(item.pieces) for item in batch], True, self.tokenizer.pad_token_id)
        padding = padded_width(pieces.shape[1]) - pieces.shape[1]
        pieces = nn.functional.pad(pieces, (0, padding), value=self.tokenizer.pad_token_id)
        attended = torch.arange(pieces.shape[1]) < torch.tensor([len(item.pieces) for item in batch])[:, None]
        states = self.transformer(input_ids=pieces.to(where), attention_mask=attended.to(where)).last_hidden_state
        width = max(item.words for item in batch)
        firsts = torch.tensor([item.firsts + [0] * (width - len(item.firsts)) for item in batch], dtype=torch.long)
        firsts = firsts.to(where)[..., None]
        return self.head(self.dropout(states)).float().take_along_dim(firsts, 1) * (firsts > 0)


def _layer(parameter: str) -> int:
    number = re.search(r"\.(\d+)\.", parameter)
    return int(number[1]) if number else 0
