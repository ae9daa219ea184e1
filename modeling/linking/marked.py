"""The pretrained encoder as a linker's network: it reads the sentence with the verb between marks."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from modeling.linking.features import Question
from modeling.linking.networks import Network, pick
from modeling.neural.encoder import TokenEncoder

OPEN, CLOSE = "[[", "]]"
REACH = 80  # tokens on each side of the verb, so that the verb of an endless sentence still fits the encoder
OUT_OF_REACH = -20.0  # not impossible, or one label out there would swamp the loss
PARTNER = "partner"
PARTNER_SHARE = 0.3


class MarkedEncoder(nn.Module):
    """A partner is a trained BiLSTM. It reads the parse and so makes other mistakes, and has a share in each score."""

    def __init__(self, encoder: TokenEncoder, partner: Network | None = None) -> None:
        super().__init__()
        self.encoder, self.partner = encoder, partner

    def pace(self, parameter: str) -> float:
        return self.encoder.pace(parameter.removeprefix("encoder."))

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        if self.partner:
            self.partner.save(folder / PARTNER)

    def length(self, question: Question) -> int:
        return len(self.encoder.encode(question.parse.words).pieces)

    def forward(self, questions: Sequence[Question]) -> Tensor:
        encoded = []
        positions = torch.full((len(questions), max(len(parse) for parse, _ in questions)), -1)
        for row, (parse, (start, end)) in zip(positions, questions, strict=True):
            first, words = max(start - REACH, 0), parse.words[: end + REACH]
            encoded.append(self.encoder.encode([*words[first:start], OPEN, *words[start:end], CLOSE, *words[end:]]))
            tokens = torch.arange(first, len(words))
            marked = tokens - first + (tokens >= start) + (tokens >= end)
            row[first : len(words)] = marked.masked_fill(marked >= len(encoded[-1].firsts), -1)
        output = self.encoder(encoded)
        positions = positions.to(output.device)
        scores = pick(output, positions.clamp(min=0)).masked_fill(positions[..., None] < 0, OUT_OF_REACH)
        if self.partner is None or self.training:
            return scores
        return scores.lerp(self.partner(questions).float(), PARTNER_SHARE)
