"""An event was a row for each of its places. Here its places get a table, and the event its other fields."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("events", "0001_initial")]

    operations = [
        migrations.RenameField("passage", "story", "document_key"),
        migrations.RenameField("event", "verb_start", "trigger_start"),
        migrations.RenameField("event", "verb_end", "trigger_end"),
        migrations.RemoveIndex("event", "events_by_name"),
        migrations.RemoveIndex("event", "events_by_place"),
        migrations.AddField("event", "date_end", models.DateField(blank=True, null=True)),
        migrations.AddField("event", "actors", models.JSONField(blank=True, default=list)),
        migrations.AddField("event", "targets", models.JSONField(blank=True, default=list)),
        migrations.AddField("event", "killed", models.PositiveIntegerField(blank=True, null=True)),
        migrations.AddField("event", "injured", models.PositiveIntegerField(blank=True, null=True)),
        migrations.CreateModel(
            "Mention",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(blank=True, help_text="The place's name as written.")),
                ("key", models.TextField(blank=True, help_text="That name without case, accents and punctuation.")),
                ("name_start", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("name_end", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("link_confidence", models.FloatField(blank=True, null=True)),
                ("guess", models.BigIntegerField(blank=True, help_text="The number of the resolver's place.", null=True)),
                ("guess_confidence", models.FloatField(blank=True, null=True)),
                ("place", models.BigIntegerField(blank=True, help_text="The number of its location.", null=True)),
                ("confidence", models.FloatField(blank=True, null=True)),
                ("is_corrected", models.BooleanField(default=False)),
                ("is_kept", models.BooleanField(default=True)),
                ("event", models.ForeignKey("events.event", models.CASCADE, related_name="places")),
                ("run", models.ForeignKey("events.run", models.CASCADE, related_name="mentions")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["key", "run"], name="mentions_by_name"),
                    models.Index(fields=["run", "place"], name="mentions_by_place"),
                ],
            },
        ),
    ]
