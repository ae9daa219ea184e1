"""A project's sentences and labels as a file, a page of sentences at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.bulk import pages
from annotation.events import EventLabel, Verdict, without_overlaps
from annotation.formats import FileAnswer, FileDecision, FileFlag, LabelledSentence, write_labels
from annotation.formats.records import Events, in_characters
from annotation.importing.texts import document_digest
from annotation.models import Answer, Decision, Document, Flag, GoldItem, Member, Project, Resolution, Sentence
from annotation.models.texts import unpack_offsets
from modeling import files
from modeling.progress import Progress, silent
from modeling.spans import Tokenised

RESOLVED = "resolved"
_TRIGGER_LABEL = "trigger_start", "trigger_end", "verdict", "locations"


def export_labels(
    project: Project,
    format: str = "situate",
    progress: Progress = silent,
    *,
    resolved: bool = False,
    labelled_only: bool = False,
) -> Iterator[bytes]:
    return write_labels(labelled_sentences(project, progress, resolved=resolved, labelled_only=labelled_only), format)


def labelled_sentences(
    project: Project, progress: Progress = silent, *, resolved: bool = False, labelled_only: bool = False
) -> Iterator[LabelledSentence]:
    """With `resolved`, a sentence has at most one answer: the labels that count, without disputed or unsure ones."""
    sentences = project.sentences.all()
    if labelled_only:
        counted = _counted() if resolved else Answer.objects.all()
        has = [Exists(rows.filter(sentence=OuterRef("pk"))) for rows in (counted, GoldItem.objects.all())]
        sentences = sentences.filter(has[0] | has[1])
    total, done = sentences.count(), 0
    for page in pages(sentences.values_list("pk", "text", "offsets", "source", "story", "document", "start")):
        progress(f"Writing sentence {done + 1:,} of {total:,}", done / max(total, done + 1))
        # A subquery, because handing Django thousands of ids takes longer than all the rest.
        within = sentences.filter(pk__range=(page[0][0], page[-1][0]))
        documents = _documents(within)
        rows = {
            pk: LabelledSentence(text, unpack_offsets(offsets), source, story, document=documents.get(of), start=start)
            for pk, text, offsets, source, story, of, start in page
        }
        labels = _Labels(project, rows, within)
        labels.fill_gold()
        if resolved:
            labels.fill_resolutions()
        else:
            labels.fill_answers()
        yield from rows.values()
        done += len(page)


def _counted() -> QuerySet[Resolution]:
    return Resolution.objects.filter(state__in=Resolution.SETTLED).exclude(verdict=Verdict.UNSURE)


def _documents(sentences: QuerySet[Sentence]) -> dict[int, files.Document]:
    found = Document.objects.filter(pk__in=sentences.values("document"))
    documents = {}
    for pk, key, text, day, source, columns, digest in found.values_list(
        "pk", "key", "text", "date", "source", Cast("columns", TextField()), "digest"
    ):
        document = files.Document(key, text, day, source, orjson.loads(columns))
        documents[pk] = document if document_digest(document) == digest else document._replace(has_own_id=False)
    return documents


class _Labels:
    """Fills in the labels of one page. It reads rows, which come several times as fast as models."""

    def __init__(self, project: Project, rows: dict[int, LabelledSentence], sentences: QuerySet[Sentence]) -> None:
        self.project = project
        self.rows = rows
        self.sentences = sentences
        self.members: dict[int, Member] = {}

    def fill_gold(self) -> None:
        for row, items in self._of(GoldItem.objects.order_by("trigger_start"), "use", "made_from", *_TRIGGER_LABEL):
            row.gold, row.gold_use = _trigger_labels(row, items), items[0].use
            makers = [*map(self._member, items[0].made_from)]
            row.gold_made_from = tuple(sorted(member.name for member in makers))
            row.gold_is_model = bool(makers) and all(member.is_model for member in makers)

    def fill_resolutions(self) -> None:
        settled = _counted().order_by("trigger_start")
        for row, items in self._of(settled, "member", *_TRIGGER_LABEL):
            # A model's labels stay apart from people's.
            for name, is_model in ((RESOLVED, False), (f"{RESOLVED} by a model", True)):
                if theirs := [item for item in items if self._member(item.member).is_model == is_model]:
                    row.answers += (FileAnswer(name, without_overlaps(_trigger_labels(row, theirs)), is_model),)

    def fill_answers(self) -> None:
        answers_of = {}
        fields = "id", "member", "is_current", "kind", "created_at", "seconds", "events", "suggestion"
        for row, answers in self._of(Answer.objects.order_by("pk"), *fields):
            row.answers = tuple(self._answer(row, answer) for answer in answers if answer.is_current)
            row.earlier_answers = tuple(self._answer(row, answer) for answer in answers if not answer.is_current)
            answers_of[row.text] = answers
        for row, decisions in self._of(
            Decision.objects.order_by("pk"), "member", "events", "created_at", "last_answer_id"
        ):
            for item in decisions:
                late = {self._member(a.member).name for a in answers_of.get(row.text, ()) if a.id > item.last_answer_id}
                events = _events(row, item.events)
                row.decisions += (
                    FileDecision(self._member(item.member).name, events, item.created_at, (*sorted(late),)),
                )
        by_people = Flag.objects.filter(member__isnull=False).order_by("pk")
        for row, flags in self._of(by_people, "member", "note", "is_open", "created_at"):
            row.flags = tuple(FileFlag(self._member(f.member).name, f.note, f.is_open, f.created_at) for f in flags)

    def _of(self, items: QuerySet[Any], *fields: str) -> Iterator[tuple[LabelledSentence, list[Any]]]:
        by_sentence = defaultdict(list)
        for item in items.filter(sentence__in=self.sentences.values("pk")).values_list("sentence", *fields, named=True):
            by_sentence[item.sentence].append(item)
        # People go on labelling during an export, so a sentence may have joined `sentences` since the page was read.
        return ((self.rows[pk], found) for pk, found in by_sentence.items() if pk in self.rows)

    def _member(self, pk: int) -> Member:
        if pk not in self.members:
            self.members = self.project.members.in_bulk()
        return self.members[pk]

    def _answer(self, row: LabelledSentence, answer: Any) -> FileAnswer:
        member, events = self._member(answer.member), _events(row, answer.events)
        suggestion = None if answer.suggestion is None else _events(row, answer.suggestion)
        return FileAnswer(
            member.name, events, member.is_model, answer.kind, answer.created_at, answer.seconds, suggestion
        )


def _events(row: LabelledSentence, stored: Iterable[dict[str, Any]]) -> Events:
    return in_characters(tuple(map(EventLabel.from_json, stored)), Tokenised(row.text, tuple(row.offsets or ())))


def _trigger_labels(row: LabelledSentence, items: Iterable[Any]) -> Events:
    return _events(row, (item._asdict() | {"verb": (item.trigger_start, item.trigger_end)} for item in items))
