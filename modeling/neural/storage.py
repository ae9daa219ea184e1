"""Models on disk: safetensors for numbers, JSON for the rest, and nothing pickled. Needs no torch to import."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError

from modeling.errors import SituateError

if TYPE_CHECKING:
    from torch import Tensor

FORMAT = 1
WEIGHTS = "weights.safetensors"


@contextmanager
def reading_model(folder: Path) -> Iterator[None]:
    """Turns whatever goes wrong while a model is put together from its files into one plain message."""
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise SituateError(
            f"The model in {folder} is damaged or incomplete ({cause}). Restore it from a backup, or retrain."
        ) from error


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": FORMAT, **content}, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    with reading_model(path.parent):
        content: dict[str, Any] = json.loads(path.read_bytes())
        if content.pop("format") > FORMAT:
            raise SituateError(f"The model in {path.parent} was saved by a later Situate. Upgrade to use it.")
        return content


def save_weights(folder: Path, weights: Mapping[str, Tensor]) -> None:
    from safetensors.torch import save_file

    folder.mkdir(parents=True, exist_ok=True)
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}
    save_file(tensors, folder / WEIGHTS, {"format": str(FORMAT), "sha256": _digest(tensors)})
    # safetensors makes the file private, which would lock out workers that share the folder.
    (folder / WEIGHTS).chmod(folder.stat().st_mode & 0o666)


def load_weights(folder: Path) -> dict[str, Tensor]:
    from safetensors import safe_open

    with reading_model(folder), safe_open(folder / WEIGHTS, "pt") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        # Overwritten bytes would otherwise load, and give wrong answers without a word.
        if file.metadata()["sha256"] != _digest(tensors):
            raise ValueError("its weights do not match their checksum")
        return tensors


def _digest(tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].numpy().data)
    return digest.hexdigest()
