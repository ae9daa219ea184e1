import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from modeling.errors import SituateError
from modeling.neural import device
from modeling.neural.loop import Schedule, fit, infer

ITEMS = [float(number) / 20 for number in range(-20, 20)]


def fit_line(progress=lambda *_, **__: None, target=3.0):
    torch.manual_seed(0)
    network = nn.Linear(1, 1)
    kinds = set()

    def loss(batch):
        inputs = torch.tensor(batch, device=device.device())[:, None]
        outputs = network(inputs)
        kinds.add(outputs.dtype)
        return ((outputs - target * inputs) ** 2).mean()

    history = fit(network, ITEMS, [1] * len(ITEMS), loss, Schedule(20, 8, 0.4), lambda: {"dev_f1": 0.5}, progress)
    return network.weight.item(), history, kinds


def test_fit_learns_and_reports_each_epoch():
    points = []
    slope, history, _ = fit_line(lambda _, fraction, **point: points.append(point))
    assert slope == pytest.approx(3, abs=0.1)
    assert history == [point for point in points if point]
    assert [point["epoch"] for point in history] == list(range(1, 21))
    assert history[-1].keys() == {"epoch", "loss", "dev_f1"}
    assert fit_line()[0] == slope


def test_hardware_without_bf16_trains_in_float32(monkeypatch):
    monkeypatch.setattr(device, "has_bf16", lambda: False)
    slope, _, kinds = fit_line()
    assert kinds == {torch.float32}
    assert slope == pytest.approx(3, abs=0.1)


def test_progress_can_cancel():
    def cancel(*_, **__):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_line(cancel)


def test_a_loss_that_is_no_number_never_becomes_a_model():
    with pytest.raises(SituateError, match="broke down in epoch 1"):
        fit_line(target=float("nan"))


@given(st.lists(st.integers(1, 3_000)))
def test_infer_keeps_the_order(lengths):
    assert infer(range(len(lengths)), lengths, lambda batch: batch) == list(range(len(lengths)))


def test_batches_come_in_few_widths_with_little_padding():
    widths = {tokens: device.padded_width(tokens) for tokens in range(1, 513)}
    assert all(tokens <= width <= max(tokens + 3, 1.125 * tokens) for tokens, width in widths.items())
    assert len(set(widths.values())) == 40
