"""What the linkers need from spaCy, as plain arrays that can be kept between trainings."""

import hashlib
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from modeling import text
from modeling.linking.spelling import needs_recasing, plain
from modeling.progress import Progress, silent
from modeling.spans import Span, Tokenised

CACHE_FILE = "parses-1.sqlite3"  # renumber it whenever the same sentence would be stored differently

# Each column of `Parse.columns`, and how many values it has. Open sets of strings share buckets by their hash.
CATEGORIES = {
    "part_of_speech": 32,
    "tag": 64,
    "dependency": 64,
    "entity": 32,
    "entity_edge": 4,
    "shape": 251,
    "prefix": 127,
    "suffix": 1021,
    "word": 2039,
}
COLUMNS = {name: index for index, name in enumerate([*CATEGORIES, "head", "vector", "place", "is_event"])}
_ATTRIBUTES: list[int | str] = [
    "POS",
    "TAG",
    "DEP",
    "ENT_TYPE",
    "ENT_IOB",
    "SHAPE",
    "PREFIX",
    "SUFFIX",
    "LOWER",
    "HEAD",
    "ORTH",
]
_LABELLERS = {"tag": "tagger", "dependency": "parser", "entity": "ner"}


@dataclass(frozen=True, eq=False)
class Parse:
    words: list[str]
    columns: NDArray[np.int32]  # a row per token
    states: NDArray[np.float16]  # spaCy's own encoding of each token in its context

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, column: str) -> NDArray[np.int32]:
        return self.columns[:, COLUMNS[column]]

    @cached_property
    def places(self) -> list[Span]:
        """spaCy's place names. The column numbers them from 1."""
        tokens = (np.flatnonzero(self["place"] == number) for number in range(1, self["place"].max(initial=0) + 1))
        return [Span(int(place[0]), int(place[-1]) + 1) for place in tokens]


def parse_all(
    sentences: Sequence[Tokenised | text.Doc], cache_folder: Path | None = None, progress: Progress = silent
) -> list[Parse]:
    """Parses each distinct sentence once. A Doc is taken as it is, unless its capitals have misled spaCy."""
    distinct = list(dict.fromkeys(sentences))
    parses = {item: _from_doc(item) for item in distinct if not isinstance(item, Tokenised)}
    parses = {item: parse for item, parse in parses.items() if not needs_recasing(parse.words)}
    raw = [item for item in distinct if item not in parses]
    respelled = [plain(item if isinstance(item, Tokenised) else _tokenised(item)) for item in raw]
    found = parses | dict(zip(raw, _parse_cached(respelled, cache_folder, progress), strict=True))
    return [found[item] for item in sentences]


@cache
def word_vectors() -> NDArray[np.float32]:
    """The table that the `vector` column points into. Its last row, of zeros, is for unknown words."""
    table = np.asarray(text.pipeline().vocab.vectors.data, np.float32)
    return np.pad(table, ((0, 1), (0, 0)))


def _tokenised(doc: text.Doc) -> Tokenised:
    return Tokenised(doc.text, tuple(edge for token in doc for edge in (token.idx, token.idx + len(token))))


def _from_doc(doc: text.Doc) -> Parse:
    raw = doc.to_array(_ATTRIBUTES)
    columns = np.zeros((len(doc), len(COLUMNS)), np.int32)
    for name, labels in _label_ids().items():
        raw[:, COLUMNS[name]] = np.searchsorted(labels, raw[:, COLUMNS[name]])
    columns[:, : len(CATEGORIES)] = raw[:, : len(CATEGORIES)] % np.array(list(CATEGORIES.values()), np.uint64)
    columns[:, COLUMNS["head"]] = raw[:, -2].astype(np.int64) + np.arange(len(doc))
    rows = doc.vocab.vectors.key2row
    columns[:, COLUMNS["vector"]] = [rows.get(key, -1) for key in raw[:, -1].tolist()]
    for number, (start, end) in enumerate(text.named_places(doc), 1):
        columns[start:end, COLUMNS["place"]] = number
    columns[[trigger.start for trigger in text.event_verbs(doc)], COLUMNS["is_event"]] = 1
    return Parse([token.text for token in doc], columns, np.asarray(doc.tensor, np.float16))


@cache
def _label_ids() -> dict[str, NDArray[np.uint64]]:
    nlp = text.pipeline()
    return {
        name: np.array(sorted({0, *(nlp.vocab.strings[label] for label in nlp.pipe_labels.get(pipe, ()))}), np.uint64)
        for name, pipe in _LABELLERS.items()
    }


def _parse(sentences: Sequence[Tokenised], progress: Progress) -> Iterable[Parse]:
    for number, doc in enumerate(text.parse(sentences), 1):
        yield _from_doc(doc)
        progress("Parsing sentences", number / len(sentences))


def _parse_cached(sentences: Sequence[Tokenised], folder: Path | None, progress: Progress) -> list[Parse]:
    if folder is None:
        return list(_parse(sentences, progress))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / CACHE_FILE, timeout=30)) as database:
            return _parse_missing(sentences, database, progress)
    except sqlite3.DatabaseError:  # a cache holds nothing that cannot be made again
        (folder / CACHE_FILE).unlink(missing_ok=True)
        return list(_parse(sentences, progress))


def _parse_missing(sentences: Sequence[Tokenised], database: sqlite3.Connection, progress: Progress) -> list[Parse]:
    database.execute("CREATE TABLE IF NOT EXISTS parse (key BLOB PRIMARY KEY, columns BLOB, states BLOB)")
    pipeline = text.pipeline_name()
    keys = [hashlib.sha256(repr((pipeline, item.text, item.offsets)).encode()).digest()[:16] for item in sentences]
    parses: dict[bytes, Parse] = {}
    for key, sentence in zip(keys, sentences, strict=True):
        if row := database.execute("SELECT columns, states FROM parse WHERE key = ?", [key]).fetchone():
            columns, states = np.frombuffer(row[0], np.int32), np.frombuffer(row[1], np.float16)
            parses[key] = Parse(sentence.words, columns.reshape(len(sentence), -1), states.reshape(len(sentence), -1))
    missing = {key: sentence for key, sentence in zip(keys, sentences, strict=True) if key not in parses}
    parses.update(zip(missing, _parse(list(missing.values()), progress), strict=True))
    with database:
        rows = ((key, parses[key].columns.tobytes(), parses[key].states.tobytes()) for key in missing)
        database.executemany("INSERT OR IGNORE INTO parse VALUES (?, ?, ?)", rows)
    return [parses[key] for key in keys]
