"""Situate's own JSONL: a line for each sentence, with all that is known of it."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from annotation.events import Verdict, checked_events
from annotation.formats.fields import (
    Json,
    child,
    choice,
    moment,
    objects,
    person,
    seconds,
    sentence_text,
    token_offsets,
    word,
)
from annotation.formats.marks import TOKENS_DO_NOT_FIT, LeftOut, Reading, trimmed
from annotation.formats.records import (
    ANSWER_KINDS,
    GOLD_USES,
    Events,
    FileAnswer,
    FileDecision,
    FileFlag,
    LabelledSentence,
)
from modeling.errors import SituateError
from modeling.files import Document

FORMAT = 1


def read(record: Json, reading: Reading) -> Iterator[LabelledSentence]:
    if record.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
        raise SituateError(f"the line is in format {str(record['format'])[:20]}. Update Situate to read it.")
    text = sentence_text(record)
    gold = child(record, "gold")
    sentence = LabelledSentence(
        text,
        source=word(record, "source"),
        story=word(record, "story"),
        answers=tuple(_answer(text, answer) for answer in objects(record, "answers")),
        gold=_events(text, gold.get("events")) if gold else (),
        gold_use=choice(gold, "use", GOLD_USES, "test"),
        gold_made_from=_annotators(gold, "made_from"),
        gold_is_model=gold.get("model_labelled") is True,
        earlier_answers=tuple(_answer(text, answer) for answer in objects(record, "earlier_answers")),
        decisions=tuple(_decision(text, decision) for decision in objects(record, "decisions")),
        flags=tuple(
            FileFlag(_name(flag, "annotator"), str(flag.get("note") or ""), flag.get("open") is not False, moment(flag))
            for flag in objects(record, "flags")
        ),
    )
    if any(event.verdict == Verdict.UNSURE for event in sentence.gold):
        raise SituateError("an unsure label cannot be gold. Settle that verb, or remove it.")
    if offsets := record.get("token_offsets"):
        sentence.offsets = token_offsets(text, offsets)
        if sentence.offsets is None:
            raise LeftOut(TOKENS_DO_NOT_FIT)
    if document := child(record, "document"):
        reading.document = _document(document)
    start = record.get("start")
    if reading.document and type(start) is int and start >= 0 and reading.document.text.startswith(text, start):
        sentence.document, sentence.start = reading.document, start
    yield sentence


def write_all(sentences: Iterator[LabelledSentence]) -> Iterator[Json]:
    """A document is written with its first sentence. The next ones only say where in it they start."""
    written = None
    for sentence in sentences:
        line: Json = {"text": sentence.text, "answers": [*map(_answer_json, sentence.answers)], "format": FORMAT}
        if sentence.gold:
            line["gold"] = {"use": sentence.gold_use, "events": _events_json(sentence.gold)}
            if sentence.gold_made_from:
                line["gold"]["made_from"] = sentence.gold_made_from
            if sentence.gold_is_model:
                line["gold"]["model_labelled"] = True
        if sentence.earlier_answers:
            line["earlier_answers"] = [*map(_answer_json, sentence.earlier_answers)]
        if sentence.decisions:
            line["decisions"] = [
                {"reviewer": reviewer, "events": _events_json(events), "created_at": created_at, "late": late}
                for reviewer, events, created_at, late in sentence.decisions
            ]
        if sentence.flags:
            line["flags"] = [
                {"annotator": annotator, "note": note, "open": is_open, "created_at": created_at}
                for annotator, note, is_open, created_at in sentence.flags
            ]
        if sentence.source:
            line["source"] = sentence.source
        if sentence.story:
            line["story"] = sentence.story
        if sentence.offsets is not None:
            line["token_offsets"] = tuple(sentence.offsets)
        if document := sentence.document:
            line["start"] = sentence.start
            if document != written:
                key, text, day, source, columns, has_own_id = written = document
                line["document"] = {
                    "id": key,
                    "own_id": has_own_id,
                    "date": day,
                    "source": source,
                    "columns": columns,
                    "text": text,
                }
        yield line


def _name(record: Json, key: str) -> str:
    if not (name := word(record, key)):
        raise SituateError(f'"{key}" is missing. Say whose labels these are.')
    return person(name)


def _events(text: str, values: object) -> Events:
    events = checked_events(values, len(text), "characters")
    return tuple(event.respanned(partial(trimmed, text)) for event in events)


def _answer(text: str, answer: Json) -> FileAnswer:
    return FileAnswer(
        _name(answer, "annotator"),
        _events(text, answer.get("events")),
        answer.get("model_labelled") is True,
        choice(answer, "kind", ANSWER_KINDS, "import"),
        moment(answer),
        seconds(answer, "seconds"),
        None if answer.get("suggestion") is None else _events(text, answer["suggestion"]),
    )


def _decision(text: str, decision: Json) -> FileDecision:
    events = _events(text, decision.get("events"))
    return FileDecision(_name(decision, "reviewer"), events, moment(decision), _annotators(decision, "late"))


def _annotators(record: Json, key: str) -> tuple[str, ...]:
    names = record.get(key) or []
    if not isinstance(names, list):
        raise SituateError(f'"{key}" must be a list of annotators.')
    return tuple(person(str(name)) for name in names)


def _document(document: Json) -> Document:
    text, day = document.get("text"), moment(document, "date")
    if not isinstance(text, str):
        raise SituateError('"document" has no "text".')
    return Document(
        word(document, "id"),
        text,
        date(day.year, day.month, day.day) if day else None,
        word(document, "source"),
        child(document, "columns"),
        document.get("own_id") is not False,
    )


def _events_json(events: Events) -> list[Json]:
    return [event.to_json() for event in events]


def _answer_json(answer: FileAnswer) -> Json:
    fields = {
        "annotator": answer.annotator,
        "events": _events_json(answer.events),
        "model_labelled": answer.is_model or None,
        "kind": answer.kind,
        "created_at": answer.created_at,
        "seconds": answer.seconds,
        "suggestion": None if answer.suggestion is None else _events_json(answer.suggestion),
    }
    return {key: value for key, value in fields.items() if value is not None}
