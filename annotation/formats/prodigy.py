"""Prodigy's rows, and with them the corpus of Halterman 2019, which was labelled in it."""

import re
from collections.abc import Iterator
from typing import Any

from annotation.events import EventLabel
from annotation.formats.fields import Json, child, objects, sentence_text, token_offsets, word
from annotation.formats.marks import (
    LINK,
    LOCATION,
    TOKENS_DO_NOT_FIT,
    LeftOut,
    Mark,
    Reading,
    attribute,
    attributed,
    checked_mark,
    events_of,
    marks_of,
    origin_fields,
)
from annotation.formats.records import LabelledSentence
from modeling.errors import SituateError
from modeling.spans import Span, Tokenised

CORPUS_GOLD_SOURCE = "RELABEL"
CORPUS_AUTHOR = "author"
# Only the corpus's Gigaword ids name a story. Its others name a batch or a single row.
_GIGAWORD_STORY = re.compile(r"[A-Z]{2,3}_ENG_\d{8}\.\d{4}")


def read(record: Json, reading: Reading) -> Iterator[LabelledSentence]:
    text = sentence_text(record)
    if record.get("answer") in ("reject", "ignore"):
        raise LeftOut("The annotator rejected or ignored the row.")
    tokens = [(token.get("start"), token.get("end")) for token in objects(record, "tokens")]
    meta = child(record, "meta")
    sentence = LabelledSentence(text, _offsets(text, tokens), word(record, "source") or word(meta, "source"))
    if tokens and sentence.offsets is None:
        raise LeftOut(TOKENS_DO_NOT_FIT)
    in_corpus = "_id" in record and "source" in record
    if not in_corpus:
        sentence.story = word(meta, "story", "doc_id") or word(record, "doc_id")
    elif story := _GIGAWORD_STORY.match(word(record, "_id")):
        sentence.story = f"A{story[0]}" if story[0].startswith("PW_") else story[0]  # a few lost their first letter

    marks = [_mark(text, tokens, span, reading) for span in objects(record, "spans")]
    links = [
        (_end(marks, child(relation, "head_span")), _end(marks, child(relation, "child_span")))
        for relation in objects(record, "relations")
    ]
    if in_corpus and sum(mark.label != LOCATION for mark in set(marks)) != 1:
        raise LeftOut("The row marks no verb, or two, where each row of this corpus is about one.")
    events = events_of(text, marks, links, reading)
    if sentence.source == CORPUS_GOLD_SOURCE:
        sentence.source, sentence.gold = "", events
    elif marks or "answer" in record:
        unnamed = CORPUS_AUTHOR if in_corpus else "Prodigy user"
        attribute(sentence, record, events, word(record, "_annotator_id", "_session_id") or unnamed)
    yield sentence


def write(sentence: LabelledSentence) -> Iterator[Json]:
    """A row for each answer."""
    text = sentence.text
    row: Json = {"text": text, "meta": origin_fields(sentence)}
    if tokenised := sentence.tokenised:
        row["tokens"] = [
            {"text": text[start:end], "start": start, "end": end, "id": index, "ws": text[end : end + 1].isspace()}
            for index, (start, end) in enumerate(tokenised.tokens)
        ]
    if not sentence.answers and not sentence.gold:
        yield row
    for whose, events in attributed(sentence):
        yield row | _labels(events, tokenised) | whose | {"answer": "accept"}


def _labels(events: tuple[EventLabel, ...], tokenised: Tokenised | None) -> Json:
    marks, links = marks_of(events)
    spans: list[Json] = [{"start": span.start, "end": span.end, "label": label} for span, label in marks]
    if tokenised:
        for span, mark in zip(spans, marks, strict=True):
            tokens = tokenised.tokens_at(mark.span)
            span.update(token_start=tokens.start, token_end=tokens.end - 1)
    relations = [
        {"head": head.get("token_end"), "child": end.get("token_end"), "head_span": head, "child_span": end}
        | {"label": LINK}
        for head, end in ((spans[trigger], spans[place]) for trigger, place in links)
    ]
    return {"spans": spans, "relations": relations}


def _offsets(text: str, tokens: list[tuple[Any, Any]]) -> Any:
    try:
        return token_offsets(text, [edge for token in tokens if text[token[0] : token[1]].strip() for edge in token])
    except TypeError:
        return None


def _mark(text: str, tokens: list[tuple[Any, Any]], span: Json, reading: Reading) -> Mark:
    """Where offsets and token numbers disagree, the tokens count, unless the span's own text is at the offsets."""
    stated: tuple[Any, Any] = span.get("start"), span.get("end")
    first, last, quoted = span.get("token_start"), span.get("token_end"), span.get("text")
    meant = stated
    if type(first) is int and type(last) is int and 0 <= first < len(tokens) and not _quotes(text, stated, quoted):
        start = tokens[first][0]
        if first <= last < len(tokens):
            meant, reason = (start, tokens[last][1]), "Wrong character offsets were set from the span's token numbers."
        elif quoted and isinstance(quoted, str) and type(start) is int and text.startswith(quoted, start):
            meant, reason = (start, start + len(quoted)), "An impossible last token was set from the span's text."
        if meant != stated:
            reading.report.repaired(reading.position, reason)
    return checked_mark(text, *meant, span.get("label"))


def _quotes(text: str, span: tuple[Any, Any], quoted: object) -> bool:
    return bool(quoted) and all(type(edge) is int for edge in span) and text[span[0] : span[1]] == quoted


def _end(marks: list[Mark], span: Json) -> Mark:
    start, end, label = span.get("start"), span.get("end"), word(span, "label").upper()
    if type(start) is not int or type(end) is not int:
        raise SituateError('a relation needs a "head_span" and a "child_span", each with its "start" and "end".')
    touched = [mark for mark in marks if mark.span.overlaps(Span(start, end))]
    if not touched:
        raise LeftOut("A relation joins something other than a verb and a location.")
    return max(touched, key=lambda mark: (mark.label == label, mark.span == (start, end)))
