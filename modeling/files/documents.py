"""Documents: a row of a table each, or a plain text file each."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from modeling.errors import SituateError
from modeling.files import limits
from modeling.files.columns import DATE, WantedColumn, find_columns
from modeling.files.opening import InputFile, Position, input_files
from modeling.files.rows import ReadOptions, cell_text, file_rows
from modeling.progress import Progress, silent

DOCUMENT_COLUMNS = (
    WantedColumn("text", ("body", "content", "full text", "article text", "body text", "sentence", "story", "article")),
    WantedColumn("id", ("doc id", "document id", "article id", "story id", "uid", "uuid"), required=False),
    DATE,
    WantedColumn("source", ("source name", "publisher", "publication", "outlet", "newspaper"), required=False),
)


class Document(NamedTuple):
    """`id` is the file's own. Where it gives none, `id` says where the document is, and `has_own_id` is false."""

    id: str
    text: str
    date: datetime.date | None = None
    source: str = ""
    columns: dict[str, Any] = {}  # the file's other columns, ready for JSON
    has_own_id: bool = True


def read_documents(
    path: Path | str,
    options: ReadOptions | None = None,
    progress: Progress = silent,
    *,
    one_per_line: bool = False,
    on_blank: Callable[[Position], None] = lambda position: None,
) -> Iterator[Document]:
    """Rows without text are passed over, and their places given to `on_blank`. A file with no text at all is an error.

    A plain text file is one document, or with `one_per_line` a document on each line.
    """
    options = options or ReadOptions()
    empty = True
    for input_file in input_files(path, options.encoding, progress):
        plain = is_plain_text(input_file, options)
        for document in _plain(input_file, one_per_line) if plain else _tabular(input_file, options, on_blank):
            empty = False
            yield document
    if empty:
        raise SituateError(f"{Path(path).name} holds no text. Check that it is the right file, and the right column.")


def is_plain_text(input_file: InputFile, options: ReadOptions) -> bool:
    if input_file.suffix in (".csv", ".tsv", ".tab") or input_file.is_workbook or input_file.is_json:
        return False
    # Excel gives its tab-separated files the suffix .txt.
    names = re.split(r"[\t,;]", re.split(r"[\r\n]", input_file.head.lstrip(), maxsplit=1)[0])
    is_header = len(names) > 1 and all(len(name.split()) <= 3 for name in names)
    return not (is_header and "text" in find_columns(names, DOCUMENT_COLUMNS, options.columns))


def _tabular(input_file: InputFile, options: ReadOptions, on_blank: Callable[[Position], None]) -> Iterator[Document]:
    for count, (position, values, others) in enumerate(file_rows(input_file, DOCUMENT_COLUMNS, options), 1):
        text, source = values["text"], values["source"]
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if isinstance(text, list | dict):
            raise position.error("the text is a list or an object. Choose the column that holds the text itself.")
        if not (text := _tidy(cell_text(text), position)):
            on_blank(position)
            continue
        for name, value in others.items():
            if isinstance(value, (datetime.date, datetime.time, datetime.timedelta)):
                others[name] = cell_text(value)
        own_id = cell_text(values["id"])
        if own_id.endswith(".0") and own_id[:-2].isdigit():  # as pandas writes a column with a gap
            own_id = own_id[:-2]
        source = cell_text(source.get("name") if isinstance(source, dict) else source)
        yield Document(own_id or f"{input_file.name}:{count}", text, values["date"], source, others, bool(own_id))


def _plain(input_file: InputFile, one_per_line: bool) -> Iterator[Document]:
    if one_per_line:
        for count, line in enumerate(input_file.lines(), 1):
            if text := _tidy(line, Position(input_file.name, count)):
                yield Document(f"{input_file.name}:{count}", text, columns={}, has_own_id=False)
        return
    text = ""
    for piece in input_file.text():
        if len(text := text + piece) > limits.MAX_DOCUMENT_CHARACTERS:
            raise SituateError(
                f"{input_file.name} is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters for a "
                "document. Split it, or read each line as a document (--one-per-line)."
            )
    if text := _tidy(text, Position(input_file.name, 1)):
        yield Document(input_file.name, text, columns={}, has_own_id=False)


def _tidy(text: str, position: Position) -> str:
    """The same text whichever system saved it: one kind of line end and space, and accents joined to their letters."""
    if len(text) > limits.MAX_DOCUMENT_CHARACTERS:
        raise position.error(
            f"the text is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters. Split it."
        )
    if "\r" in text or "\n" in text:
        text = "\n".join(map(str.rstrip, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")))
    return unicodedata.normalize("NFC", text.replace("\u00a0", " ").strip())
