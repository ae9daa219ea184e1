"""All that an annotator's browser learns of a sentence. A hidden check looks like any other task."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.db.models.functions import Substr

from annotation.models import Answer, Assignment, Document, Member
from annotation.models.texts import unpack_offsets
from annotation.queue.relabelling import pending_relabelling
from modeling.sentences import split_sentences
from modeling.spans import Tokenised

Json = dict[str, Any]
HISTORY_PAGE = 20
NEIGHBOURS = 2
CONTEXT_CHARACTERS = 1_500
_SHOWN = "pk", "task", "kind", "triggers", "places", "suggestion", "task__sentence__text", "task__sentence__offsets"
_ANNOUNCED = (Answer.Kind.PRACTICE, Answer.Kind.RELABEL)


def tokens_json(sentence: Tokenised) -> Json:
    """A sentence for the editor: its tokens, and whether white space follows each."""
    ends, next_starts = sentence.offsets[1::2], [*sentence.offsets[2::2], 0]
    return {"tokens": sentence.words, "spaces": [start > end for end, start in zip(ends, next_starts, strict=False)]}


def tasks_json(assignment_ids: list[int]) -> list[Json]:
    return [task for _, task in _described(assignment_ids)]


def history(member: Member, before: int | None = None) -> list[Json]:
    """The sentences that the member answered or skipped, latest first, each with their own current labels."""
    done = member.assignments.filter(~Exists(pending_relabelling(member).filter(task=OuterRef("task"))))
    done = done.exclude(kind=Answer.Kind.PRACTICE).order_by("-pk")
    if before is not None:
        done = done.filter(pk__lt=before)
    # A query per state reads the index in order.
    states = Assignment.State.ANSWERED, Assignment.State.SKIPPED
    pks = [pk for state in states for pk in done.filter(state=state).values_list("pk", flat=True)[:HISTORY_PAGE]]
    tasks = _described(sorted(pks)[-HISTORY_PAGE:])[::-1]
    own = Answer.objects.filter(sentence__in=[pk for pk, _ in tasks], is_current=True)
    # Choosing the member here keeps the database on the index of sentences.
    events = {pk: value for pk, by, value in own.values_list("sentence", "member", "events") if by == member.pk}
    return [task | {"events": events.get(sentence_id)} for sentence_id, task in tasks]


def context_of(assignment: Assignment) -> Json:
    """The sentences on either side, if it came in a document."""
    sentence = assignment.task.sentence
    start, end = max(sentence.start - CONTEXT_CHARACTERS, 0), sentence.start + len(sentence.text)
    sides = Document.objects.filter(pk=sentence.document_id or 0).values_list(
        Substr("text", start + 1, sentence.start - start), Substr("text", end + 1, CONTEXT_CHARACTERS)
    )
    before, after = ([side[slice(*span)] for span in split_sentences(side)] for side in sides.first() or ("", ""))
    return {"before": before[-NEIGHBOURS:], "after": after[:NEIGHBOURS]}


def _described(assignment_ids: list[int]) -> list[tuple[int, Json]]:
    """Each with the id of its sentence, which the browser never gets."""
    rows = Assignment.objects.filter(pk__in=assignment_ids).order_by("pk")
    tasks = []
    for pk, sentence_id, kind, triggers, places, suggestion, text, offsets in rows.values_list(*_SHOWN):
        offered = {"verbs": triggers, "places": places, "suggestion": suggestion}
        task = {"id": pk, **tokens_json(Tokenised(text, unpack_offsets(offsets))), **offered}
        tasks.append((sentence_id, task | {"round": kind if kind in _ANNOUNCED else None}))
    return tasks
