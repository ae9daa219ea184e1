"""What a reviewer can choose from for one sentence, and storing their choice."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction

from annotation.events import EventLabel, Verdict, checked_events, without_overlaps
from annotation.formats.records import Events, combined
from annotation.labels import decide
from annotation.models import Answer, Decision, Flag, Member, Resolution, Sentence
from annotation.review.queue import OPEN_STATES
from modeling.spans import Span


class Option(NamedTuple):
    """Labels for the whole sentence. Where its backers left a verb unjudged, the standing label fills in."""

    labels: Events
    backers: list[str]


class Case(NamedTuple):
    sentence: Sentence
    reasons: list[str]
    flags: list[Flag]
    options: list[Option]
    last_answer_id: int

    @property
    def triggers_at_issue(self) -> set[Span]:
        """Those on which the options differ, or all of them if there is one option."""
        said = [{(label.trigger, label.meaning) for label in option.labels} for option in self.options]
        common = set.intersection(*said) if len(said) > 1 else set()
        return {trigger for trigger, _ in set().union(*said) - common}


def case_of(sentence: Sentence) -> Case:
    answers = list(sentence.answers.filter(is_current=True).select_related("member").order_by("pk"))
    resolutions = list(sentence.resolutions.order_by("trigger_start"))
    flags = list(sentence.flags.filter(is_open=True).select_related("member").order_by("pk"))
    decision = sentence.decisions.select_related("member").order_by("pk").last()
    standing = without_overlaps(resolution.label for resolution in resolutions)

    voices: list[tuple[str, Events]] = [(f"Decision by {decision.member}", standing)] if decision else []
    for answer in answers:
        if answer.labels and answer.kind != Answer.Kind.PRACTICE:
            is_late = decision is not None and answer.pk > decision.last_answer_id
            voices.append((f"{answer.member}{' (after the decision)' if is_late else ''}", answer.labels))
    voices = voices or [("As it stands", standing)]
    voices += [("The model", tuple(map(EventLabel.from_json, flag.proposal))) for flag in flags if flag.proposal]

    options: dict[object, Option] = {}
    for backer, own in voices:
        labels = combined(standing, own)
        meaning = tuple((label.trigger, label.meaning) for label in labels)
        options.setdefault(meaning, Option(labels, [])).backers.append(backer)
    newest = max((answer.pk for answer in answers), default=0)
    return Case(sentence, reasons(resolutions, flags), flags, list(options.values()), newest)


def reasons(resolutions: Iterable[Resolution], open_flags: Sequence[Flag]) -> list[str]:
    states = {resolution.state for resolution in resolutions}
    flagged = {"flagged" if flag.member_id else "doubted" for flag in open_flags}
    return [state.value for state in OPEN_STATES if state in states] + sorted(flagged, reverse=True)


@transaction.atomic
def settle(reviewer: Member, sentence: Sentence, events: object, last_answer_id: int) -> Decision:
    """Make these the sentence's labels. A verb that the reviewer saw and left out is not an event."""
    labels = checked_events(events, len(sentence.tokenised))
    earlier = [*sentence.answers.filter(pk__lte=last_answer_id), *sentence.decisions.all()]
    seen = {label.trigger for row in earlier for label in row.labels}
    dropped = [
        EventLabel.at(resolution.label.trigger, verdict=Verdict.NOT_EVENT)
        for resolution in sentence.resolutions.exclude(verdict=Verdict.NOT_EVENT, state=Resolution.State.DECIDED)
        if resolution.label.trigger in seen - {label.trigger for label in labels}
    ]
    # The verbs of one decision never overlap, so another drawing of a verb is dismissed in a decision of its own.
    for label in dropped:
        if any(label.trigger.overlaps(other.trigger) for other in labels):
            decide(reviewer, sentence, [label], last_answer_id)
        else:
            labels = combined(labels, (label,))
    return decide(reviewer, sentence, labels, last_answer_id)
