"""The cells of CSV, TSV and xlsx files, and where in them the header is."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from modeling.errors import SituateError
from modeling.files import limits
from modeling.files.opening import InputFile, Position, check_unpacked_size

Cells = tuple[int, Sequence[Any]]
HeaderTest = Callable[[list[str]], bool]

_ROWS_SEARCHED = 40
_SEPARATORS = ",\t;|"


@dataclass
class Sheet:
    name: str
    header_line: int
    header: list[str]
    rows: Iterator[Cells]
    separator: str = ""

    def records(self) -> Iterator[tuple[Position, dict[str, Any]]]:
        names = _distinct(self.header)
        width = len(names)
        unnamed = [name for name, given in zip(names, self.header, strict=True) if not given]
        for line, cells in self.rows:
            position = Position(self.name, line)
            if len(cells) > width and any(cells[width:]):
                if not self.separator:
                    names = _distinct(self.header + [""] * (len(cells) - len(self.header)))
                    unnamed += names[width:]
                    width = len(names)
                else:
                    raise position.error(
                        f"the row has {len(cells)} cells, but the header has {width}. "
                        f"Put quotes around any value that holds {self.separator!r}."
                    )
            record = dict(zip(names, chain(cells, [""] * (width - len(cells))), strict=False))
            for name in unnamed:
                if record[name] == "":
                    del record[name]
            if cells != self.header:  # joined files repeat it
                yield position, record


def delimited_table(input_file: InputFile, is_header: HeaderTest) -> Sheet | None:
    """The file under the separator that best splits its first rows, or None if it is blank."""

    def fit(separator: str) -> tuple[bool, bool, int]:
        top: list[Cells] = []
        with suppress(SituateError):  # the head may end inside a quoted value
            top.extend(
                islice(_split(io.StringIO(input_file.head, newline=""), separator, input_file.name), _ROWS_SEARCHED)
            )
        if not top:
            return False, False, 0
        start = _header_index(top, is_header)
        header = _names(top[start][1])
        matching = sum(len(cells) == len(header) for _, cells in top[start:])
        return is_header(header) and len(header) > 1, is_header(header), matching * (len(header) - 1)

    separator = max(_SEPARATORS, key=fit)
    table = _table(input_file.name, _split(input_file.lines(), separator, input_file.name), is_header, separator)
    if table and len(table.header) == 1:  # a lone column needs no quotes around its commas
        table.rows = (
            cells for cells in _split(input_file.lines(), "\0", input_file.name) if cells[0] > table.header_line
        )
    return table


def workbook_tables(input_file: InputFile, is_header: HeaderTest) -> Iterator[Sheet]:
    """Each visible sheet that is not blank."""
    import openpyxl  # slow to import, and few files need it

    with input_file.open_stored() as stored:
        with _opening_workbook(input_file.name):
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(stored).infolist())
            check_unpacked_size(input_file.name, unpacked, input_file.stored_bytes, limits.MAX_WORKBOOK_BYTES)
            workbook = openpyxl.load_workbook(stored, read_only=True, data_only=True)
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            name = f"{input_file.name}, sheet {sheet.title}" if len(sheets) > 1 else input_file.name
            if table := _table(name, _sheet_rows(sheet, input_file), is_header):
                yield table


def _sheet_rows(sheet: Any, input_file: InputFile) -> Iterator[Cells]:
    stated_rows = sheet.max_row
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _opening_workbook(input_file.name):
            batch = list(islice(rows, 500))
        if not batch:
            return
        input_file.progress(f"Reading {input_file.name}", min(1.0, batch[-1][0] / stated_rows) if stated_rows else None)
        for line, values in batch:
            cells = [_cell(value) for value in values]
            if any(cell != "" for cell in cells):
                yield line, cells


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r").strip()  # Excel's escape, which openpyxl leaves in
    return "" if value is None else value


@contextmanager
def _opening_workbook(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except SituateError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise SituateError(f"{name} is a damaged workbook. Save it again, or save it as CSV.") from error


def _split(lines: Iterable[str], separator: str, name: str) -> Iterator[Cells]:
    taken: list[str] = []
    line = 1

    def feed() -> Iterator[str]:
        size = 0
        for text in lines:
            size = len(text) + (size if taken else 0)
            if size > limits.MAX_RECORD_CHARACTERS:
                raise Position(name, line).error(
                    f"the row is longer than the limit of {limits.MAX_RECORD_CHARACTERS:,} characters. "
                    "Look for a quote that is never closed."
                )
            taken.append(text)
            yield text

    csv.field_size_limit(limits.MAX_RECORD_CHARACTERS)
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    width = 0
    while True:
        line = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1 or "end of data" in str(error):
                raise Position(name, line).error(
                    'a quote opens here and is not closed where the value ends. Close it, and write "" for a quote '
                    "inside a value."
                ) from error
            cells = taken[0].split(separator)  # “"We will stay," they said”, from a program that never quotes
        if separator == "\t" and len(taken) > 1 and width > 1 and {text.count("\t") for text in taken} == {width - 1}:
            # A quotation that runs over several whole rows, from such a program.
            yield from ((at, [cell.strip() for cell in text.split("\t")]) for at, text in enumerate(taken, line))
            continue
        cells, width = [cell.strip() for cell in cells], len(cells) or width
        if any(cells) and not (line == 1 and re.fullmatch(r"sep=.\s*", taken[0])):
            yield line, cells


def _table(name: str, rows: Iterator[Cells], is_header: HeaderTest, separator: str = "") -> Sheet | None:
    top = list(islice(rows, _ROWS_SEARCHED))
    if not top:
        return None
    start = _header_index(top, is_header)
    return Sheet(name, top[start][0], _names(top[start][1]), chain(top[start + 1 :], rows), separator)


def _header_index(top: list[Cells], is_header: HeaderTest) -> int:
    """The fullest row that names the wanted columns; else the first that is as full as most, since titles are not."""
    filled = [sum(cell != "" for cell in cells) for _, cells in top]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    first_full = next(index for index, count in enumerate(filled) if count >= usual)
    named = [index for index, (_, cells) in enumerate(top) if is_header(_names(cells))]
    return next((index for index in named if filled[index] > 1 and index <= first_full + 8), [*named, first_full][0])


def _names(cells: Sequence[Any]) -> list[str]:
    return [str(cell) for cell in cells]


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for index, given in enumerate(header, 1):
        name = given or f"column {index}"
        while name in names:
            name = f"{name} ({index})"
        names[name] = None
    return list(names)
