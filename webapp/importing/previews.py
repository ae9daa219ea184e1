"""What the page shows of a file before it is imported."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from annotation.formats import read_labels
from annotation.formats.marks import attributed
from annotation.formats.reading import holds_labels
from modeling.errors import SituateError
from modeling.files import ReadOptions, input_files, read_documents
from modeling.files.documents import is_plain_text
from modeling.files.rows import PREVIEW_ROWS


def kind_of(path: Path, encoding: str | None) -> str:
    """One of labels, text and table. A file that cannot be read is a table, whose preview says why."""
    with suppress(SituateError):
        if holds_labels(path, encoding):
            return "labels"
        if all(
            is_plain_text(input_file, ReadOptions(encoding)) for input_file in islice(input_files(path, encoding), 20)
        ):
            return "text"
    return "table"


def first_labels(path: Path, encoding: str | None) -> dict[str, Any]:
    file = read_labels(path, encoding, first_rows=100)
    rows = [
        {
            "text": sentence.text,
            "by": whose.get("annotator", "Gold"),
            "events": [
                (
                    sentence.text[slice(*event.trigger)],
                    verdict,
                    ", ".join(sentence.text[a:b] for a, b in event.locations),
                )
                for event, verdict in events
            ],
        }
        for sentence in file.sentences
        for whose, events in attributed(sentence)
    ]
    return {"format": file.format, "labels": rows[:PREVIEW_ROWS]}


def first_texts(path: Path, encoding: str | None, one_per_line: bool) -> dict[str, Any]:
    documents = read_documents(path, ReadOptions(encoding), one_per_line=one_per_line)
    return {"texts": list(islice(documents, PREVIEW_ROWS))}
