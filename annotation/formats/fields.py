"""Checked access to the fields of an untrusted JSON record."""

import unicodedata
from array import array
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import le, lt
from typing import Any

from modeling.errors import SituateError
from modeling.spans import MAX_SENTENCE_CHARACTERS

Json = dict[str, Any]

LONGEST_NAME = 160


def sentence_text(record: Json) -> str:
    text = record.get("text")
    if not isinstance(text, str) or not text.strip():
        raise SituateError('the record has no "text". Give each record its sentence, or remove it.')
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise SituateError(
            f"the text is longer than the limit of {MAX_SENTENCE_CHARACTERS:,} characters for a sentence. Split it."
        )
    return text


def objects(record: Json, key: str) -> list[Json]:
    values = record.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise SituateError(f'"{key}" must be a list of objects.')
    return values


def child(record: Json, key: str) -> Json:
    value = record.get(key) or {}
    if not isinstance(value, dict):
        raise SituateError(f'"{key}" must be an object.')
    return value


def word(record: Json, *keys: str) -> str:
    """The first of these fields that holds a string or a whole number."""
    for key in keys:
        if type(value := record.get(key)) in (str, int) and (text := str(value).strip()):
            return text
    return ""


def person(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise SituateError(f"the name “{name[:40]}…” is longer than {LONGEST_NAME} characters. Shorten it.")
    return unicodedata.normalize("NFC", name)


def choice(record: Json, key: str, allowed: Sequence[str], default: str) -> str:
    value = record.get(key) or default
    if value not in allowed:
        raise SituateError(f'"{key}" is {str(value)[:40]!r}. Use one of: {", ".join(allowed)}.')
    return value


def moment(record: Json, key: str = "created_at") -> datetime | None:
    if not (value := record.get(key)):
        return None
    try:
        parsed = datetime.fromisoformat(value)
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError) as error:
        raise SituateError(f'"{key}" is {str(value)[:40]!r}. Write it like 2016-03-25T14:30:00Z.') from error


def seconds(record: Json, key: str) -> float | None:
    value = record.get(key)
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e9 else None


def token_offsets(text: str, offsets: object) -> Sequence[int] | None:
    """The offsets, compactly, if they are those of tokens that hold all of the text but its white space."""
    try:
        packed = array("H", offsets)  # type: ignore[call-overload]
    except TypeError, OverflowError:
        return None
    starts, ends = packed[::2], packed[1::2]
    if len(starts) != len(ends) or not all(map(lt, starts, ends)) or not all(map(le, ends, starts[1:])):
        return None
    words = "".join([text[start:end] for start, end in zip(starts, ends, strict=True)])
    return packed if packed and ends[-1] <= len(text) and words == "".join(text.split()) else None
