"""Labelled sentences into a project. A file never overrules what people did in Situate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched, pairwise
from pathlib import Path

from django.utils import timezone

from annotation.events import EventLabel, Verdict
from annotation.formats import FileAnswer, LabelFile, LabelledSentence, Report, read_labels
from annotation.formats.fields import LONGEST_NAME
from annotation.formats.records import Events, combined, in_characters, in_tokens
from annotation.gold import set_gold
from annotation.importing.outcome import Imported
from annotation.importing.texts import NewSentence, Turns, add_documents, add_sentences, document_digest, tokenised
from annotation.labels import decide, lock_sentences, store_answers
from annotation.models import Answer, Decision, Flag, GoldItem, Member, Project, Sentence
from annotation.models.texts import digest, pack_offsets
from annotation.queue.tasks import recount
from modeling.progress import Progress, portion, silent
from modeling.spans import Tokenised

_BATCH = 400


def import_labels(
    project: Project,
    path: Path | str,
    progress: Progress = silent,
    *,
    encoding: str | None = None,
    as_gold: str | None = None,
) -> Imported:
    file = read_labels(path, encoding, portion(progress, 0, 0.25))
    return store_labels(project, file, portion(progress, 0.25, 1), as_gold=as_gold)


def store_labels(
    project: Project, file: LabelFile, progress: Progress = silent, *, as_gold: str | None = None
) -> Imported:
    """With `as_gold`, a use, the file's labels become gold of that use, in place of any gold on the same verbs."""
    store = _Store(project, Imported(file.format, file.rows, file.report), replaces_gold=bool(as_gold))
    turns = Turns(project)
    total = len(file.sentences)
    for number, rows in enumerate(batched(file.sentences, _BATCH)):
        progress(f"Storing sentence {number * _BATCH + 1:,} of {total:,}", number * _BATCH / total)
        if as_gold:
            rows = tuple(_as_gold(row, as_gold, file.report) for row in rows)
        documents = {id(row.document): row.document for row in rows}  # a long one is hashed once, not per sentence
        digests = {key: document and document_digest(document) for key, document in documents.items()}
        sentences = {digest(row.text): _new_sentence(row, digests[id(row.document)]) for row in rows}
        with turns.take():
            store.add(rows, sentences)
    return store.imported


def _new_sentence(row: LabelledSentence, document: bytes | None) -> NewSentence:
    tokens = row.tokenised or tokenised(row.text).cut_at(row.spans())
    return NewSentence(row.text, pack_offsets(tokens.offsets), row.source, row.story, document, row.start)


def _as_gold(row: LabelledSentence, use: str, report: Report) -> LabelledSentence:
    answers = [answer for answer in row.answers if answer.kind != Answer.Kind.PRACTICE]
    given = set({(event.trigger, event.meaning): event for answer in answers for event in answer.events}.values())
    agreed = [
        event
        for event in given
        if event.verdict != Verdict.UNSURE
        and not any(event.trigger.overlaps(other.trigger) for other in given - {event})
    ]
    gold = combined(tuple(agreed), tuple(event for decision in row.decisions[-1:] for event in _sure(decision.events)))
    gold = combined(gold, row.gold)
    if {event.trigger for event in given} - {event.trigger for event in gold}:
        report.left_out(row.position, "A label that is unsure, or that annotators disagree on, cannot be gold.")
    if answers and all(answer.is_model for answer in answers) and not row.gold:
        row = replace(row, gold_made_from=tuple(answer.annotator for answer in answers), gold_is_model=True)
    return replace(row, answers=(), earlier_answers=(), decisions=(), flags=(), gold=gold, gold_use=use)


def _sure(events: Events) -> Events:
    return tuple(event for event in events if event.verdict != Verdict.UNSURE)


@dataclass
class _Stored:
    """A row of the file, and the project's sentence with its text."""

    row: LabelledSentence
    sentence: Sentence
    report: Report

    @property
    def tokens(self) -> Tokenised:
        return self.sentence.tokenised

    def convert(self, events: Events) -> Events:
        """A sentence that the project already had keeps its tokens, which a span may not fit."""
        converted = in_tokens(events, self.tokens)
        if in_characters(converted, self.tokens) != events:
            if any(first.trigger.overlaps(second.trigger) for first, second in pairwise(converted)):
                self.report.left_out(
                    self.row.position, "Two verbs are in one token of a sentence that was here already."
                )
                return ()
            self.report.repaired(
                self.row.position, "A span was widened to the tokens of a sentence that was here already."
            )
        return converted


@dataclass
class _Store:
    project: Project
    imported: Imported
    replaces_gold: bool

    @cached_property
    def members(self) -> dict[str, Member]:
        return {member.name: member for member in self.project.members.all()}

    def add(self, rows: Sequence[LabelledSentence], sentences: dict[bytes, NewSentence]) -> None:
        documents = {new.document: row.document for row, new in zip(rows, sentences.values(), strict=True)}
        document_ids, new_documents = add_documents(self.project, {k: d for k, d in documents.items() if k and d})
        ids, new_sentences = add_sentences(self.project, sentences, document_ids)
        self.imported.added.update(documents=new_documents, sentences=new_sentences)
        labelled = {
            ids[key]: row
            for key, row in zip(sentences, rows, strict=True)
            if row.answers or row.gold or row.decisions or row.flags
        }
        lock_sentences(labelled)
        found = Sentence.objects.in_bulk(labelled)
        items = {pk: _Stored(row, found[pk], self.imported.report) for pk, row in labelled.items()}
        self._add_answers(items)
        self._add_gold(items)
        for item in items.values():
            if item.row.decisions:
                self._add_decisions(item)
            if item.row.flags:
                self._add_flags(item)

    def _member(self, name: str, is_model: bool = False) -> Member:
        if name not in self.members:
            self.members[name], _ = self.project.members.get_or_create(name=name, defaults={"is_model": is_model})
        if is_model and not self.members[name].is_model:  # a model's labels must never pass as a person's
            return self._member(f"model: {name}"[:LONGEST_NAME], is_model)
        return self.members[name]

    def _add_answers(self, items: dict[int, _Stored]) -> None:
        stored = Answer.objects.filter(sentence__in=list(items), is_current=True)
        current = {(answer.sentence_id, answer.member_id): answer.labels for answer in stored}
        history: list[Answer] = []
        answers: dict[tuple[int, int], Answer] = {}
        for pk, item in items.items():
            for given in item.row.answers:
                member = self._member(given.annotator, given.is_model)
                events = item.convert(given.events)
                if given.events and not events:
                    continue
                if (before := current.get((pk, member.pk))) is None:
                    earlier = (answer for answer in item.row.earlier_answers if answer.annotator == given.annotator)
                    history += (self._answer(item, member, old, item.convert(old.events), False) for old in earlier)
                elif (events := combined(before, events)) == before:
                    continue
                elif member.user_id:
                    item.report.left_out(item.row.position, "The annotator has another answer in Situate, which stays.")
                    continue
                answers[pk, member.pk] = self._answer(item, member, given, events, True)
        Answer.objects.bulk_create(history)
        if answers:
            store_answers(list(answers.values()))
            recount(list({pk for pk, _ in answers}))
        self.imported.added["answers"] += len(answers)

    def _answer(self, item: _Stored, member: Member, given: FileAnswer, events: Events, is_current: bool) -> Answer:
        return Answer(
            project_id=self.project.pk,
            sentence_id=item.sentence.pk,
            member_id=member.pk,
            events=_json(events),
            kind=given.kind,
            is_current=is_current,
            created_at=given.created_at or timezone.now(),
            seconds=given.seconds,
            suggestion=None if given.suggestion is None else _json(item.convert(given.suggestion)),
        )

    def _add_gold(self, items: dict[int, _Stored]) -> None:
        items = {pk: item for pk, item in items.items() if item.row.gold}
        existing: dict[int, list[EventLabel]] = defaultdict(list)
        uses, makers = {}, {}
        for gold in GoldItem.objects.filter(sentence__in=list(items)):
            existing[gold.sentence_id].append(gold.label)
            uses[gold.sentence_id], makers[gold.sentence_id] = gold.use, gold.made_from
        changes: dict[str, dict[int, Events]] = defaultdict(dict)
        for pk, item in items.items():
            before, given = tuple(sorted(existing[pk])), item.convert(item.row.gold)
            if self.replaces_gold:
                after, use = combined(before, given), item.row.gold_use
            else:
                after, use = combined(given, before), uses.get(pk, item.row.gold_use)
                if not set(given) <= set(after):
                    item.report.left_out(item.row.position, "The project has other gold for this verb, which stays.")
            if after != before or use != uses.get(pk, use):
                changes[use][pk] = after
                stays = makers[pk] if set(before) & set(after) else []
                names = item.row.gold_made_from or ("a model",) * item.row.gold_is_model
                makers[pk] = [*stays, *(self._member(name, item.row.gold_is_model).pk for name in names)]
                self.imported.added["gold"] += len(set(after) - set(before)) if use == uses.get(pk) else len(after)
        for use, labels in changes.items():
            set_gold(self.project, labels, use, makers)

    def _add_decisions(self, item: _Stored) -> None:
        if decided := [decision.labels for decision in item.sentence.decisions.all()]:
            if any(item.convert(decision.events) not in decided for decision in item.row.decisions):
                item.report.left_out(item.row.position, "A reviewer here has decided on the sentence, which stays.")
            return
        answer_ids = dict(item.sentence.answers.filter(is_current=True).values_list("member__name", "pk"))
        listed = {answer.annotator for answer in item.row.answers}
        for reviewer, events, created_at, late in item.row.decisions:
            unseen = [pk for name, pk in answer_ids.items() if name in late or name not in listed]
            last_seen = min(unseen) - 1 if unseen else None
            decision = decide(self._member(reviewer), item.sentence, item.convert(events), last_seen)
            if created_at:
                Decision.objects.filter(pk=decision.pk).update(created_at=created_at)

    def _add_flags(self, item: _Stored) -> None:
        known = set(item.sentence.flags.values_list("member__name", "note"))
        Flag.objects.bulk_create(
            Flag(
                project=self.project,
                sentence=item.sentence,
                member=self._member(name),
                note=note,
                is_open=is_open,
                created_at=created_at or timezone.now(),
            )
            for name, note, is_open, created_at in item.row.flags
            if (name, note) not in known
        )


def _json(events: Events) -> list[dict[str, object]]:
    return [event.to_json() for event in events]
