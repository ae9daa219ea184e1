"""Models on disk. A model is a dataclass: its arrays go to one npz file, and the rest to JSON beside it."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints
from zipfile import BadZipFile

import numpy as np
from scipy.sparse import csr_array

from modeling.neural.storage import read_json, reading_model, write_json

FACTS, ARRAYS = "model.json", "arrays.npz"
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def save(model: Any, kind: str, folder: Path) -> None:
    parts = _flattened(model, "")
    arrays: dict[str, Any] = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    write_json(folder / FACTS, {"kind": kind} | {name: part for name, part in parts.items() if name not in arrays})
    np.savez(folder / ARRAYS, allow_pickle=False, **arrays)


def load[Model](kinds: Mapping[str, type[Model]], folder: Path) -> Model:
    facts = read_json(folder / FACTS)
    with reading_model(folder), (folder / ARRAYS).open("rb") as file:
        try:
            arrays = dict(np.load(file, allow_pickle=False))
        except (BadZipFile, EOFError) as error:
            raise ValueError(error) from error
        return _assembled(kinds[facts["kind"]], facts | arrays, "")


def _flattened(whole: Any, prefix: str) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for field in fields(whole):
        name, value = prefix + field.name, getattr(whole, field.name)
        if is_dataclass(value):
            parts |= _flattened(value, f"{name}.")
        elif isinstance(value, csr_array):
            parts |= {f"{name}.{part}": getattr(value, part) for part in _SPARSE_PARTS}
        else:
            parts[name] = value
    return parts


def _assembled(shape: Any, parts: Mapping[str, Any], prefix: str) -> Any:
    hints = get_type_hints(shape)
    values = {}
    for field in fields(shape):
        name, hint = prefix + field.name, hints[field.name]
        if is_dataclass(hint):
            values[field.name] = _assembled(hint, parts, f"{name}.")
        elif hint is csr_array:
            *arrays, size = (parts[f"{name}.{part}"] for part in _SPARSE_PARTS)
            values[field.name] = matrix = csr_array(tuple(arrays), shape=tuple(size))
            matrix.check_format()  # an index out of range would crash the process
        else:
            values[field.name] = parts[name]
    return shape(**values)
