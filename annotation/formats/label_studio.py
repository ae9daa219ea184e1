"""Label Studio's JSON, and its JSON-MIN, which has no relations."""

from collections.abc import Iterator
from contextlib import suppress

from annotation.formats.fields import Json, child, moment, objects, seconds, sentence_text, word
from annotation.formats.marks import (
    LINK,
    LeftOut,
    Link,
    Mark,
    Reading,
    attribute,
    attributed,
    checked_mark,
    events_of,
    from_utf16,
    linked,
    marks_of,
    origin_fields,
)
from annotation.formats.records import Events, LabelledSentence
from modeling.errors import SituateError


def read(task: Json, reading: Reading) -> Iterator[LabelledSentence]:
    """A sentence for each annotation, so that one can be left out alone."""
    data = child(task, "data")
    annotations = [item for item in objects(task, "annotations") if not item.get("was_cancelled")]
    if not annotations:
        yield _sentence(data)
    for annotation in annotations:
        sentence = _sentence(data)
        results = objects(annotation, "result")
        marks = {
            word(result, "id") or f"#{index}": _mark(sentence.text, child(result, "value"), reading)
            for index, result in enumerate(results)
            if result.get("type") == "labels"
        }
        ends = [(result.get("from_id"), result.get("to_id")) for result in results if result.get("type") == "relation"]
        user = annotation.get("completed_by")
        name = word(user, "email", "id") if isinstance(user, dict) else word(annotation, "completed_by")
        try:
            _add(sentence, annotation, name, list(marks.values()), linked(marks, ends), reading)
        except LeftOut as reason:
            reading.report.left_out(reading.position, str(reason))
        else:
            yield sentence


def read_min(row: Json, reading: Reading) -> Iterator[LabelledSentence]:
    sentence = _sentence(row)
    # The key is whatever the team called its control.
    values = [
        value
        for values in row.values()
        if isinstance(values, list)
        for value in values
        if isinstance(value, dict) and "labels" in value
    ]
    if values or row.get("annotation_id"):
        marks = [_mark(sentence.text, value, reading) for value in values]
        _add(sentence, row | {"annotator": None}, word(row, "annotator"), marks, [], reading)
    yield sentence


def write(sentence: LabelledSentence) -> Iterator[Json]:
    # Label Studio refuses a "completed_by" that is not one of its users, so the name goes beside it.
    annotations = [
        whose | {"ground_truth": "gold_use" in whose, "result": _results(sentence.text, events)}
        for whose, events in attributed(sentence)
    ]
    yield {"data": {"text": sentence.text, **origin_fields(sentence)}, "annotations": annotations}


def _sentence(data: Json) -> LabelledSentence:
    text = sentence_text(data if "text" in data else {"text": data.get("sentence") or data.get("$undefined$")})
    return LabelledSentence(text, source=word(data, "source"), story=word(data, "story", "doc_id"))


def _add(
    sentence: LabelledSentence, annotation: Json, user: str, marks: list[Mark], links: list[Link], reading: Reading
) -> None:
    events = events_of(sentence.text, marks, links, reading)
    attribute(sentence, annotation, events, f"Label Studio user {user}".strip() if "@" not in user else user)
    timing = {"created_at": moment(annotation), "seconds": seconds(annotation, "lead_time")}
    sentence.answers = tuple(answer._replace(**timing) for answer in sentence.answers)  # type: ignore[arg-type]
    if annotation.get("ground_truth") is True:
        sentence.gold = events
        sentence.gold_made_from = tuple(answer.annotator for answer in sentence.answers[-1:])


def _mark(text: str, value: Json, reading: Reading) -> Mark:
    labels, quoted = value.get("labels"), value.get("text")
    if not isinstance(labels, list) or len(labels) != 1:
        raise SituateError(f'a span needs exactly one label in "labels", not {str(labels)[:60]}.')
    start, end = value.get("start"), value.get("end")

    def holds_quote(mark: Mark) -> bool:
        found = text[slice(*mark.span)]
        return not isinstance(quoted, str) or _squeezed(found) == _squeezed(quoted)

    with suppress(SituateError):
        if holds_quote(mark := checked_mark(text, start, end, labels[0])):
            return mark
    with suppress(SituateError):
        if quoted and holds_quote(mark := checked_mark(text, *from_utf16(text, start, end), labels[0])):
            reading.report.repaired(reading.position, "Offsets that counted an emoji as two characters were corrected.")
            return mark
    span = checked_mark(text, start, end, labels[0]).span
    raise SituateError(
        f"the span [{start}, {end}] should hold “{str(quoted)[:40]}” but holds “{text[slice(*span)][:40]}”. "
        "Correct its offsets, or restore the text."
    )


def _squeezed(text: str) -> str:
    return "".join(text.replace("\\n", "").split())  # Label Studio spells out a line break in a span's text


def _results(text: str, events: Events) -> list[Json]:
    marks, links = marks_of(events)
    spans = [
        {"id": f"s{index}", "type": "labels", "from_name": "label", "to_name": "text"}
        | {"value": {"start": start, "end": end, "text": text[start:end], "labels": [label]}}
        for index, ((start, end), label) in enumerate(marks)
    ]
    relations = [
        {"type": "relation", "from_id": f"s{trigger}", "to_id": f"s{place}", "direction": "right", "labels": [LINK]}
        for trigger, place in links
    ]
    return [*spans, *relations]
