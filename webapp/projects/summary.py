"""Where a project stands, and what to do next."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from annotation.importing.outcome import counted
from annotation.models import Member, Role
from annotation.review.queue import open_count
from webapp.training.live import live_version


class Step(NamedTuple):
    title: str
    state: str
    action: str
    url: str


def may_create_projects(user: User) -> bool:
    return user.is_superuser or Member.objects.filter(user=user, role=Role.LEAD, is_removed=False).exists()


def check_may_create_projects(user: User) -> None:
    if not may_create_projects(user):
        raise PermissionDenied("Only administrators and leads start projects.")


def steps(member: Member) -> list[Step]:
    """The loop, as far as this member's role takes part in it."""
    project = member.project

    def step(title: str, state: str, action: str, route: str) -> Step:
        return Step(title, state, action, reverse(route, args=[project.slug]))

    mine = counted(member.answers.filter(is_current=True).count(), "answer")
    if not member.reviews:
        return [step("Label", f"You have given {mine}.", "Label", "label")]
    waiting = counted(project.tasks.filter(free_slots__gt=0).count(), "sentence")
    gold = counted(project.gold_items.count(), "gold label")
    review = open_count(project)
    shared = [
        step("Label", f"{waiting} in the queue. You have given {mine}.", "Label", "label"),
        step("Check", f"Each annotator’s score against {gold}.", "Agreement", "agreement"),
        step("Review", f"{review or 'None'} disputed, unsure or flagged.", "Review", "review"),
    ]
    to_map = step("Map", "Find events and their places in the project’s text.", "Event map", "events")
    if not member.leads:
        return [*shared, to_map]
    sentences = counted(project.sentences.count(), "sentence")
    live = live_version(project)
    model = f"Version {live.number} is live." if live else "The starter model is live. Retrain it on your labels."
    return [
        step("Import", f"{sentences} so far.", "Data", "data"),
        *shared,
        step("Retrain", model, "Models", "models"),
        to_map,
    ]
