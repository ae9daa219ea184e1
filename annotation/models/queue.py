from django.db import models

from annotation.models.projects import Member, Project
from annotation.models.texts import Sentence


class Task(models.Model):
    """A sentence's place in the labelling queue."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    priority = models.FloatField(help_text="The lowest is handed out first.")
    slots = models.PositiveSmallIntegerField(help_text="How many answers it needs.")
    free_slots = models.PositiveSmallIntegerField(help_text="How many of those are neither given nor leased.")

    class Meta:
        indexes = [
            models.Index(fields=["project", "priority"], condition=models.Q(free_slots__gt=0), name="open_tasks")
        ]

    def __str__(self) -> str:
        return f"Task {self.pk}"


class Assignment(models.Model):
    """A lease on a numbered slot of a task. Practice and hidden checks take no slot."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="assignments", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    slot = models.PositiveSmallIntegerField(null=True, blank=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "slot"], name="one_assignment_per_slot")]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"
