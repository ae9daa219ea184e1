"""Retraining like the live model: at a press, or after every so many new answers."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet

from annotation.models import Answer, Project
from modeling.errors import SituateError
from webapp.jobs.models import Job
from webapp.training.live import live_version
from webapp.training.models import Retraining
from webapp.training.runs import start_training, trainings


def usual_choice(project: Project) -> tuple[str, dict[str, Any]]:
    """The live model's kind and options."""
    live = live_version(project)
    return (live.kind, live.card["options"]) if live else ("bilstm", {})


def retrain(project: Project) -> Job:
    kind, options = usual_choice(project)
    return start_training(project, kind, **options)


def answers_after(project: Project, answer_id: int) -> QuerySet[Answer]:
    return project.answers.filter(pk__gt=answer_id).exclude(kind__in=[Answer.Kind.PRACTICE, Answer.Kind.CHECK])


def counted_up_to(project: Project) -> int:
    return Retraining.objects.filter(project=project).values_list("last_answer_id", flat=True).first() or 0


def restart_count(project: Project) -> None:
    Retraining.objects.update_or_create({"last_answer_id": _newest_answer(project)}, project=project)


def retrain_when_due() -> None:
    """A chore. A training that fails or is cancelled is not tried again until as many more answers have come."""
    for project in Project.objects.filter(retrain_every__gt=0):
        counted = counted_up_to(project)
        is_due = answers_after(project, counted)[project.retrain_every - 1 :].exists()
        if not is_due or trainings(project, "linker").filter(state__in=Job.ACTIVE).exists():
            continue
        with transaction.atomic():
            Retraining.objects.get_or_create(project=project)
            unclaimed = Retraining.objects.filter(project=project, last_answer_id=counted)
            if unclaimed.update(last_answer_id=_newest_answer(project)):  # every worker runs this chore
                with suppress(SituateError):  # too few labels as yet, which the Models page explains
                    retrain(project)


def _newest_answer(project: Project) -> int:
    return project.answers.aggregate(newest=Max("pk", default=0))["newest"]
