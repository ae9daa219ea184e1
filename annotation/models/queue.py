from django.db import models

from annotation.models.labels import Answer
from annotation.models.projects import Member, Project
from annotation.models.texts import Sentence


class Task(models.Model):
    """A sentence's place in the labelling queue."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    priority = models.FloatField(help_text="The lowest is handed out first. Never negative.")
    slots = models.PositiveSmallIntegerField(help_text="How many answers it needs.")
    free_slots = models.PositiveSmallIntegerField(help_text="How many of those are neither given nor leased.")
    asked_triggers = models.JSONField(null=True, blank=True, help_text="Verbs that someone sent to the front.")

    class Meta:
        indexes = [
            models.Index(fields=["project", "priority"], condition=models.Q(free_slots__gt=0), name="open_tasks")
        ]


class Preparation(models.Model):
    """What a worker found in a sentence that will soon be handed out. Labelling works without it."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="preparations", db_index=False)
    recipe = models.CharField(max_length=60, help_text="Changes with the model and settings that it came from.")
    triggers = models.JSONField()
    places = models.JSONField()
    suggestion = models.JSONField(help_text="The live model's event label for each verb.")

    class Meta:
        indexes = [models.Index(fields=["project", "recipe"], name="preparations_by_recipe")]


class Assignment(models.Model):
    """One showing of a sentence to a member, and the record of what was on screen.

    An ordinary task leases a numbered slot; practice, hidden checks and relabelling take none. The row outlives its
    lease, so that a late answer can still be stored.
    """

    class State(models.TextChoices):
        WAITING = "waiting"
        HELD = "held"
        ENDED = "ended"
        ANSWERED = "answered"
        SKIPPED = "skipped"

    OPEN = (State.WAITING, State.HELD)
    ENDED = {"state": State.ENDED, "slot": None, "expires_at": None}

    task = models.ForeignKey(Task, models.CASCADE, related_name="assignments", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments", db_index=False)
    kind = models.CharField(max_length=10, choices=Answer.Kind, default=Answer.Kind.TASK)
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    slot = models.PositiveSmallIntegerField(null=True, blank=True)
    expires_at = models.DateTimeField(null=True, blank=True, help_text="Practice and relabelling never expire.")
    practice_round = models.PositiveIntegerField(default=0)
    triggers = models.JSONField(default=list, blank=True)
    places = models.JSONField(null=True, blank=True, help_text="Null if no worker had prepared the sentence.")
    suggestion = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "slot"], name="one_assignment_per_slot")]
        indexes = [
            models.Index(fields=["task", "member"], name="assignments_by_task"),
            models.Index(fields=["member", "state", "id"], name="assignments_by_member"),
        ]


class Seat(models.Model):
    """How far a member has come."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    cursor = models.FloatField(default=0, help_text="No task of a lower priority is open to this member.")
    practice_round = models.PositiveIntegerField(default=0, help_text="How many rounds they have begun.")
    has_passed = models.BooleanField(default=False)
