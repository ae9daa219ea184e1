"""Recognises a file of labels by its content, and merges its rows into sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from annotation.events import Verdict
from annotation.formats import doccano, label_studio, prodigy, situate
from annotation.formats.fields import Json
from annotation.formats.marks import LeftOut, Reading
from annotation.formats.records import Events, LabelledSentence, combined
from annotation.formats.report import Report
from modeling.errors import SituateError
from modeling.files import Position, input_files
from modeling.files.json_records import json_records
from modeling.progress import Progress, silent

Reader = Callable[[Json, Reading], Iterator[LabelledSentence]]

_EXPECTED = (
    "Situate reads labels from its own JSONL and from the exports of Prodigy, Label Studio (JSON) and doccano (JSONL). "
    "Import unlabelled text as documents."
)


@dataclass(frozen=True)
class LabelFile:
    format: str
    rows: int
    sentences: list[LabelledSentence]  # each text once, with one answer for each annotator
    report: Report


def holds_labels(path: Path | str, encoding: str | None = None) -> bool:
    """Whether one of the first records is in a known format."""
    for input_file in islice(input_files(path, encoding), 20):
        if not input_file.is_workbook and input_file.is_json:
            records = (record for _, record in islice(json_records(input_file), 100))
            return any(isinstance(record, dict) and _recognise(record)[0] for record in records)
    return False


def read_labels(
    path: Path | str, encoding: str | None = None, progress: Progress = silent, *, first_rows: int | None = None
) -> LabelFile:
    """A malformed row is an error. A row whose meaning would be a guess is left out, and reported."""
    reading = Reading(Report(), Position("", 0))
    formats: dict[str, None] = {}
    found: list[tuple[LabelledSentence, bool]] = []
    rows = 0
    for input_file in input_files(path, encoding, progress):
        if input_file.is_workbook or not input_file.is_json:
            if input_file.name == Path(path).name:
                raise SituateError(f"{input_file.name} is not JSON. {_EXPECTED}")
            reading.report.left_out(input_file.name, "The file is not JSON.")
            continue
        for reading.position, record in islice(json_records(input_file), first_rows and first_rows - rows):
            rows += 1
            try:
                name, read = _recognise(record)
                formats[name] = None
                reading.assumed_link = False
                for sentence in read(record, reading):
                    sentence.position = reading.position
                    found.append((sentence, reading.assumed_link))
                    reading.assumed_link = False
            except LeftOut as reason:
                reading.report.left_out(reading.position, str(reason))
            except SituateError as error:
                raise reading.position.error(error) from None
    if not any(formats):
        raise SituateError(f"{Path(path).name} holds no labels. {_EXPECTED}")
    return LabelFile(", ".join(filter(None, formats)), rows, _merged(found, reading), reading.report)


def _recognise(record: object) -> tuple[str, Reader]:
    """The name is empty for a bare text, which any tool may have among its labelled rows."""
    if not isinstance(record, dict):
        raise SituateError(f"a record is an object with a sentence and its labels, not {str(record)[:40]}.")
    if "answers" in record or isinstance(record.get("gold"), dict):
        return "Situate", situate.read
    if "annotations" in record and "data" in record:
        return "Label Studio", label_studio.read
    if not record.keys().isdisjoint(("spans", "tokens", "_task_hash")):
        return "Prodigy", prodigy.read
    if "annotation_id" in record or _starts_with(record.get("label"), dict):
        return "Label Studio (JSON-MIN)", label_studio.read_min
    if any(isinstance(record.get(key), list) for key in ("entities", "label", "labels")):
        return "doccano", doccano.read
    return "", _bare_text


def _bare_text(record: Json, reading: Reading) -> Iterator[LabelledSentence]:
    if unread := record.keys() & {"events", "verb", "locations", "entities", "annotations", "completions"}:
        raise SituateError(f'the field "{min(unread)}" is in no known layout. {_EXPECTED}')
    return prodigy.read(record, reading)


def _starts_with(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)


def _merged(found: list[tuple[LabelledSentence, bool]], reading: Reading) -> list[LabelledSentence]:
    report = reading.report
    sentences: dict[str, LabelledSentence] = {}
    for row, assumed_link in found:
        if assumed_link and reading.file_has_links:
            report.left_out(row.position, "The verb and its location are not linked, as they are in other rows.")
            continue
        if any(event.verdict == Verdict.UNSURE for event in row.gold):
            report.left_out(row.position, "An unsure label cannot be gold.")
            row.gold = tuple(event for event in row.gold if event.verdict != Verdict.UNSURE)
        sentence = sentences.setdefault(row.text, row)
        answers = {answer.annotator: answer for answer in sentence.answers if sentence is not row}
        for answer in row.answers:
            if earlier := answers.get(answer.annotator):
                answer = answer._replace(events=_joined(earlier.events, answer.events, row.position, report))
            answers[answer.annotator] = answer
        sentence.answers = tuple(answers.values())
        if sentence is not row:
            if row.gold:
                sentence.gold, sentence.gold_use = _joined(sentence.gold, row.gold, row.position, report), row.gold_use
                sentence.gold_made_from += row.gold_made_from
                sentence.gold_is_model |= row.gold_is_model
            sentence.offsets = sentence.offsets or row.offsets
            sentence.source = sentence.source or row.source
            sentence.story = sentence.story or row.story
            for history in ("earlier_answers", "decisions", "flags"):
                setattr(sentence, history, tuple(dict.fromkeys(getattr(sentence, history) + getattr(row, history))))
    return list(sentences.values())


def _joined(earlier: Events, later: Events, position: Position, report: Report) -> Events:
    events = combined(earlier, later)
    if not set(earlier) <= set(events):
        report.repaired(position, "An earlier row labels the same verb differently. This later row counts.")
    elif events == earlier:
        report.left_out(position, "The row repeats an earlier one.")
    return events
