"""What goes on screen with a sentence. It is written on the assignment, so the browser's word is never needed."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from annotation.models import Answer, Assignment, GoldItem, Preparation, Project, Resolution


def offer(project: Project, assignment: Assignment, preparation: Preparation | None) -> Assignment:
    """Fill in a task's or hidden check's candidates and suggestion."""
    if preparation:
        assignment.triggers, assignment.places = preparation.triggers, preparation.places
        if project.suggestions and preparation.suggestion and not _is_withheld(project, assignment):
            assignment.suggestion = preparation.suggestion
    return assignment


def offer_unaided(assignments: Sequence[Assignment], triggers_of: type[GoldItem] | type[Resolution]) -> None:
    """Practice and relabelling ask about the verbs that the result will be compared on, and suggest nothing."""
    sentence_ids = [assignment.task_id for assignment in assignments]
    places = dict(Preparation.objects.filter(pk__in=sentence_ids).values_list("pk", "places"))
    triggers: dict[int, list[list[int]]] = defaultdict(list)
    labelled = triggers_of.objects.filter(sentence__in=sentence_ids).order_by("trigger_start", "trigger_end")
    for sentence_id, start, end in labelled.values_list("sentence", "trigger_start", "trigger_end"):
        if not triggers[sentence_id] or triggers[sentence_id][-1][1] <= start:
            triggers[sentence_id].append([start, end])
    for assignment in assignments:
        assignment.triggers, assignment.places = triggers[assignment.task_id], places.get(assignment.task_id)


def offer_again(project: Project, unprepared: Sequence[Assignment]) -> None:
    """Replace the assignments that were handed out before a worker had prepared them.

    The old row stays as it was, because an answer to it may be on its way.
    """
    prepared = Preparation.objects.in_bulk([assignment.task_id for assignment in unprepared])
    if any(assignment.task_id not in prepared for assignment in unprepared):
        return  # all at once, or the hidden checks would be those that change first
    for new in unprepared:
        if Assignment.objects.filter(pk=new.pk, state=Assignment.State.HELD).update(**Assignment.ENDED):
            new.pk, new.places = None, prepared[new.task_id].places
            if new.kind in (Answer.Kind.TASK, Answer.Kind.CHECK):
                offer(project, new, prepared[new.task_id])
            new.save(force_insert=True)


def _is_withheld(project: Project, assignment: Assignment) -> bool:
    # A task is withheld from everyone or from nobody, since kappa needs two unaided answers to the same sentence.
    # Checks are few, so there each member gets a draw of their own.
    member_id = assignment.member_id if assignment.kind == Answer.Kind.CHECK else 0
    draw = int.from_bytes(salted_hmac("withheld", f"{assignment.task_id} {member_id}", algorithm="sha1").digest())
    return draw % 100 < project.withheld_percent
