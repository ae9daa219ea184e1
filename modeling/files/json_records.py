"""The records of JSON Lines, of a JSON list, or of JSON values one after another, in bounded memory."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import ijson

from modeling.errors import SituateError
from modeling.files import limits
from modeling.files.opening import InputFile, Position, input_files
from modeling.progress import Progress, silent

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# An escaped backslash or a whole emoji; or else NUL or half of an emoji, which databases refuse.
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(u0000)|(ud[89a-f]..))", re.IGNORECASE)
_NO_NUMBER = re.compile(r'"(?<!\\")(?<!":")(?<!": ")\s*:\s*(?:NaN|-?Infinity)(?=\s*[,}])')  # a gap in a pandas table
_ENDLESS_NUMBER = re.compile(r"\d(?<!\d\d)\d{4000}")  # which would crash ijson
_JOINT = re.compile(r"([\]}]\s*)\ufeff(?=\s*(?:[\[{]|$))")  # joined files have a byte-order mark at each joint
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_TOO_DEEP = f"the JSON is nested more than {limits.MAX_JSON_NESTING} levels deep. Flatten it."
_TOO_LONG = (
    f"the record is longer than the limit of {limits.MAX_RECORD_CHARACTERS:,} characters. "
    "Save the records as a plain list, or one on each line."
)


def read_json(
    path: Path | str, encoding: str | None = None, progress: Progress = silent
) -> Iterator[tuple[Position, Any]]:
    """Each record as it is in the file, with its position."""
    for input_file in input_files(path, encoding, progress):
        yield from json_records(input_file)


def json_records(input_file: InputFile) -> Iterator[tuple[Position, Any]]:
    is_by_line = re.match(r"\s*(\Z|\{.*\}\s*(\Z|\n[\s\ufeff]*\{))", input_file.head)
    return _line_records(input_file) if is_by_line else _streamed_records(input_file)


def _line_records(input_file: InputFile) -> Iterator[tuple[Position, Any]]:
    """Several times as fast as streaming, for the layout that large files have."""
    for number, line in enumerate(input_file.lines(), 1):
        position, rest = Position(input_file.name, number), _storable(line)
        while rest := rest.lstrip().lstrip("\ufeff"):
            try:
                record, end = _DECODER.raw_decode(rest)
                if rest.count("{") + rest.count("[") > limits.MAX_JSON_NESTING:
                    _check_depth(record, position)
            except RecursionError as error:
                raise position.error(_TOO_DEEP) from error
            except ValueError as error:
                raise _invalid(position, str(error).partition(": line")[0]) from error
            yield position, record
            rest = rest[end:]


def _streamed_records(input_file: InputFile) -> Iterator[tuple[Position, Any]]:
    line, since_record, depth = 1, 0, 0
    item: int | None = None  # counts while a list at the top is open
    position = Position(input_file.name, line)

    def lines() -> Iterator[bytes]:
        nonlocal line, since_record
        rest = ""
        for piece in chain(input_file.text(), [None]):
            # Nothing that needs mending goes on past a comma or bracket, so what follows the last one waits.
            text = rest + (piece or "")
            end = len(text) if piece is None else max(text.rfind(","), text.rfind("[")) + 1
            since_record, rest = since_record + len(piece or ""), text[end:]
            if since_record > limits.MAX_RECORD_CHARACTERS:
                raise here().error(_TOO_LONG)
            if _ENDLESS_NUMBER.search(text, 0, end):
                raise here().error("a number has thousands of digits. Shorten it.")
            mended = _JOINT.sub(r"\1", _NO_NUMBER.sub('":null', _storable(text[:end])))
            for part in mended.encode().splitlines(keepends=True):
                yield part
                line += part.endswith(b"\n")

    def here() -> Position:
        return position if depth else Position(input_file.name, line, None if item is None else item + 1)

    try:
        for event, value in ijson.basic_parse(ijson.from_iter(lines()), multiple_values=True):
            if not depth:
                if event == ("start_array" if item is None else "end_array"):
                    item = 0 if item is None else None
                    continue
                position, record = here(), ijson.ObjectBuilder()
            record.event(event, float(value) if isinstance(value, Decimal) else value)
            depth += _DEPTH_STEPS.get(event, 0)
            if depth > limits.MAX_JSON_NESTING:
                raise position.error(_TOO_DEEP)
            if not depth:
                item, since_record = position.item, 0
                yield position, record.value
    except ijson.JSONError as error:
        (said,) = error.args  # bytes, if its excerpt cuts a character in two
        cause, near, *_ = f"{said.decode(errors='ignore') if isinstance(said, bytes) else said}\n".split("\n")
        if "premature EOF" in cause:
            raise here().error("the file ends before its JSON does. Export it again.") from error
        raise _invalid(here()._replace(line=line), f"{cause.rstrip('.')}, near “{near.strip()}”") from error


def _storable(text: str) -> str:
    """Replaces one character with one, so that offsets hold."""
    return _ESCAPE.sub(lambda found: " " if found[1] else "\ufffd" if found[2] else found[0], text)


def _check_depth(value: Any, position: Position, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > limits.MAX_JSON_NESTING:
            raise position.error(_TOO_DEEP)
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, position, depth + 1)


def _invalid(position: Position, cause: str) -> SituateError:
    return position.error(f"this record is not valid JSON ({cause}). Correct it, or export the file again.")
