"""Rows with named columns, the same from CSV, TSV, xlsx, JSON and JSON Lines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from modeling.errors import SituateError
from modeling.files.columns import WantedColumn, find_columns, missing_column, plain_name
from modeling.files.dates import DateColumn
from modeling.files.json_records import json_records
from modeling.files.opening import InputFile, Position, input_files
from modeling.files.sheets import delimited_table, workbook_tables
from modeling.progress import Progress, silent

PREVIEW_ROWS = 5
_ROWS_SEARCHED_FOR_COLUMNS = 100  # a JSON record may leave some out
_PREVIEW_COLUMNS = 500

Records = Iterator[tuple[Position, dict[str, Any]]]


@dataclass(frozen=True)
class ReadOptions:
    """What a user can say about a file. `columns` maps a role to the file's name for it, or to "" for none."""

    encoding: str | None = None
    day_first: bool | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


class Row(NamedTuple):
    """`values` has every wanted role, None where it is absent or empty; a date column's are dates.

    CSV gives stripped strings; xlsx and JSON also give numbers and more. `others` is the rest of the row.
    """

    position: Position
    values: dict[str, Any]
    others: dict[str, Any]


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    rows: list[list[str]]
    found: dict[str, str]  # the column that each role would be read from


def read_rows(
    path: Path | str, wanted: Sequence[WantedColumn], options: ReadOptions | None = None, progress: Progress = silent
) -> Iterator[Row]:
    options = options or ReadOptions()
    for input_file in input_files(path, options.encoding, progress):
        yield from file_rows(input_file, wanted, options)


def file_rows(input_file: InputFile, wanted: Sequence[WantedColumn], options: ReadOptions) -> Iterator[Row]:
    def whole_column(role: str) -> Iterator[object]:
        return (row.values[role] for row in _rows(replace(input_file, progress=silent), wanted, options))

    dates = {
        column.role: DateColumn(partial(whole_column, column.role), options.day_first)
        for column in wanted
        if column.is_date
    }
    for row in _rows(input_file, wanted, options):
        for role, column in dates.items():
            if row.values[role] is not None:
                try:
                    row.values[role] = column.read(row.values[role])
                except SituateError as error:
                    raise (error if str(error).startswith(input_file.name) else row.position.error(error)) from None
        yield row


def preview(path: Path | str, wanted: Sequence[WantedColumn], options: ReadOptions | None = None) -> Preview:
    """The first rows of the first file, even if a wanted column is missing, so that the user can choose it."""
    options = options or ReadOptions()
    records: list[dict[str, Any]] = []
    for input_file in input_files(path, options.encoding):
        for _, record in islice(_records(input_file, wanted, options), _ROWS_SEARCHED_FOR_COLUMNS):
            records.append({name: cell_text(value)[:300] for name, value in islice(record.items(), _PREVIEW_COLUMNS)})
        if records:
            break
    else:
        raise SituateError(f"{Path(path).name} has no rows. Check that it is the right file.")
    columns = list(dict.fromkeys(chain.from_iterable(records)))[:_PREVIEW_COLUMNS]
    cells = [[record.get(column, "") for column in columns] for record in records[:PREVIEW_ROWS]]
    return Preview(columns, cells, find_columns(columns, wanted, options.columns))


def cell_text(value: object) -> str:
    """A value as a spreadsheet shows it, so that an id is "12" whether the file has 12, 12.0 or "12"."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _rows(input_file: InputFile, wanted: Sequence[WantedColumn], options: ReadOptions) -> Iterator[Row]:
    @lru_cache(maxsize=256)
    def layout(names: tuple[str, ...]) -> tuple[list[tuple[str, str]], str | None]:
        required = [column for column in wanted if column.required or not is_json]  # JSON leaves empty fields out
        found = find_columns(names, wanted, options.columns)
        return list(found.items()), missing_column(names, required, options.columns)

    is_json = not input_file.is_workbook and input_file.is_json
    absent = dict.fromkeys(column.role for column in wanted)
    names: dict[str, None] = {}
    for position, record in _records(input_file, wanted, options):
        found, problem = layout(tuple(record))
        if problem:
            raise position.error(problem)
        if is_json:
            names.update(dict.fromkeys(record if len(names) < _PREVIEW_COLUMNS else (name for _, name in found)))
        values = absent.copy()
        for role, name in found:
            if (value := record.pop(name)) != "":
                values[role] = value
        yield Row(position, values, record)
    if names and (problem := missing_column(names, wanted, options.columns)):
        raise SituateError(f"{input_file.name}: {problem}")


def _records(input_file: InputFile, wanted: Sequence[WantedColumn], options: ReadOptions) -> Records:
    @lru_cache(maxsize=256)
    def has_wanted(names: tuple[str, ...]) -> bool:
        return missing_column(names, [column for column in wanted if column.required], options.columns) is None

    def is_header(names: list[str]) -> bool:
        return has_wanted(tuple(names))

    if input_file.is_workbook:
        yield from _sheet_records(input_file, is_header)
    elif input_file.is_json:
        for position, record in json_records(input_file):
            if isinstance(record, dict) and has_wanted(tuple(record)):
                yield position, record
            else:
                yield from _unwrapped(position, record, wanted, options)
    elif table := delimited_table(input_file, is_header):
        yield from table.records()


def _sheet_records(input_file: InputFile, is_header: Callable[[list[str]], bool]) -> Records:
    """A sheet without the wanted columns is taken for notes. If it looks like data, it is handed on, to be refused."""
    data: list[set[str]] = []
    others = []
    for sheet in workbook_tables(input_file, is_header):
        names = {plain_name(name) for name in sheet.header if name}
        if is_header(sheet.header):
            data.append(names)
            yield from sheet.records()
        else:
            others.append((names, list(islice(sheet.records(), 20))))
    for names, records in others:
        if not data or any(names & usual and len(names - usual) == len(usual - names) == 1 for usual in data):
            yield from records


def _unwrapped(position: Position, record: Any, wanted: Sequence[WantedColumn], options: ReadOptions) -> Records:
    """Records whose fields are further in: `{"articles": [...]}`, `{"data": {"text": ...}}`, or a bare string."""
    required = [column for column in wanted if column.required]
    if isinstance(record, str) and len(required) == 1:
        yield position, {required[0].role: record}
        return
    if not isinstance(record, dict):
        raise position.error(f'a record is an object such as {{"{wanted[0].role}": …}}, not {str(record)[:40]}.')
    flat = {name: value for name, value in record.items() if not isinstance(value, dict)}
    for parent, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{parent}.{name}" if name in flat else name: inner for name, inner in value.items()}
    lists = [value for value in flat.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if lists and position.item is None and missing_column(flat, required, options.columns):
        records = max(lists, key=lambda found: (not missing_column(found[0], required, options.columns), len(found)))
        for item, inner in enumerate(records, 1):
            yield from _unwrapped(position._replace(item=item), inner, wanted, options)
    else:
        yield position, flat if missing_column(record, required, options.columns) else record
