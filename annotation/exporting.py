"""A project's sentences and labels as a file, a page of sentences at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.bulk import pages
from annotation.events import EventLabel
from annotation.formats import FileAnswer, FileDecision, FileFlag, LabelledSentence, write_labels
from annotation.formats.records import Events, in_characters
from annotation.importing.texts import document_digest
from annotation.models import Answer, Decision, Document, Flag, GoldItem, Project, Resolution, Sentence
from annotation.models.texts import unpack_offsets
from modeling import reading
from modeling.progress import Progress, silent
from modeling.spans import Tokenised

RESOLVED = "resolved"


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
        counted = Resolution.objects.filter(state__in=Resolution.SETTLED) if resolved else Answer.objects.all()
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
        labels.add_gold()
        if resolved:
            labels.add_resolutions()
        else:
            labels.add_answers()
        yield from rows.values()
        done += len(page)


def _documents(sentences: QuerySet[Sentence]) -> dict[int, reading.Document]:
    found = Document.objects.filter(pk__in=sentences.values("document"))
    documents = {}
    for pk, key, text, day, source, columns, digest in found.values_list(
        "pk", "key", "text", "date", "source", Cast("columns", TextField()), "digest"
    ):
        document = reading.Document(key, text, day, source, orjson.loads(columns))
        documents[pk] = document if document_digest(document) == digest else document._replace(has_own_id=False)
    return documents


class _Labels:
    """Fills in the labels of one page."""

    def __init__(self, project: Project, rows: dict[int, LabelledSentence], sentences: QuerySet[Sentence]) -> None:
        self.rows = rows
        self.sentences = sentences
        self.members = {member.pk: member for member in project.members.all()}

    def add_gold(self) -> None:
        for row, items in self._of(GoldItem.objects.order_by("verb_start")):
            row.gold, row.gold_use = _events(row, (item.label for item in items)), items[0].use

    def add_resolutions(self) -> None:
        for row, items in self._of(Resolution.objects.filter(state__in=Resolution.SETTLED).order_by("verb_start")):
            # A model's labels stay apart from people's.
            for name, is_model in ((RESOLVED, False), (f"{RESOLVED} by a model", True)):
                if labels := [item.label for item in items if self.members[item.member_id].is_model == is_model]:
                    row.answers += (FileAnswer(name, _events(row, labels), is_model),)

    def add_answers(self) -> None:
        answer_ids: dict[int, dict[str, int]] = {}
        for row, answers in self._of(Answer.objects.order_by("pk")):
            row.answers = tuple(self._answer(row, answer) for answer in answers if answer.is_current)
            row.earlier_answers = tuple(self._answer(row, answer) for answer in answers if not answer.is_current)
            answer_ids[answers[0].sentence_id] = {self._name(answer): answer.pk for answer in answers}
        for row, decisions in self._of(Decision.objects.order_by("pk")):
            ids = answer_ids.get(decisions[0].sentence_id, {})
            row.decisions = tuple(
                FileDecision(
                    self._name(decision),
                    _events(row, decision.labels),
                    decision.created_at,
                    tuple(sorted(name for name, pk in ids.items() if pk > decision.last_answer_id)),
                )
                for decision in decisions
            )
        for row, flags in self._of(Flag.objects.filter(member__isnull=False).order_by("pk")):
            row.flags = tuple(FileFlag(self._name(flag), flag.note, flag.is_open, flag.created_at) for flag in flags)

    def _of(self, items: QuerySet[Any]) -> Iterator[tuple[LabelledSentence, list[Any]]]:
        by_sentence = defaultdict(list)
        for item in items.filter(sentence__in=self.sentences.values("pk")):
            by_sentence[item.sentence_id].append(item)
        # People go on labelling during an export, so a sentence or a member may be newer than this page.
        return (
            (self.rows[pk], found)
            for pk, items in by_sentence.items()
            if pk in self.rows and (found := [item for item in items if self._is_by_known_member(item)])
        )

    def _is_by_known_member(self, item: Any) -> bool:
        return isinstance(item, GoldItem) or item.member_id in self.members

    def _name(self, item: Any) -> str:
        return self.members[item.member_id].name

    def _answer(self, row: LabelledSentence, answer: Answer) -> FileAnswer:
        member = self.members[answer.member_id]
        suggestion = None if answer.suggestion is None else _events(row, map(EventLabel.from_json, answer.suggestion))
        events = _events(row, answer.labels)
        return FileAnswer(
            member.name, events, member.is_model, answer.kind, answer.created_at, answer.seconds, suggestion
        )


def _events(row: LabelledSentence, labels: Iterable[EventLabel]) -> Events:
    return in_characters(tuple(labels), Tokenised(row.text, tuple(row.offsets or ())))
