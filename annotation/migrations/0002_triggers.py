"""What reports an event is its trigger, which need not be a verb."""

from django.db import migrations, models
from django.db.migrations.operations.base import Operation


def renaming(model: str) -> list[Operation]:
    unique = models.UniqueConstraint(fields=("sentence", "trigger_start", "trigger_end"), name=f"one_{model}")
    return [
        migrations.RemoveConstraint(model, f"one_{model}"),
        migrations.RenameField(model, "verb_start", "trigger_start"),
        migrations.RenameField(model, "verb_end", "trigger_end"),
        migrations.AddConstraint(model, unique),
    ]


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]

    operations = [
        *renaming("golditem"),
        *renaming("resolution"),
        migrations.RenameField("assignment", "verbs", "triggers"),
        migrations.RenameField("preparation", "verbs", "triggers"),
        migrations.RenameField("task", "asked_verbs", "asked_triggers"),
    ]
