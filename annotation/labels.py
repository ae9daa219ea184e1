"""Storing answers and decisions, and deriving from them the labels that count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db import connection, transaction
from django.db.models import Max

from annotation.events import EventLabel, Verdict
from annotation.models import Answer, Decision, Member, Resolution, Sentence
from modeling.spans import Span


@transaction.atomic(savepoint=False)
def store_answers(answers: Sequence[Answer]) -> None:
    """Save new answers, at most one per sentence and member, each in place of that member's earlier one."""
    authors = {(answer.sentence_id, answer.member_id) for answer in answers}
    sentence_ids = {sentence_id for sentence_id, _ in authors}
    lock_sentences(sentence_ids)
    current = Answer.objects.filter(sentence__in=sentence_ids, is_current=True).values_list("pk", "sentence", "member")
    if replaced := [pk for pk, *author in current if tuple(author) in authors]:
        Answer.objects.filter(pk__in=replaced).update(is_current=False)
    add_answers(answers)


def add_answers(answers: Sequence[Answer]) -> None:
    """The same, for members who have no earlier one, in a transaction that has locked the sentences."""
    sentence_ids = list({answer.sentence_id for answer in answers})
    Answer.objects.bulk_create(answers)
    # Every earlier label has a resolution, and most answers are a sentence's first.
    had_labels, _ = Resolution.objects.filter(sentence__in=sentence_ids).delete()
    Resolution.objects.bulk_create(_stored_resolutions(sentence_ids) if had_labels else _resolutions(answers, ()))


def decide(
    reviewer: Member, sentence: Sentence, labels: Iterable[EventLabel], last_answer_id: int | None = None
) -> Decision:
    """Settle these verbs and close the sentence's flags. Answers after `last_answer_id` count as late."""
    with transaction.atomic():
        lock_sentences([sentence.pk])
        newest = sentence.answers.aggregate(newest=Max("pk", default=0))["newest"]
        decision = sentence.decisions.create(
            project_id=sentence.project_id,
            member=reviewer,
            events=[label.to_json() for label in labels],
            last_answer_id=newest if last_answer_id is None else min(newest, last_answer_id),
        )
        sentence.resolutions.all().delete()
        Resolution.objects.bulk_create(_stored_resolutions([sentence.pk]))
        sentence.flags.filter(is_open=True).update(is_open=False)
    return decision


def by_trigger(answers: Iterable[Answer]) -> dict[tuple[int, Span], list[tuple[Answer, EventLabel]]]:
    """The labels given to each (sentence, verb), oldest first: the one comparison behind agreement and review."""
    given = defaultdict(list)
    for answer in sorted(answers, key=lambda answer: answer.pk):
        for label in answer.labels:
            given[answer.sentence_id, label.trigger].append((answer, label))
    return dict(given)


def lock_sentences(sentence_ids: Iterable[int]) -> None:
    """Against deadlock, lock in this order: the project, sentences, assignments."""
    if connection.features.has_select_for_update:  # SQLite has one writer at a time anyway
        list(Sentence.objects.filter(pk__in=sentence_ids).order_by("pk").select_for_update(no_key=True).values("pk"))


def _stored_resolutions(sentence_ids: list[int]) -> Iterator[Resolution]:
    answers = Answer.objects.filter(sentence__in=sentence_ids, is_current=True)
    return _resolutions(answers, Decision.objects.filter(sentence__in=sentence_ids))


def _resolutions(answers: Iterable[Answer], decisions: Iterable[Decision]) -> Iterator[Resolution]:
    given = by_trigger(answer for answer in answers if answer.kind != Answer.Kind.PRACTICE)
    decided = {
        (decision.sentence_id, label.trigger): (decision, label)
        for decision in sorted(decisions, key=lambda decision: decision.pk)
        for label in decision.labels
    }
    items, triggers = sorted(given.keys() | decided.keys()), defaultdict(list)
    for sentence_id, trigger in items:
        triggers[sentence_id].append(trigger)
    for item in items:
        votes = given.get(item, [])
        origin: Answer | Decision
        if item in decided:
            origin, label = decided[item]
            late = any(answer.pk > origin.last_answer_id for answer, _ in votes)
            state = Resolution.State.LATE if late else Resolution.State.DECIDED
        else:
            origin, label = votes[0]
            is_drawn_otherwise = (
                sum(map(label.trigger.overlaps, triggers[origin.sentence_id])) > 1
            )  # "took", "took over"
            state = Resolution.State.DISPUTED if is_drawn_otherwise else _state([vote for _, vote in votes])
        yield Resolution(
            project_id=origin.project_id,
            sentence_id=origin.sentence_id,
            member_id=origin.member_id,
            state=state,
            **Resolution.fields_of(label),
        )


def _state(labels: Sequence[EventLabel]) -> Resolution.State:
    if len({label.meaning for label in labels}) > 1:
        return Resolution.State.DISPUTED
    if labels[0].verdict == Verdict.UNSURE:
        return Resolution.State.UNSURE
    return Resolution.State.UNANIMOUS if len(labels) > 1 else Resolution.State.SINGLE
