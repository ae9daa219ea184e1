from functools import cached_property

from django.db import models
from django.utils import timezone

from annotation.events import EventLabel, Verdict
from annotation.models.projects import Member, Project
from annotation.models.texts import Sentence
from modeling.spans import Span


class SentenceLabels(models.Model):
    """What one person said about one sentence, at one time."""

    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    member = models.ForeignKey(Member, models.RESTRICT)
    events = models.JSONField(help_text="Event labels, in tokens.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @cached_property
    def labels(self) -> tuple[EventLabel, ...]:
        return tuple(map(EventLabel.from_json, self.events))


class Answer(SentenceLabels):
    """Append-only: an edit is a new row, and only takes `is_current` from the old one."""

    class Kind(models.TextChoices):
        TASK = "task"
        CHECK = "check", "Hidden check"
        PRACTICE = "practice"
        RELABEL = "relabel", "Blind relabelling"
        IMPORT = "import", "Imported"

    kind = models.CharField(max_length=10, choices=Kind)
    is_current = models.BooleanField(default=True)
    client_key = models.UUIDField(null=True, blank=True, help_text="Makes a retried request store nothing new.")
    suggestion = models.JSONField(null=True, blank=True, help_text="The event labels that were pre-filled, if any.")
    seconds = models.FloatField(null=True, blank=True)

    class Meta:
        default_related_name = "answers"
        constraints = [
            models.UniqueConstraint(
                fields=["sentence", "member"], condition=models.Q(is_current=True), name="one_current_answer"
            ),
            models.UniqueConstraint(
                fields=["client_key"], condition=models.Q(client_key__isnull=False), name="one_answer_per_client_key"
            ),
        ]
        indexes = [
            models.Index(fields=["member", "kind", "created_at"], condition=models.Q(is_current=True), name="work"),
            models.Index(
                fields=["project", "sentence"],
                condition=models.Q(is_current=True, suggestion__isnull=True),
                name="unaided_answers",
            ),
        ]


class Decision(SentenceLabels):
    """A reviewer's word on some of a sentence's verbs. Append-only: the latest on a verb counts."""

    last_answer_id = models.BigIntegerField(default=0, help_text="The newest answer that the reviewer could see.")

    class Meta:
        default_related_name = "decisions"


class TriggerLabel(models.Model):
    """One label for one (sentence, verb)."""

    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False)
    trigger_start = models.PositiveSmallIntegerField()
    trigger_end = models.PositiveSmallIntegerField()
    verdict = models.CharField(max_length=12, choices=[(verdict.value, verdict.label) for verdict in Verdict])
    locations = models.JSONField(default=list, blank=True)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["sentence", "trigger_start", "trigger_end"], name="one_%(class)s")
        ]

    @property
    def label(self) -> EventLabel:
        trigger, locations = Span(self.trigger_start, self.trigger_end), (Span(*span) for span in self.locations)
        return EventLabel.at(trigger, locations, Verdict(self.verdict))

    @staticmethod
    def fields_of(label: EventLabel) -> dict[str, object]:
        start, end = label.trigger
        return {
            "trigger_start": start,
            "trigger_end": end,
            "verdict": label.verdict.value,
            "locations": label.locations,
        }


class GoldItem(TriggerLabel):
    """All the gold items of a sentence have the same use."""

    class Use(models.TextChoices):
        PRACTICE = "practice"
        CHECK = "check", "Hidden check"
        TEST = "test", "Model test"

    use = models.CharField(max_length=10, choices=Use, default=Use.TEST)
    made_from = models.JSONField(
        default=list, blank=True, help_text="The ids of the members whose answers it rests on. It does not score them."
    )

    class Meta(TriggerLabel.Meta):
        default_related_name = "gold_items"


class Resolution(TriggerLabel):
    """The label that counts. Derived from answers and decisions by `annotation.labels`, and by nothing else."""

    class State(models.TextChoices):
        SINGLE = "single", "One answer"
        UNANIMOUS = "unanimous"
        DECIDED = "decided", "Decided by a reviewer"
        LATE = "late", "Answered again after the decision"
        DISPUTED = "disputed"
        UNSURE = "unsure"

    SETTLED = (State.SINGLE, State.UNANIMOUS, State.DECIDED, State.LATE)

    state = models.CharField(max_length=10, choices=State)
    member = models.ForeignKey(Member, models.RESTRICT, db_index=False, help_text="Who first gave this label.")

    class Meta(TriggerLabel.Meta):
        default_related_name = "resolutions"
        indexes = [models.Index(fields=["project", "state", "sentence"], name="resolutions_by_state")]


class Flag(models.Model):
    """A request for a reviewer's eye: from a person, or, with no member, from a model that doubts the label."""

    project = models.ForeignKey(Project, models.CASCADE)
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    member = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True)
    note = models.TextField(blank=True)
    doubt = models.FloatField(default=0, help_text="How sure the model is that the label is wrong.")
    proposal = models.JSONField(default=list, blank=True, help_text="The model's own event labels.")
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_related_name = "flags"
        indexes = [models.Index(fields=["project", "member"], condition=models.Q(is_open=True), name="open_flags")]

    def __str__(self) -> str:
        return self.note
