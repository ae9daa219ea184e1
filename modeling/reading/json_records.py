"""The records of a JSON array, of JSON Lines, or of JSON values one after another, in bounded memory."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from modeling.errors import SituateError
from modeling.progress import Progress, silent
from modeling.reading import limits
from modeling.reading.files import Member, Place, members

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # pandas writes NaN for "no value"
_NOT_SPACE = re.compile(r"[^\s\ufeff]")  # joined files have a byte-order mark at each joint
_UNSTORABLE_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TOO_DEEP = f"the JSON is nested more than {limits.MAX_JSON_NESTING} levels deep. Flatten it."


def read_json(
    path: Path | str, encoding: str | None = None, progress: Progress = silent
) -> Iterator[tuple[Place, Any]]:
    """Each record as it is in the file, with its place."""
    for member in members(path, encoding, progress):
        yield from json_records(member)


def json_records(member: Member) -> Iterator[tuple[Place, Any]]:
    cursor = _Cursor(member)
    while following := cursor.peek():
        if following != "[":
            yield cursor.record(None)
            continue
        cursor.position += 1
        item = 0
        while cursor.peek() != "]":
            item += 1
            yield cursor.record(item)
            following = cursor.peek()
            if following == ",":
                cursor.position += 1
            elif following != "]":
                problem = "a comma or ] must follow this record" if following else "the file ends before the list does"
                raise cursor.place(item).error(f"{problem}. Correct the JSON, or export the file again.")
        cursor.position += 1


class _Cursor:
    """A window on the text that grows until it holds a whole record."""

    def __init__(self, member: Member) -> None:
        self.name = member.name
        self.pieces = member.text()
        self.window = ""
        self.position = 0
        self.line = 1
        self.counted = 0  # lines are counted up to here
        self.has_unstorable = False

    def peek(self) -> str:
        """Skips white space and gives the next character, or "" at the end."""
        while not (found := _NOT_SPACE.search(self.window, self.position)):
            self.position = len(self.window)
            if not self._extend():
                return ""
        self.position = found.start()
        return found[0]

    def place(self, item: int | None) -> Place:
        self.line += self.window.count("\n", self.counted, self.position)
        self.counted = self.position
        return Place(self.name, self.line, item)

    def record(self, item: int | None) -> tuple[Place, Any]:
        place = self.place(item)
        value, end = self._decode(place)
        window, start, self.position = self.window, self.position, end
        may_be_deep = end - start > 2 * limits.MAX_JSON_NESTING and (
            window.count("{", start, end) + window.count("[", start, end) > limits.MAX_JSON_NESTING
        )
        if may_be_deep and _is_too_deep(value):
            raise place.error(_TOO_DEEP)
        if self.has_unstorable and _UNSTORABLE_ESCAPE.search(window, start, end):
            value = _storable(value)
        return place, value

    def _decode(self, place: Place) -> tuple[Any, int]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.window, self.position)
                if end < len(self.window) or not self._extend():  # a number could go on in the next piece
                    return value, end
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self.window) - 16
                if cut_short and len(self.window) - self.position > limits.MAX_RECORD_CHARACTERS:
                    raise place.error(
                        f"the record is longer than the limit of {limits.MAX_RECORD_CHARACTERS:,} characters. "
                        "Save the records as a plain list, or one on each line."
                    ) from error
                if not (cut_short and self._extend()):
                    raise self._syntax_error(place, error) from error
            except RecursionError as error:
                raise place.error(_TOO_DEEP) from error
            except ValueError as error:
                raise place.error("a number has thousands of digits. Put it in quotes.") from error

    def _syntax_error(self, place: Place, error: json.JSONDecodeError) -> SituateError:
        near = " ".join(self.window[max(self.position, error.pos - 25) : error.pos + 15].split())
        line = place.line + self.window.count("\n", self.position, error.pos)
        where = f"near “{near}”" if line == place.line else f"on line {line}, near “{near}”"
        return place.error(
            f"this record is not valid JSON ({error.msg.removesuffix(' at').lower()} {where}). "
            "Correct it, or export the file again."
        )

    def _extend(self) -> bool:
        # Doubling keeps the work linear when a long record has to be decoded again and again.
        added: list[str] = []
        wanted = min(len(self.window) - self.position, limits.MAX_RECORD_CHARACTERS // 4)
        for piece in self.pieces:
            added.append(piece)
            if (wanted := wanted - len(piece)) < 0:
                break
        if not any(added):
            return False
        self.place(None)
        self.window = "".join([self.window[self.position :], *added])
        self.position = self.counted = 0
        self.has_unstorable = bool(_UNSTORABLE_ESCAPE.search(self.window))
        return True


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.MAX_JSON_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return False
    return True


def _storable(value: Any) -> Any:
    """Replaces NUL and halves of emoji, which databases refuse, one for one, so that offsets hold."""
    if isinstance(value, str):
        return _UNSTORABLE.sub(lambda found: " " if found[0] == "\0" else "\ufffd", value)
    if isinstance(value, list):
        return [_storable(child) for child in value]
    if isinstance(value, dict):
        return {_storable(key): _storable(child) for key, child in value.items()}
    return value
