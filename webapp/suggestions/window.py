"""Which sentences need preparing, and the chore that has it done. Loads no model."""

import json
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, F, Max, Q
from django.utils import timezone

from annotation.models import Assignment, GoldItem, Preparation, Project, Seat
from annotation.models.texts import digest
from annotation.queue.leases import open_tasks
from webapp.jobs.control import start
from webapp.jobs.models import Job, Queue
from webapp.training.live import live_version
from webapp.training.models import ModelVersion

JOB = "prepare"
WINDOW = 100  # sentences ahead of each annotator
# For least-certain-first. The pool grows as it is used, or only its confident sentences would be left.
POOL, POOL_GROWTH = 1_000, 10
REST_AFTER_FAILURE = timedelta(minutes=1)


def keep_ahead() -> None:
    """A chore."""
    recent_failure = Q(state=Job.State.FAILED, ended_at__gt=timezone.now() - REST_AFTER_FAILURE)
    busy = Job.objects.filter(Q(state__in=Job.ACTIVE) | recent_failure, name=JOB)
    for project in Project.objects.exclude(pk__in=busy.values("project")):
        if next(unprepared(project, live_version(project)), None) and not busy.filter(project=project).exists():
            start(project, "Prepare sentences for labelling", JOB, queue=Queue.QUICK)


def needs_model(project: Project) -> bool:
    suggests = project.suggestions and project.verb_source != Project.VerbSource.ANNOTATOR
    return suggests or project.order == Project.Order.UNCERTAIN


def unprepared(project: Project, version: ModelVersion | None) -> Iterator[tuple[int, str]]:
    """Each sentence without an up-to-date preparation, the most urgent first, with the recipe that it needs."""
    ingredients = project.verb_source, project.verb_dictionary, project.order, needs_model(project)
    recipe = digest(json.dumps([ingredients, version and version.pk])).hex()[:16]
    gold = GoldItem.objects.filter(project=project, use__in=[GoldItem.Use.CHECK, GoldItem.Use.PRACTICE])
    # Gold's own verbs are among its candidates, and changing gold renumbers its items.
    gold_rows = gold.values_list("sentence", "sentence__task__preparation__recipe").annotate(Max("pk"))
    gold_recipes = {pk: (had, f"{recipe} {item}") for pk, had, item in gold_rows.order_by("sentence")}
    open_assignments = Assignment.objects.filter(member__project=project, state__in=Assignment.OPEN)
    held = open_assignments.filter(state=Assignment.State.HELD)

    for pk in held.filter(task__preparation=None).values_list("task", flat=True):
        yield pk, gold_recipes[pk][1] if pk in gold_recipes else recipe
    cursors = Seat.objects.filter(member__in=held.values("member")).values_list("cursor", flat=True)
    windows = [
        open_tasks(project.pk, cursor).values_list("pk", "preparation__recipe")[:WINDOW] for cursor in {0, *cursors}
    ]
    ahead = sorted((rank, pk) for window in windows for rank, (pk, had) in enumerate(window) if had != recipe)
    yield from ((pk, recipe) for rank, pk in ahead if rank < WINDOW // 5)
    yield from ((pk, wanted) for pk, (had, wanted) in gold_recipes.items() if had != wanted)
    yield from ((pk, recipe) for rank, pk in ahead if rank >= WINDOW // 5)
    waiting = open_assignments.filter(state=Assignment.State.WAITING, task__preparation=None)
    yield from ((pk, recipe) for pk in waiting.order_by("pk").values_list("task", flat=True)[:WINDOW])
    if project.order == Project.Order.UNCERTAIN:
        yield from ((pk, recipe) for pk in _to_rank(project, recipe))


def _to_rank(project: Project, recipe: str) -> list[int]:
    counts = Preparation.objects.filter(project=project, recipe=recipe).aggregate(
        ranked=Count("pk"), used=Count("pk", filter=Q(task__free_slots__lt=F("task__slots")))
    )
    missing = min(POOL + POOL_GROWTH * counts["used"] - counts["ranked"], 2 * WINDOW)
    unranked = open_tasks(project.pk).exclude(preparation__recipe=recipe)
    return list(unranked.values_list("pk", flat=True)[:missing]) if missing > 0 else []
