"""doccano's JSONL, whose offsets count UTF-16 units."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from annotation.formats.fields import Json, objects, sentence_text, word
from annotation.formats.marks import (
    LINK,
    Reading,
    attribute,
    attributed,
    checked_mark,
    events_of,
    from_utf16,
    linked,
    marks_of,
    origin_fields,
    utf16_offset,
)
from annotation.formats.records import LabelledSentence
from modeling.errors import SituateError


def read(record: Json, reading: Reading) -> Iterator[LabelledSentence]:
    text = sentence_text(record)
    sentence = LabelledSentence(text, source=word(record, "source"), story=word(record, "story", "doc_id"))
    marks = {key: checked_mark(text, *from_utf16(text, start, end), label) for key, start, end, label in _spans(record)}
    links = linked(marks, [(link.get("from_id"), link.get("to_id")) for link in objects(record, "relations")])
    # doccano exports unread rows and rows with nothing to mark alike.
    if marks or "annotator" in record:
        user = PurePosixPath(reading.position.file).name.partition(".json")[0]  # it names each file after its user
        user = re.sub(r" ?\(\d+\)$|( -)? [Cc]opy( \d+)?$", "", user)  # and a second download is no second annotator
        attribute(sentence, record, events_of(text, marks.values(), links, reading), user or "doccano user")
    yield sentence


def write(sentence: LabelledSentence) -> Iterator[Json]:
    """A row for each answer."""
    text = sentence.text
    for whose, events in list(attributed(sentence)) or [({}, ())]:
        marks, links = marks_of(events)
        entities = [
            {
                "id": key,
                "label": label,
                "start_offset": utf16_offset(text, start),
                "end_offset": utf16_offset(text, end),
            }
            for key, ((start, end), label) in enumerate(marks, 1)
        ]
        relations = [
            {"id": key, "from_id": trigger + 1, "to_id": place + 1, "type": LINK}
            for key, (trigger, place) in enumerate(links, 1)
        ]
        yield {"text": text, "entities": entities, "relations": relations, **whose, **origin_fields(sentence)}


def _spans(record: Json) -> Iterator[tuple[str, object, object, object]]:
    for index, span in enumerate(objects(record, "entities")):
        yield word(span, "id") or f"#{index}", span.get("start_offset"), span.get("end_offset"), span.get("label")
    triples = record.get("label") or record.get("labels") or []  # from a project without relations
    if not isinstance(triples, list) or not all(isinstance(triple, list) and len(triple) == 3 for triple in triples):
        raise SituateError('"label" must be a list of [start, end, label].')
    for index, (start, end, label) in enumerate(triples):
        yield f"label {index}", start, end, label
