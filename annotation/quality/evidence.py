"""The sentences behind a figure, for pages, the API and CSV."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from annotation.bulk import BATCH
from annotation.comparisons import GoldComparison, against_gold, is_event
from annotation.events import EventLabel, in_words
from annotation.models import Member, Project, Sentence
from annotation.quality.pairs import Shared, shared_answers, shared_sentence_ids
from annotation.quality.report import Json, periods
from annotation.queue.checks import rolling_score
from modeling.spreadsheets import csv_chunks


class GoldFilter(NamedTuple):
    title: str
    holds: Callable[[GoldComparison], object]


GOLD_FILTERS = {
    "all": GoldFilter("All gold verbs", lambda row: True),
    "scored": GoldFilter("Verbs in the location score", lambda row: row.score.n),
    "inexact": GoldFilter("Not exactly right", lambda row: row.score.n > row.score.exact_items),
    "missed": GoldFilter("Missed a location token", lambda row: row.score.missed),
    "spurious": GoldFilter("Marked a wrong token", lambda row: row.score.spurious),
    "wrong_place": GoldFilter("Right verb, wrong location", lambda row: row.verb_is_right and _is_wrong_place(row)),
    "wrong_verb": GoldFilter("Wrong about the verb", lambda row: _is_wrong_verb(row)),
    "dismissed": GoldFilter("Dismissed an event", lambda row: _is_wrong_verb(row) and is_event(row.gold)),
    "invented": GoldFilter("Marked a non-event", lambda row: _is_wrong_verb(row) and not is_event(row.gold)),
    "unsure": GoldFilter("Unsure", lambda row: row.is_unsure),
    "telling": GoldFilter("Suggestion withheld or wrong", lambda row: row.is_telling),
    "recent": GoldFilter("Checks in the rolling score", lambda row: True),
}
GOLD_COLUMNS = (
    "sentence", "text", "source", "annotator", "answered_at", "verb", "gold", "answer", "suggestion",
    "right", "found", "spurious", "missed",
)  # fmt: skip
PAIR_COLUMNS = ("sentence", "text", "source", "annotator", "verb", "answer", "sentence_agrees")


class Beside(NamedTuple):
    shared: Shared
    agrees: bool


def comparisons_of(
    member: Member, show: str = "all", source: str | None = None, period: int | None = None
) -> Sequence[GoldComparison]:
    if show == "recent":
        return rolling_score(member).comparisons
    rows: Sequence[GoldComparison] = against_gold(member.project, only=member).comparisons
    if period is not None:
        rows = dict(enumerate(periods(rows), 1)).get(period, [])
    return [row for row in rows if source in (None, row.source) and GOLD_FILTERS[show].holds(row)]


def shared_by(project: Project, aspect: str, members: Sequence[Member], show: str = "all") -> list[Beside]:
    """The sentences in the verb or location figures of these two members, or of everyone. Differences come first."""
    wanted = {member.pk for member in members}
    found = []
    for shared in shared_answers(shared_sentence_ids(project)[0]):
        own = shared._replace(answers=[answer for answer in shared.answers if not wanted or answer.member_id in wanted])
        counts = getattr(own.tally(), aspect)
        if counts.sentences and not (counts.agreed and show == "differing"):
            found.append(Beside(own, bool(counts.agreed)))
    return sorted(found, key=lambda beside: beside.agrees)


def gold_records(
    member: Member, comparisons: Iterable[GoldComparison]
) -> Iterator[tuple[GoldComparison, Sentence, Json]]:
    for batch in batched(comparisons, BATCH):
        sentences = Sentence.objects.in_bulk({row.sentence_id for row in batch})
        for row in batch:
            sentence = sentences[row.sentence_id]
            tokens = sentence.tokenised
            values = (
                *(sentence.pk, sentence.text, sentence.source, str(member), row.answered_at.isoformat()),
                *(tokens.quote(row.gold.trigger), in_words(tokens, row.gold), in_words(tokens, row.given)),
                in_words(tokens, row.suggested) if row.was_aided else None,
                *(row.is_right, row.score.found, row.score.spurious, row.score.missed),
            )
            yield row, sentence, dict(zip(GOLD_COLUMNS, values, strict=True))


def pair_records(project: Project, found: Iterable[Beside]) -> Iterator[Json]:
    """One for each label, and for each answer that has none."""
    members = {member.pk: str(member) for member in project.members.all()}
    for batch in batched(found, BATCH):
        sentences = Sentence.objects.in_bulk([beside.shared.sentence_id for beside in batch])
        for shared, agrees in batch:
            sentence = sentences[shared.sentence_id]
            for answer in shared.answers:
                labels: Sequence[EventLabel | None] = answer.labels or [None]
                for label in labels:
                    said = label and sentence.tokenised.quote(label.trigger), in_words(sentence.tokenised, label)
                    values = sentence.pk, sentence.text, sentence.source, members[answer.member_id], *said, agrees
                    yield dict(zip(PAIR_COLUMNS, values, strict=True))


def as_csv(columns: Sequence[str], records: Iterable[Json]) -> Iterator[str]:
    return csv_chunks(columns, ([*record.values()] for record in records))


def _is_wrong_verb(row: GoldComparison) -> bool:
    return not (row.verb_is_right or row.is_unsure)


def _is_wrong_place(row: GoldComparison) -> bool:
    return is_event(row.gold) and not row.is_right
