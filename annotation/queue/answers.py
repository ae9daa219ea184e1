"""Taking in what a member says about a sentence that they were given. Each of these is safe to repeat."""

from uuid import UUID

from django.db import IntegrityError, transaction
from django.http import Http404

from annotation.events import checked_events
from annotation.labels import add_answers, lock_sentences, store_answers
from annotation.models import Answer, Assignment, Flag, Member
from annotation.queue.checks import after_check
from annotation.queue.tasks import lock_project, recount
from modeling.errors import SituateError


def own_assignment(member: Member, pk: int) -> Assignment:
    for assignment in Assignment.objects.filter(pk=pk).select_related("task__sentence"):
        if assignment.member_id == member.pk and assignment.state != Assignment.State.WAITING:
            return assignment
    raise Http404("You were given no such assignment.")


def answer(member: Member, assignment: Assignment, events: object, key: UUID, seconds: float | None = None) -> None:
    """Store a first answer, a late one or an edit. A key that is stored already changes nothing."""
    new = Answer(
        project_id=member.project_id,
        sentence_id=assignment.task_id,
        member_id=member.pk,
        events=[label.to_json() for label in checked_events(events, len(assignment.task.sentence.tokenised))],
        kind=assignment.kind,
        suggestion=assignment.suggestion,
        client_key=key,
        seconds=seconds,
    )
    try:
        if not _store_under_lease(assignment, new):
            _store_with_recount(assignment, new)
    except IntegrityError:
        stored = Answer.objects.filter(client_key=key).values_list("member", "sentence").first()
        if stored is None:
            raise
        if stored != (member.pk, assignment.task_id):
            raise SituateError("This key belongs to another answer. Give each answer a new UUID.") from None
    if assignment.kind == Answer.Kind.CHECK:
        after_check(member)


@transaction.atomic
def skip(member: Member, assignment: Assignment) -> None:
    """Leave the sentence to the others. The member can still go back and answer it."""
    if assignment.kind == Answer.Kind.PRACTICE:
        raise SituateError("A practice sentence cannot be skipped. Give your best answer.")
    lock_project(member.project_id)
    unanswered = Assignment.objects.filter(pk=assignment.pk).exclude(state=Assignment.State.ANSWERED)
    if unanswered.update(state=Assignment.State.SKIPPED, slot=None, expires_at=None):
        _end_twins(assignment)
        recount([assignment.task_id])


@transaction.atomic
def flag(member: Member, assignment: Assignment, note: str) -> None:
    fields = {"project_id": member.project_id, "sentence_id": assignment.task_id, "member": member, "note": note}
    if not Flag.objects.filter(**fields, is_open=True).exists():
        Flag.objects.create(**fields)


def _store_under_lease(assignment: Assignment, new: Answer) -> bool:
    """Turn a lease into an answer, if it still holds. It keeps its slot, so the queue needs no lock."""
    if assignment.kind not in (Answer.Kind.TASK, Answer.Kind.CHECK) or assignment.state != Assignment.State.HELD:
        return False
    with transaction.atomic():
        lock_sentences([assignment.task_id])
        held = Assignment.objects.filter(pk=assignment.pk, state=Assignment.State.HELD)
        if is_held := bool(held.update(state=Assignment.State.ANSWERED, expires_at=None)):
            add_answers([new])  # any other answer of theirs would have ended the lease
    return is_held


@transaction.atomic
def _store_with_recount(assignment: Assignment, new: Answer) -> None:
    lock_project(new.project_id)
    same_showing = Assignment.objects.filter(
        task=assignment.task_id, member=assignment.member_id, practice_round=assignment.practice_round
    )
    if assignment.kind == Answer.Kind.PRACTICE and same_showing.filter(state=Assignment.State.ANSWERED).exists():
        return  # they have seen the right label since
    if new.suggestion is None and assignment.kind != Answer.Kind.RELABEL:
        earlier = Answer.objects.filter(sentence=new.sentence_id, member=new.member_id, is_current=True)
        new.suggestion = earlier.values_list("suggestion", flat=True).first()
    store_answers([new])
    Assignment.objects.filter(pk=assignment.pk).update(state=Assignment.State.ANSWERED, expires_at=None)
    _end_twins(assignment)
    recount([assignment.task_id])


def _end_twins(assignment: Assignment) -> None:
    """The sentence may have been handed to the member again since they saw it."""
    Assignment.objects.filter(
        task=assignment.task_id,
        member=assignment.member_id,
        kind=assignment.kind,
        practice_round=assignment.practice_round,
        state=Assignment.State.HELD,
    ).update(**Assignment.ENDED)
