"""How far the queue has come, and how much and how fast each annotator labels."""

from datetime import timedelta
from heapq import nlargest
from operator import itemgetter
from statistics import median

from django.db.models import Count, Q
from django.utils import timezone

from annotation.events import EventLabel
from annotation.models import Answer, Assignment, Member, Project, Task
from annotation.quality.report import Json
from annotation.queue.checks import rolling_score

RECENT_ANSWERS = 200
LABELLED_HERE = (Answer.Kind.TASK, Answer.Kind.CHECK, Answer.Kind.RELABEL)


def progress_of(project: Project) -> Json:
    sentences = project.tasks.count()
    held = Assignment.objects.filter(
        member__in=project.members.all(), state=Assignment.State.HELD, slot__isnull=False, task__free_slots=0
    )
    left = Task.objects.filter(project=project, free_slots__gt=0).count() + held.values("task").distinct().count()
    annotators = [_pace(member) for member in project.members.all()]
    return {
        "sentences": sentences,
        "done": sentences - left,
        "annotators": [row for row in annotators if row["answers"]],
    }


def _pace(member: Member) -> Json:
    answers = Answer.objects.filter(member=member, is_current=True)
    today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    # A query for each kind reads the index in order, where one for all would sort every answer.
    latest = (
        answers.filter(kind=kind).order_by("-created_at").values_list("created_at", "seconds", "events", "suggestion")
        for kind in LABELLED_HERE
    )
    recent = nlargest(RECENT_ANSWERS, (row for rows in latest for row in rows[:RECENT_ANSWERS]), itemgetter(0))
    seconds = [taken for _, taken, _, _ in recent if taken is not None]
    unchanged = [
        _meaning(events) == _meaning(suggestion) for *_, events, suggestion in recent if suggestion is not None
    ]
    rolling = rolling_score(member)
    return {
        "annotator": member.name,
        "annotator_id": member.pk,
        "model_labelled": member.is_model,
        "answers": answers.filter(kind__in=[*LABELLED_HERE, Answer.Kind.IMPORT]).count(),
        **answers.filter(kind__in=LABELLED_HERE, created_at__gte=today - timedelta(days=6)).aggregate(
            today=Count("pk", filter=Q(created_at__gte=today)), last_7_days=Count("pk")
        ),
        "last_answer_at": recent[0][0] if recent else None,
        "median_seconds": median(seconds) if seconds else None,
        "suggestions_unchanged": sum(unchanged) / len(unchanged) if unchanged else None,
        "recent_checks": rolling.n,
        "recent_checks_right": rolling.right,
    }


def _meaning(events: list[Json]) -> set[object]:
    return {(label.trigger, label.meaning) for label in map(EventLabel.from_json, events)}
