"""Users as sparse rows of hashed words and handles. Hashing needs one pass, and leaves no text in a model."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import FeatureHasher

from modeling.places import spelling
from modeling.user_geolocation.regions import Integers
from modeling.user_geolocation.users import User

HASHTAG = re.compile(r"#\w+")
MENTION = re.compile(r"@(?<!\w@)(\w+)")  # not the domain of an e-mail address
MAX_PHRASE_WORDS = 3

Phrases = set[tuple[str, ...]]
_HASHER = FeatureHasher(2**31 - 1, input_type="string", dtype=np.float32, alternate_sign=False)


class Rows(NamedTuple):
    words: csr_array  # also hashtags, entities and place names of several words
    handles: csr_array

    def take(self, users: Integers) -> Rows:
        return Rows(self.words[users], self.handles[users])


def hashed(users: Sequence[User], phrases: Phrases, mentions: bool) -> Rows:
    """Counts, with a feature's hash as its column."""
    texts, tags, handles = [], [], []
    for user in users:
        pieces = MENTION.split(plain(" ".join(user.posts)))
        texts.append(" ".join(pieces[::2]))
        tags.append(HASHTAG.findall(texts[-1]) + [f"[{name}]" for _, name in user.names()])
        # With their own handle among them, two users share a feature when one mentions the other or both a third.
        handles.append([*pieces[1::2], own_handle(user)] if mentions else [])
    words = (_terms(text.split(), phrases) + more for text, more in zip(spelling.keys(texts), tags, strict=True))
    return Rows(_hash(words), _hash(handles))


def own_handle(user: User) -> str:
    return plain(user.handle or user.id).lstrip("@")


def plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def keys_of(names: Sequence[str]) -> Integers:
    return _hash([name] for name in names).indices if names else np.zeros(0, np.int32)


def narrowed(matrix: csr_array, keys: Integers) -> csr_array:
    """The columns whose hashes are among the sorted `keys`, numbered as there."""
    if not len(keys):
        return csr_array((matrix.shape[0], 0), dtype=np.float32)
    columns = np.searchsorted(keys, matrix.indices).clip(max=len(keys) - 1).astype(np.int32)
    known = keys[columns] == matrix.indices
    starts = np.concatenate([[0], np.cumsum(known)])[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[known], columns[known], starts), shape=(matrix.shape[0], len(keys)))


def refilled(matrix: csr_array, data: np.ndarray) -> csr_array:
    """Other values in the same cells, without a copy of the indices."""
    return csr_array((data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def present(matrix: csr_array) -> csr_array:
    return refilled(matrix, np.ones(matrix.nnz, np.float32))


def by_entry(matrix: csr_array, row_values: np.ndarray) -> np.ndarray:
    """Each row's value, once for each of its stored entries."""
    return np.repeat(row_values, np.diff(matrix.indptr))


def _terms(words: list[str], phrases: Phrases) -> list[str]:
    found = phrases.intersection(pairwise(words)) | phrases.intersection(zip(words, words[1:], words[2:], strict=False))
    return [*words, *map(" ".join, found)]


def _hash(rows: Iterable[Iterable[str]]) -> csr_array:
    return csr_array(_HASHER.transform(rows))
