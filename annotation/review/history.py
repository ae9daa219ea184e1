"""Everything that was ever said about one sentence."""

from datetime import datetime
from typing import NamedTuple

from annotation.events import EventLabel
from annotation.formats.records import Events
from annotation.models import Answer, Flag, Sentence


class Entry(NamedTuple):
    type: str  # answer, decision or flag
    id: int
    who: str
    at: datetime
    labels: Events
    is_current: bool = True  # not replaced by an edit; of a flag, still open
    kind: Answer.Kind | None = None
    suggestion: Events | None = None
    seconds: float | None = None
    note: str = ""


def history_of(sentence: Sentence) -> list[Entry]:
    """Oldest first."""
    decisions = [
        Entry("decision", decision.pk, str(decision.member), decision.created_at, decision.labels)
        for decision in sentence.decisions.select_related("member")
    ]
    answers = map(_answer, sentence.answers.select_related("member"))
    flags = map(_flag, sentence.flags.select_related("member"))
    return sorted([*answers, *decisions, *flags], key=lambda entry: (entry.at, entry.type, entry.id))


def _answer(answer: Answer) -> Entry:
    suggestion = None if answer.suggestion is None else tuple(map(EventLabel.from_json, answer.suggestion))
    entry = Entry("answer", answer.pk, str(answer.member), answer.created_at, answer.labels, answer.is_current)
    return entry._replace(kind=Answer.Kind(answer.kind), suggestion=suggestion, seconds=answer.seconds)


def _flag(flag: Flag) -> Entry:
    proposal = tuple(map(EventLabel.from_json, flag.proposal))
    return Entry(
        "flag", flag.pk, str(flag.member or "The model"), flag.created_at, proposal, flag.is_open, note=flag.note
    )
