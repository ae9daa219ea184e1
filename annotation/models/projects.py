from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse


def _percent(label: str, default: int, help_text: str) -> models.PositiveSmallIntegerField[int, int]:
    return models.PositiveSmallIntegerField(
        label, default=default, help_text=help_text, validators=[MaxValueValidator(100)]
    )


class Project(models.Model):
    class VerbSource(models.TextChoices):
        SPACY = "spacy", "Every verb but “to be” and auxiliaries"
        DICTIONARY = "dictionary", "The verbs of the dictionary below"
        ANNOTATOR = "annotator", "The annotator picks them"

    class Order(models.TextChoices):
        IMPORTED = "imported", "As imported"
        RANDOM = "random", "Random"
        UNCERTAIN = "uncertain", "The model’s least certain first"

    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=100, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    is_sample = models.BooleanField(default=False, editable=False)
    guidelines = models.TextField(blank=True, help_text="Annotators can open these while they label.")

    verb_source = models.CharField("verbs to label", max_length=12, choices=VerbSource, default=VerbSource.SPACY)
    verb_dictionary = models.TextField(blank=True, help_text="Verbs in any form, separated by commas or lines.")
    order = models.CharField("order of the queue", max_length=12, choices=Order, default=Order.UNCERTAIN)
    answers_per_sentence = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(20)]
    )
    overlap_percent = _percent("share of sentences that get that many (%)", 100, "The others get one answer.")
    lease_minutes = models.PositiveSmallIntegerField(
        "minutes that a sentence is held for an annotator", default=15, validators=[MinValueValidator(1)]
    )
    suggestions = models.BooleanField("pre-fill the live model’s suggestion", default=True)
    withheld_percent = _percent("suggestions withheld (%)", 15, "Unaided answers show who only presses Enter.")
    check_percent = _percent("hidden checks (%)", 10, "The share of tasks that are secretly gold.")
    pass_percent = _percent("pass mark of the practice round (%)", 70, "The share of practice verbs to get right.")
    warning_percent = _percent("warn below (%)", 70, "The share of recent hidden checks to get right.")
    pause_on_warning = models.BooleanField("pause an annotator who falls below that", default=False)

    focus_countries = models.JSONField(default=list, blank=True)
    retrain_every = models.PositiveIntegerField(
        "retrain after this many new answers", default=0, help_text="0 means only when a lead asks."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    ANNOTATOR = 1
    REVIEWER = 2
    LEAD = 3


class Member(models.Model):
    """Someone who labels in a project. Annotators known only from an imported file have no user."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=160)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.ANNOTATOR)
    is_model = models.BooleanField(default=False, help_text="The labels come from a model, and are shown as such.")
    is_removed = models.BooleanField(default=False)
    is_paused = models.BooleanField(default=False)
    resumed_at = models.DateTimeField(null=True, blank=True, help_text="Earlier hidden checks cause no warning.")

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_member_per_name"),
            models.UniqueConstraint(fields=["project", "user"], name="one_member_per_user"),
        ]

    def __str__(self) -> str:
        return f"{self.name} (model-labelled)" if self.is_model else self.name

    @property
    def reviews(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def leads(self) -> bool:
        return self.role >= Role.LEAD
