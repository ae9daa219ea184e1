"""Each answer beside the gold of its sentence: the rows behind every score against gold."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import batched
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.bulk import BATCH
from annotation.events import EventLabel, Verdict
from annotation.models import Answer, GoldItem, Member, Project
from modeling.scores import Score, score_item, total

MOST_ANSWERS = 8_000  # what a page can compare in a fraction of a second
_FIELDS = "pk", "sentence", "member", "kind", "created_at", "sentence__source", "events", "suggestion"


class GoldComparison(NamedTuple):
    """One annotator on one gold verb."""

    answer_id: int
    sentence_id: int
    member_id: int
    answered_at: datetime
    source: str
    gold_id: int
    gold: EventLabel
    given: EventLabel | None  # None if they passed the verb over
    suggested: EventLabel | None
    was_aided: bool
    score: Score  # of the locations; all zeros where there is nothing to score

    @property
    def is_unsure(self) -> bool:
        return self.given is not None and self.given.verdict == Verdict.UNSURE

    @property
    def is_right(self) -> bool:
        return _matches(self.given, self.gold)

    @property
    def verb_is_right(self) -> bool:
        return not self.is_unsure and is_event(self.given) == is_event(self.gold)

    @property
    def is_telling(self) -> bool:
        """Whether it took more than accepting a suggestion to get this right."""
        return not (self.was_aided and _matches(self.suggested, self.gold))

    @property
    def score_by_accepting(self) -> Score:
        """What pressing Enter would have scored in place of this answer."""
        label = self.suggested if self.was_aided else EventLabel.at(self.gold.trigger, ())
        return _score(label, self.gold) if self.score.n else Score()


class AgainstGold(NamedTuple):
    comparisons: list[GoldComparison]  # oldest first
    members: dict[int, Member]
    latest_each: int | None  # how many of each annotator's answers were compared, if not all


def is_event(label: EventLabel | None) -> bool:
    return label is not None and label.verdict in (Verdict.LOCATED, Verdict.NO_LOCATION)


def against_gold(project: Project, *, complete: bool = False, only: Member | None = None) -> AgainstGold:
    answer_ids = defaultdict(list)
    answers = _scored_answers().filter(sentence__in=project.gold_items.values("sentence"))
    for member_id, pk in answers.values_list("member", "pk"):
        answer_ids[member_id].append(pk)
    latest = None
    if not complete and sum(map(len, answer_ids.values())) > MOST_ANSWERS:
        latest = _fair_share([*map(len, answer_ids.values())])
    wanted = [answer_ids[only.pk]] if only else answer_ids.values()
    chosen = sorted(pk for pks in wanted for pk in sorted(pks, reverse=True)[:latest])
    comparisons = [row for batch in batched(chosen, 10_000) for row in compare(Answer.objects.filter(pk__in=batch))]
    comparisons.sort(key=lambda row: (row.answered_at, row.answer_id))
    return AgainstGold(comparisons, {member.pk: member for member in project.members.all()}, latest)


def scores_on(gold_items: Iterable[GoldItem]) -> dict[Member, dict[int, Score]]:
    """Each annotator's score on those of these items that they answered independently, by the item's id."""
    sentence_of = {item.pk: item.sentence_id for item in gold_items}
    scores: dict[int, dict[int, Score]] = defaultdict(dict)
    for batch in batched(set(sentence_of.values()), BATCH):
        for row in compare(_scored_answers().filter(sentence__in=batch)):
            if row.score.n and row.gold_id in sentence_of:
                scores[row.member_id][row.gold_id] = row.score
    return {member: scores[member.pk] for member in Member.objects.filter(pk__in=scores)}


def compare(answers: QuerySet[Answer]) -> Iterator[GoldComparison]:
    """In the order of the answers. Nobody is compared with gold that was made from their own answer."""
    rows = list(answers.values_list(*_FIELDS))
    gold = defaultdict(list)
    for item in GoldItem.objects.filter(sentence__in={row[1] for row in rows}).order_by("sentence", "trigger_start"):
        gold[item.sentence_id].append((item, item.label))
    for pk, sentence_id, member_id, kind, created_at, source, events, suggestion in rows:
        for item, wanted in gold[sentence_id]:
            given = _label_at(events, wanted)
            # A file may hold only the verbs that its annotator was asked about.
            if member_id in item.made_from or (given is None and kind == Answer.Kind.IMPORT):
                continue
            yield GoldComparison(
                *(pk, sentence_id, member_id, created_at, source, item.pk, wanted, given),
                suggested=_label_at(suggestion or (), wanted),
                was_aided=suggestion is not None,
                score=_score(given, wanted),
            )


def grouped[Key: Hashable](
    comparisons: Iterable[GoldComparison], key: Callable[[GoldComparison], Key]
) -> dict[Key, list[GoldComparison]]:
    groups = defaultdict(list)
    for row in comparisons:
        groups[key(row)].append(row)
    return dict(groups)


def score_of(comparisons: Iterable[GoldComparison]) -> Score:
    return total(row.score for row in comparisons)


def _scored_answers() -> QuerySet[Answer]:
    return Answer.objects.filter(is_current=True).exclude(kind=Answer.Kind.PRACTICE)


def _fair_share(sizes: list[int]) -> int:
    """The most answers that each annotator can have, once those with few have kept all of theirs."""
    left = MOST_ANSWERS
    sizes = sorted(sizes, reverse=True)
    while sizes[-1] * len(sizes) <= left:
        left -= sizes.pop()
    return max(left // len(sizes), 1)


def _label_at(events: Sequence[dict[str, Any]], gold: EventLabel) -> EventLabel | None:
    for event in events:
        start, end = event["verb"]
        if start < gold.trigger.end and gold.trigger.start < end:
            return EventLabel.from_json(event)
    return None


def _matches(label: EventLabel | None, gold: EventLabel) -> bool:
    return gold.verdict == Verdict.NOT_EVENT if label is None else label.meaning == gold.meaning


def _score(label: EventLabel | None, gold: EventLabel) -> Score:
    if not is_event(gold) or (label and label.verdict == Verdict.UNSURE):
        return Score()
    if label and is_event(label):
        return score_item(label.locations, gold.locations)
    # Otherwise, dismissing the hard verbs would raise a score.
    return score_item((), gold.locations)._replace(exact_items=0)
