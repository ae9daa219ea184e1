"""Each token as seen from one verb."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from modeling.linking.parses import CATEGORIES, COLUMNS, Parse
from modeling.neural.device import device, padded_width
from modeling.spans import Span

_DISTANCES = np.array([-30, -20, -14, -10, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 31])

# What depends on the verb, and how many values each takes.
RELATIONS = {
    "is_verb": 2,
    "distance": len(_DISTANCES) + 1,
    "tree_distance": 14,
    "up_and_down": 5 * 10,  # steps up from the verb, then down to the token
    "first_down": CATEGORIES["dependency"],  # the edge by which that path starts down
    "last_up": CATEGORIES["dependency"],
    "verbs_on_path": 4,
    "verbs_between": 4,
    "places_between": 4,
}


class Question(NamedTuple):
    """Where did this verb's event happen?"""

    parse: Parse
    trigger: Span


class Batch(NamedTuple):
    """Padded arrays, each starting with the dimensions (questions, tokens)."""

    columns: dict[str, Tensor]  # those of a Parse, and the RELATIONS
    states: Tensor
    paths: Tensor  # for each token, which tokens lie on its path to the verb
    lengths: Tensor
    triggers: Tensor


def collate(questions: Sequence[Question]) -> Batch:
    lengths = np.array([len(question.parse) for question in questions])
    real = np.arange(padded_width(int(lengths.max()))) < lengths[:, None]
    table = np.zeros((len(COLUMNS), *real.shape), np.int64)
    table[COLUMNS["head"]] = np.arange(real.shape[1])
    table[:, real] = np.concatenate([question.parse.columns for question in questions]).T
    states = np.zeros((*real.shape, questions[0].parse.states.shape[1]), np.float16)
    states[real] = np.concatenate([question.parse.states for question in questions])
    columns = dict(zip(COLUMNS, table, strict=True))
    triggers, paths, relations = _relate(columns, np.array([question.trigger for question in questions]))
    columns |= relations
    stacked = _tensor(np.stack(list(columns.values())))
    return Batch(dict(zip(columns, stacked, strict=True)), *map(_tensor, (states, paths, lengths, triggers)))


def _tensor(array: NDArray) -> Tensor:
    return torch.from_numpy(array).to(device())


def _relate(columns: dict[str, NDArray], spans: NDArray) -> tuple[NDArray, NDArray, dict[str, NDArray]]:
    """Each verb's highest token, the paths to it, and the RELATIONS."""
    heads, dependency, is_event = columns["head"], columns["dependency"], columns["is_event"]
    rows, tokens = np.arange(len(heads)), np.arange(heads.shape[1])
    is_trigger = (spans[:, :1] <= tokens) & (tokens < spans[:, 1:])

    above = np.zeros((*heads.shape, len(tokens)), bool)  # [question, token, the token itself or an ancestor]
    reached = np.broadcast_to(tokens, heads.shape)
    while not above[rows[:, None], tokens, reached].all():
        above[rows[:, None], tokens, reached] = True
        reached = heads[rows[:, None], reached]
    depth = above.sum(2)
    triggers = np.where(is_trigger, depth, len(tokens) + 1).argmin(1)
    above_verb = above[rows, triggers][:, None]
    fork = (above & above_verb).sum(2)  # the depth of the lowest common ancestor
    up, down = depth[rows, triggers][:, None] - fork, depth - fork
    paths = (above | above_verb) & (depth[:, None] >= fork[..., None])
    below_fork = depth[:, None] == fork[..., None] + 1

    def edge(side: NDArray, steps: NDArray) -> NDArray:
        return np.where(steps > 0, dependency[rows[:, None], (side & below_fork).argmax(2)], 0)

    def between(marks: NDArray) -> NDArray:
        count = marks.cumsum(1)
        return np.abs(count - count[rows, triggers][:, None]).clip(max=3)

    relations = {
        "is_verb": is_trigger.astype(np.int64),
        "distance": np.searchsorted(_DISTANCES, tokens - triggers[:, None], side="right"),
        "tree_distance": (up + down).clip(max=13),
        "up_and_down": up.clip(max=4) * 10 + down.clip(max=9),
        "first_down": edge(above, down),
        "last_up": edge(above_verb, up),
        "verbs_on_path": (paths & ((is_event > 0) & ~is_trigger)[:, None]).sum(2).clip(max=3),
        "verbs_between": between(is_event),
        "places_between": between(np.diff(columns["place"], prepend=0) > 0),
    }
    return triggers, paths, relations
