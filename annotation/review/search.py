"""Finding sentences in a project of any size, a page at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from annotation.formats.records import Events
from annotation.models import Answer, Flag, GoldItem, Project, Resolution, Sentence
from annotation.review.queue import MOST_COUNTED, Count
from annotation.review.settling import reasons, without_overlaps

PAGE = 50
WINDOW = 50_000  # sentence ids per query
PATIENCE = 0.5  # seconds, after which a search gives what it has and says where to go on


class StatusFilter(NamedTuple):
    title: str
    rows: Callable[[Project], QuerySet[Any]] | None = None  # those that name its sentences, if they are few


def _in_state(*states: str) -> Callable[[Project], QuerySet[Resolution]]:
    return lambda project: project.resolutions.filter(state__in=states)


def _gold(*uses: str) -> Callable[[Project], QuerySet[GoldItem]]:
    return lambda project: GoldItem.objects.filter(use__in=uses)


STATUSES = {
    "unanswered": StatusFilter("Not answered"),
    "answered": StatusFilter("Answered"),
    "disputed": StatusFilter("Disputed", _in_state(Resolution.State.DISPUTED)),
    "unsure": StatusFilter("Unsure", _in_state(Resolution.State.UNSURE)),
    "flagged": StatusFilter("Flagged", lambda project: Flag.objects.filter(is_open=True, member__isnull=False)),
    "doubted": StatusFilter("Probably wrong", lambda project: Flag.objects.filter(is_open=True, member=None)),
    "decided": StatusFilter("Decided", _in_state(Resolution.State.DECIDED, Resolution.State.LATE)),
    "late": StatusFilter("Answered after the decision", _in_state(Resolution.State.LATE)),
    "gold": StatusFilter("Gold", _gold(*GoldItem.Use)),
    **{use.value: StatusFilter(f"Gold: {use.label.lower()}", _gold(use)) for use in GoldItem.Use},
}


@dataclass(frozen=True)
class Search:
    q: str = ""
    status: str = ""
    source: str = ""
    annotator: int | None = None
    after: int = 0

    def within(self, project: Project, after: int, last: int) -> QuerySet[Sentence]:
        sentences = project.sentences.filter(pk__gt=after, pk__lte=last)
        answers = Answer.objects.filter(sentence=OuterRef("pk"), is_current=True)
        if self.q:
            # SQLite ignores case only in ASCII, so other letters are tried in the usual three ways.
            forms = {self.q} if self.q.isascii() else {self.q, self.q.lower(), self.q.title(), self.q.upper()}
            sentences = sentences.filter(Q(*(("text__icontains", form) for form in forms), _connector=Q.OR))
        if self.source:
            sentences = sentences.filter(source=self.source)
        if self.annotator is not None:
            sentences = sentences.filter(Exists(answers.filter(member=self.annotator)))
        if self.status and (rows := STATUSES[self.status].rows):
            named = rows(project).filter(sentence__gt=after, sentence__lte=last)
            return sentences.filter(pk__in=named.values("sentence"))
        if self.status:
            return sentences.filter(Exists(answers) if self.status == "answered" else ~Exists(answers))
        return sentences


class Listed(NamedTuple):
    sentence: Sentence
    labels: Events  # its gold if it has any, else the labels that stand
    gold_use: str | None
    reasons: list[str]
    annotators: list[str]


class Found(NamedTuple):
    rows: list[Listed]
    matches: Count  # from this page on
    next: int | None  # the `after` of the next page
    was_cut_short: bool  # time ran out before the page was full


def find(project: Project, search: Search) -> Found:
    deadline = time.monotonic() + PATIENCE
    all_ids = project.sentences.order_by("pk").values_list("pk", flat=True)
    ids: list[int] = []
    searched = search.after
    while (first := all_ids.filter(pk__gt=searched).first()) is not None and len(ids) <= MOST_COUNTED:
        if searched > search.after and time.monotonic() > deadline:
            break
        matches = search.within(project, searched, first + WINDOW).order_by("pk")
        ids += matches.values_list("pk", flat=True)[: MOST_COUNTED + 1 - len(ids)]
        searched = first + WINDOW
    is_whole = first is None and len(ids) <= MOST_COUNTED
    has_more = len(ids) > PAGE
    after = ids[PAGE - 1] if has_more else None if is_whole else searched
    return Found(listed(ids[:PAGE]), Count(min(len(ids), MOST_COUNTED), is_whole), after, not (has_more or is_whole))


def listed(sentence_ids: Sequence[int]) -> list[Listed]:
    answers = Answer.objects.filter(is_current=True).select_related("member").order_by("pk")
    sentences = Sentence.objects.prefetch_related(
        "resolutions", "gold_items", Prefetch("answers", answers), Prefetch("flags", Flag.objects.filter(is_open=True))
    ).in_bulk(sentence_ids)
    return [_listed(sentences[pk]) for pk in sentence_ids if pk in sentences]


def _listed(sentence: Sentence) -> Listed:
    gold, resolutions = list(sentence.gold_items.all()), list(sentence.resolutions.all())
    return Listed(
        sentence,
        without_overlaps(row.label for row in gold or resolutions),
        gold[0].use if gold else None,
        reasons([] if gold else resolutions, list(sentence.flags.all())),
        [str(answer.member) for answer in sentence.answers.all()],
    )
