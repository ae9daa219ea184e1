"""The networks. Each turns questions into `answers.CHANNELS` scores per token."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from modeling.linking.answers import CHANNELS, expect_few_locations
from modeling.linking.features import RELATIONS, Batch, Question, collate
from modeling.linking.parses import CATEGORIES, word_vectors
from modeling.linking.settings import Settings
from modeling.neural.storage import load_weights, save_weights

SPELLING = ("prefix", "suffix", "word")


class Network(nn.Module):
    """Reads spaCy's parse. The word vectors stay spaCy's: they are neither trained nor saved."""

    vectors: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(word_vectors()), persistent=False)

    def length(self, question: Question) -> int:
        return len(question.parse)

    def forward(self, questions: Sequence[Question]) -> Tensor:
        return self.read(collate(questions))[:, : max(map(self.length, questions))]

    def read(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def round_for_saving(self) -> None:
        """Weights are saved at half the size. Rounding first makes the saved model the one that was scored."""
        for parameter in self.parameters():
            parameter.data = parameter.data.half().float()

    def save(self, folder: Path) -> None:
        save_weights(folder, {name: weights.half() for name, weights in self.state_dict().items()})

    def restore(self, folder: Path) -> None:
        self.load_state_dict(load_weights(folder))


class BothWays(nn.Module):
    """A bidirectional LSTM that padding cannot reach. Packing does the same, but loses the fast CPU kernels."""

    def __init__(self, width: int, hidden: int, recurrent_dropout: float = 0.0) -> None:
        super().__init__()
        self.onwards, self.backwards = (nn.LSTM(width, hidden, batch_first=True) for _ in range(2))
        self.recurrent_dropout = recurrent_dropout

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        mirror = (lengths[:, None] - 1 - torch.arange(inputs.shape[1], device=inputs.device)) % inputs.shape[1]
        backwards = pick(self._run(self.backwards, pick(inputs, mirror)), mirror)
        return torch.cat([self._run(self.onwards, inputs), backwards], 2)

    def _run(self, lstm: nn.LSTM, inputs: Tensor) -> Tensor:
        if not (self.training and self.recurrent_dropout):
            return lstm(inputs)[0]
        # Dropping a column of the recurrent weights drops that unit of the state at every step.
        kept = functional.dropout(torch.ones(lstm.hidden_size, device=inputs.device), self.recurrent_dropout)
        return functional_call(lstm, {"weight_hh_l0": lstm.get_parameter("weight_hh_l0") * kept}, inputs)[0]


def pick(states: Tensor, tokens: Tensor) -> Tensor:
    """For each question, the states of the given tokens."""
    rows = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return states.flatten(0, 1).index_select(0, (rows + tokens).flatten()).unflatten(0, tokens.shape)


class PaperNetwork(Network):
    """The paper's seven features in, one decision per token out."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.features = settings.features
        sizes = CATEGORIES | {"vector": self.vectors.shape[1]}
        self.width = sum(sizes.get(feature, 1) for feature in self.features)

    def read(self, batch: Batch) -> Tensor:
        inputs = torch.cat([self._feature(name, batch) for name in self.features], 2)
        return functional.pad(self.decide(inputs, batch.lengths), (0, CHANNELS - 1))

    def decide(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        raise NotImplementedError

    def _feature(self, name: str, batch: Batch) -> Tensor:
        values = batch.columns[name]
        if name == "vector":
            return self.vectors[values]
        if name in CATEGORIES:
            return functional.one_hot(values, CATEGORIES[name]).float()
        if name == "distance":
            values = torch.arange(values.shape[1], device=values.device) - batch.triggers[:, None]
        return values[..., None] / (1 if name == "is_verb" else 10)


class PaperLstm(PaperNetwork):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.lstm = BothWays(self.width, 128, recurrent_dropout=0.2)
        self.dense = nn.Sequential(nn.Linear(256, 128), nn.ReLU(), nn.Dropout(0.5), nn.Linear(128, 1))
        expect_few_locations(self.dense[-1])

    def decide(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.dense(self.lstm(inputs, lengths))


class ResidualCnn(PaperNetwork):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.entry = nn.Linear(self.width, 64)
        self.layers = nn.ModuleList(nn.Conv1d(64, 64, 3, padding=1) for _ in range(7))
        self.dense = nn.Sequential(
            *(part for width in (64, 512) for part in (nn.Linear(width, 512), nn.ReLU(), nn.Dropout(0.4))),
            nn.Linear(512, 1),
        )
        expect_few_locations(self.dense[-1])

    def decide(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        real = torch.arange(inputs.shape[1], device=inputs.device) < lengths[:, None, None]
        states = self.entry(inputs).transpose(1, 2)
        for layer in self.layers:
            states = states + layer(states * real).relu()
        return self.dense(states.transpose(1, 2))


class TreeLstm(Network):
    """Stacked BiLSTMs. Between them, each token also sees its head, the verb and the path from one to the other."""

    starts: Tensor

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        hidden, sizes = settings.hidden, CATEGORIES | RELATIONS
        self.names, self.dropout, self.word_dropout = list(sizes), settings.dropout, settings.word_dropout
        self.register_buffer("starts", torch.tensor([0, *sizes.values()]).cumsum(0)[:-1], persistent=False)
        self.categories = nn.EmbeddingBag(sum(sizes.values()), hidden, mode="sum")
        nn.init.normal_(self.categories.weight, std=0.1)
        self.words = nn.Linear(self.vectors.shape[1] + 96, hidden)
        self.norm = nn.LayerNorm(hidden)
        self.lstms = nn.ModuleList(BothWays(hidden, hidden) for _ in range(settings.layers))
        self.mixers = nn.ModuleList(nn.Linear(2 * hidden, 4 * hidden) for _ in range(settings.layers))
        self.scores = nn.Linear(hidden, CHANNELS)
        expect_few_locations(self.scores)

    def read(self, batch: Batch) -> Tensor:
        categories = torch.stack([batch.columns[name] for name in self.names], 2) + self.starts
        vectors, weights = self.vectors[batch.columns["vector"]], None
        if self.training and self.word_dropout:  # so that it learns from a word's context, and not the word by heart
            kept = (torch.rand_like(vectors[..., :1]) > self.word_dropout).float()
            is_spelling = torch.tensor([name in SPELLING for name in self.names], device=kept.device)
            vectors, weights = vectors * kept, torch.where(is_spelling, kept, 1.0).flatten(0, 1)
        states = self.words(self._drop(torch.cat([vectors, batch.states.float()], 2)))
        embedded = self.categories(categories.flatten(0, 1), per_sample_weights=weights)
        states = self.norm(states + embedded.view_as(states))
        paths = batch.paths / batch.paths.sum(2, keepdim=True).sqrt()
        for lstm, mixer in zip(self.lstms, self.mixers, strict=True):
            own, head, trigger, path = mixer(self._drop(lstm(self._drop(states), batch.lengths))).chunk(4, 2)
            mixed = own + pick(head, batch.columns["head"]) + pick(trigger, batch.triggers[:, None]) + paths @ path
            states = states + mixed.relu()
        return self.scores(states)

    def _drop(self, states: Tensor) -> Tensor:
        return functional.dropout1d(states.transpose(1, 2), self.dropout, self.training).transpose(1, 2)


NETWORKS: dict[str, type[PaperLstm | ResidualCnn | TreeLstm]] = {
    "paper": PaperLstm,
    "cnn": ResidualCnn,
    "bilstm": TreeLstm,
}
