"""Writes labelled sentences in each format, as a stream."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import orjson

from annotation.formats import doccano, label_studio, prodigy, situate
from annotation.formats.fields import Json
from annotation.formats.marks import attributed
from annotation.formats.records import LabelledSentence
from modeling.spreadsheets import csv_chunks, shift_of

Sentences = Iterator[LabelledSentence]

_CSV_HEADER = (
    "text", "source", "document", "date", "annotator", "model_labelled", "gold_use",
    "verb", "verb_start", "verb_end", "verdict", "locations", "location_spans",
)  # fmt: skip


class Writer(NamedTuple):
    title: str
    extension: str
    write: Callable[[Sentences], Iterator[bytes]]


def write_labels(sentences: Iterable[LabelledSentence], format: str = "situate") -> Iterator[bytes]:
    return WRITERS[format].write(iter(sentences))


def _lines(records: Iterable[Json]) -> Iterator[bytes]:
    lines = (orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
    while chunk := b"".join(islice(lines, 500)):
        yield chunk


def _array(records: Iterable[Json]) -> Iterator[bytes]:
    yield b"["
    for index, chunk in enumerate(_lines(records)):
        yield (b",\n" if index else b"\n") + chunk[:-1].replace(b"\n", b",\n")
    yield b"\n]\n"


def _each(write: Callable[[LabelledSentence], Iterator[Json]], sentences: Sentences) -> Iterator[Json]:
    return chain.from_iterable(map(write, sentences))


def _csv_rows(sentence: LabelledSentence) -> Iterator[list[object]]:
    """A row for each label, or for each answer or sentence that has none."""
    text, document, shift = sentence.text, sentence.document, shift_of(sentence.text)
    origin = [text, sentence.source, document.id if document else sentence.story, document and document.date]
    for whose, events in list(attributed(sentence)) or [({}, ())]:
        row = [*origin, whose.get("annotator"), "yes" if whose.get("model_labelled") else "", whose.get("gold_use")]
        if not events:
            yield row + [None] * (len(_CSV_HEADER) - len(row))
        for event, verdict in events:
            trigger, spans = event.trigger, event.locations
            places = " | ".join(text[start:end] for start, end in spans)
            offsets = orjson.dumps([[start + shift, end + shift] for start, end in spans]).decode()
            yield [
                *row,
                text[trigger.start : trigger.end],
                trigger.start + shift,
                trigger.end + shift,
                verdict.value,
                places,
                offsets,
            ]


def _csv(sentences: Sentences) -> Iterator[bytes]:
    return map(str.encode, csv_chunks(_CSV_HEADER, chain.from_iterable(map(_csv_rows, sentences))))


WRITERS = {
    "situate": Writer("Situate JSONL", "jsonl", lambda sentences: _lines(situate.write_all(sentences))),
    "csv": Writer("CSV", "csv", _csv),
    "prodigy": Writer("Prodigy JSONL", "jsonl", lambda sentences: _lines(_each(prodigy.write, sentences))),
    "label-studio": Writer("Label Studio JSON", "json", lambda sentences: _array(_each(label_studio.write, sentences))),
    "doccano": Writer("doccano JSONL", "jsonl", lambda sentences: _lines(_each(doccano.write, sentences))),
}
