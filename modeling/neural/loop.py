"""The one training loop, and the batching that training and prediction share."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from modeling.errors import SituateError
from modeling.neural.device import device, fast_precision, padded_width
from modeling.progress import Progress, silent

WARM_UP = 0.08  # share of the steps
LENGTH_JITTER = 0.1  # so that batches are made of other items in each epoch
TOKENS_PER_PREDICTION = 2_048  # larger batches fall out of the processor's cache


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.01
    seed: int = 0


def fit[Item](
    network: nn.Module,
    items: Sequence[Item],
    lengths: Sequence[int],
    loss: Callable[[list[Item]], Tensor],
    schedule: Schedule,
    evaluate: Callable[[], Mapping[str, float]] = dict,
    progress: Progress = silent,
) -> list[dict[str, float]]:
    """Train in place, and return a point per epoch: `epoch`, `loss` and whatever `evaluate` gives.

    The learning rate falls to zero, so the last epoch is the one to keep and no development data is needed.
    Call `torch.manual_seed` before building the network, which also fixes its dropout.
    """
    random = np.random.default_rng(schedule.seed)
    network.to(device())
    optimiser = torch.optim.AdamW(_parameter_groups(network, schedule), fused=True)
    steps = schedule.epochs * math.ceil(len(items) / schedule.batch_size)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_at(step, steps))
    parameters = list(network.parameters())
    history = []
    for epoch in range(1, schedule.epochs + 1):
        message = f"Epoch {epoch} of {schedule.epochs}"
        network.train()
        summed = torch.zeros((), device=device())
        for batch in _shuffled_batches(lengths, schedule.batch_size, random):
            with fast_precision():
                value = loss([items[index] for index in batch])
            value.backward()
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            summed += value.detach() * len(batch)
            progress(message, rates.last_epoch / steps)
        if not summed.isfinite():
            raise SituateError(f"Training broke down in epoch {epoch}. Try a lower learning rate.")
        network.eval()
        history.append({"epoch": epoch, "loss": summed.item() / len(items), **evaluate()})
        progress(message, rates.last_epoch / steps, **history[-1])
    return history


def rate_at(step: int, steps: int) -> float:
    """The share of the full learning rate: up quickly, then down to zero."""
    return min((step + 1) / (WARM_UP * steps + 1), (1 - step / steps) / (1 - WARM_UP), 1)


def infer[Item, Result](
    items: Sequence[Item],
    lengths: Sequence[int],
    answer: Callable[[list[Item]], Sequence[Result]],
    progress: Progress = silent,
) -> list[Result]:
    """A result per item, in order, computed in batches of like length. The network must be in `eval` mode."""
    results: dict[int, Result] = {}
    with torch.no_grad(), fast_precision():
        for batch in _sorted_batches(lengths):
            results.update(zip(batch, answer([items[index] for index in batch]), strict=True))
            progress("Predicting", len(results) / len(items))
    return [results[index] for index in range(len(items))]


def _parameter_groups(network: nn.Module, schedule: Schedule) -> list[dict[str, Any]]:
    """A network may define `pace(parameter_name)`, the factor on the learning rate for that parameter."""
    pace = getattr(network, "pace", lambda name: 1.0)
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((schedule.learning_rate * pace(name), decay), []).append(parameter)
    return [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]


def _shuffled_batches(lengths: Sequence[int], size: int, random: np.random.Generator) -> list[list[int]]:
    order = np.argsort(np.array(lengths) * random.uniform(1, 1 + LENGTH_JITTER, len(lengths)))
    batches = np.array_split(order, math.ceil(len(order) / size))
    return [batches[index].tolist() for index in random.permutation(len(batches))]


def _sorted_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * padded_width(lengths[index]) > TOKENS_PER_PREDICTION:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
