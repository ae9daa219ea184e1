"""A labelled (sentence, verb), and the files that freeze a set of them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from modeling.errors import SituateError
from modeling.spans import Span, Tokenised, checked_span

FORMAT = 1
_WORD = re.compile(r"[^\W_ʼ]+")


class Example(NamedTuple):
    """Spans are in tokens. No locations means that someone judged the event to have none."""

    sentence: Tokenised
    trigger: Span
    locations: tuple[Span, ...]
    annotator: str = ""
    source: str = ""
    document: str = ""

    @property
    def group(self) -> tuple[str, str]:
        return self.annotator, self.source


def plain_words(text: str) -> list[str]:
    """What is left of a sentence without its case, spacing and punctuation."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def sentence_hash(text: str) -> str:
    """The same for every spelling of a sentence. Model cards store these, so it must never change."""
    return hashlib.sha256((" ".join(plain_words(text)) or text.strip()).encode()).hexdigest()[:16]


def write_examples(path: Path, examples: Iterable[Example]) -> str:
    """Write JSON lines, with spans in code points, and return the file's SHA-256."""
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for sentence, trigger, locations, annotator, source, document in examples:
            row = {
                "format": FORMAT,
                "text": sentence.text,
                "offsets": sentence.offsets,
                "verb": tuple(sentence.characters(trigger)),
                "locations": [tuple(sentence.characters(span)) for span in locations],
                "annotator": annotator,
                "source": source,
                "document": document,
            }
            line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
            digest.update(line)
            file.write(line)
    return digest.hexdigest()


def read_examples(path: Path) -> Iterator[Example]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise SituateError(f"Could not open the snapshot {path} ({error.strerror}).") from error
    with file:
        for number, line in enumerate(file, 1):
            try:
                example = _example(line)
            except (ValueError, KeyError, TypeError, SituateError) as error:
                raise SituateError(f"Could not read line {number} of the snapshot {path}: {error}") from error
            yield example


def _example(line: bytes) -> Example:
    row = orjson.loads(line)
    if row["format"] > FORMAT:
        raise SituateError("it was written by a later Situate. Upgrade to use it.")
    sentence = Tokenised(row["text"], tuple(row["offsets"]))
    trigger, *locations = (
        sentence.tokens_at(checked_span(span, len(sentence.text))) for span in (row["verb"], *row["locations"])
    )
    return Example(sentence, trigger, tuple(locations), row["annotator"], row["source"], row["document"])
