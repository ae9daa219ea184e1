"""The tagger: the linker's encoder and training loop, with a label for each word."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from modeling.entities.labels import OTHER, TYPES, Entity, LabelledPost, Range, entities_of, labelled_ranges
from modeling.entities.scoring import entity_scores
from modeling.entities.screen import Screen
from modeling.entities.settings import DEFAULTS, TaggerSettings
from modeling.entities.words import as_read, split_post
from modeling.errors import SituateError
from modeling.neural import loop
from modeling.neural.device import device
from modeling.neural.encoder import MAX_PIECES, MAX_PIECES_PER_WORD, Encoded, TokenEncoder
from modeling.neural.storage import read_json, reading_model, write_json
from modeling.progress import Progress, silent

KINDS = (*TYPES, OTHER)
LABELS = ("O", *(f"{edge}-{kind}" for edge in "BI" for kind in KINDS))
CARD = "tagger.json"
MIN_ENTITIES = 20
WATCHED_POSTS = 300  # of the development posts; the others are too valuable not to learn from
WINDOW = MAX_PIECES // MAX_PIECES_PER_WORD  # so many words always fit the encoder
LEAST_CHANCE = 0.3  # an answer raises F1 when its chance of being right is over half of F1
FROZEN_SHARE = 1 / 3  # of the layers, from the bottom, which saves a quarter of the training time
_PADDING = -100


@dataclass
class Tagger:
    encoder: TokenEncoder
    screen: Screen
    settings: TaggerSettings
    history: list[dict[str, float]]  # for each epoch: epoch, loss and, given development posts, dev_f1
    missing_types: tuple[str, ...]  # those that the training posts never had

    @classmethod
    def fit(
        cls,
        train: Iterable[LabelledPost],
        dev: Iterable[LabelledPost] = (),
        settings: TaggerSettings = DEFAULTS,
        progress: Progress = silent,
    ) -> Self:
        watched, spare = divide_dev(dev)
        posts = [
            LabelledPost(list(map(as_read, words[start : start + WINDOW])), labels[start : start + WINDOW])
            for words, labels in (*train, *spare)
            for start in range(0, len(words), WINDOW)
        ]
        kinds = [kind for post in posts for _, _, kind in post.entities]
        if len(kinds) < MIN_ENTITIES:
            raise SituateError(
                f"The tagger needs at least {MIN_ENTITIES} labelled entities to learn from, and there are "
                f"{len(kinds)}. Download WNUT-16, or import more posts for the training split."
            )
        progress("Loading the encoder")
        torch.manual_seed(settings.seed)
        encoder = TokenEncoder.pretrained(settings.encoder, len(LABELS))
        encoder.freeze_below(FROZEN_SHARE)
        progress("Learning which words can be names")
        screen = Screen.fit(encoder, posts)
        tagger = cls(encoder, screen, settings, [], tuple(kind for kind in TYPES if kind not in kinds))
        items = [
            (encoder.encode(post.words), torch.tensor([LABELS.index(label) for label in post.labels]))
            for post, passes in zip(posts, screen.passes(encoder, [post.words for post in posts]), strict=True)
            if passes or post.entities
        ]

        def loss(batch: list[tuple[Encoded, Tensor]]) -> Tensor:
            scores = encoder([encoded for encoded, _ in batch])
            wanted = pad_sequence([labels for _, labels in batch], True, _PADDING).to(scores.device)
            return cross_entropy(scores.flatten(0, 1), wanted.flatten(), ignore_index=_PADDING)

        def watch() -> dict[str, float]:
            return {"dev_f1": tagger.evaluate(watched)["f1"] or 0.0} if watched else {}

        schedule = loop.Schedule(settings.epochs, settings.batch_size, settings.learning_rate, seed=settings.seed)
        lengths = [len(encoded.pieces) for encoded, _ in items]
        tagger.history = loop.fit(encoder, items, lengths, loss, schedule, watch, progress)
        return tagger

    def tag(self, posts: Sequence[str], progress: Progress = silent) -> list[list[Entity]]:
        """Fastest with a few thousand posts at a time."""
        split = [split_post(post) for post in posts]
        return list(map(entities_of, split, self.ranges([post.words for post in split], progress)))

    def evaluate(self, posts: Sequence[LabelledPost], progress: Progress = silent) -> dict[str, Any]:
        return entity_scores(self.ranges([post.words for post in posts], progress), [post.entities for post in posts])

    def ranges(self, posts: Sequence[Sequence[str]], progress: Progress = silent) -> list[list[Range]]:
        """The entities of posts that are already split into words."""
        windows = [
            {start: tuple(map(as_read, words[start : start + WINDOW])) for start in range(0, len(words), WINDOW)}
            for words in posts
        ]
        distinct = list(dict.fromkeys(window for post in windows for window in post.values()))
        passed = self.screen.passes(self.encoder, distinct)
        worthwhile = [window for window, passes in zip(distinct, passed, strict=True) if passes]
        items = [self.encoder.encode(window) for window in worthwhile]

        def answer(batch: list[Encoded]) -> list[list[Range]]:
            chances = self.encoder(batch).softmax(-1).cpu().numpy()
            return [decode(rows[: item.words]) for rows, item in zip(chances, batch, strict=True)]

        answers = loop.infer(items, [len(item.pieces) for item in items], answer, progress)
        found = dict(zip(worthwhile, answers, strict=True))
        return [
            [(at + start, at + end, kind) for at, window in post.items() for start, end, kind in found.get(window, ())]
            for post in windows
        ]

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        facts = {"settings": asdict(self.settings), "history": self.history, "missing_types": self.missing_types}
        write_json(folder / CARD, facts | {"screen": asdict(self.screen)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts = read_json(folder / CARD)
        encoder = TokenEncoder.load(folder).to(device())
        with reading_model(folder):
            screen, settings = Screen(**facts["screen"]), TaggerSettings(**facts["settings"])
            return cls(encoder, screen, settings, facts["history"], tuple(facts["missing_types"]))


def divide_dev(dev: Iterable[LabelledPost]) -> tuple[list[LabelledPost], list[LabelledPost]]:
    """The development posts that are only watched, and those that are learned from."""
    posts = list(dev)
    np.random.default_rng(0).shuffle(posts)
    return posts[:WATCHED_POSTS], posts[WATCHED_POSTS:]


def decode(chances: NDArray[np.float32]) -> list[Range]:
    """Finds the edges first and the type after, so that doubt between two types neither hides nor splits a name."""
    by_edge = chances[:, 1:].reshape(len(chances), 2, len(KINDS))
    edges = np.column_stack([chances[:, 0], by_edge.sum(axis=2)]).argmax(axis=1)
    found = []
    for start, end, _ in labelled_ranges(("O", "B-", "I-")[edge] for edge in edges):
        kinds = by_edge[start:end].sum(axis=1).mean(axis=0)
        if kinds.max() >= LEAST_CHANCE:
            found.append((start, end, KINDS[kinds.argmax()]))
    return found
