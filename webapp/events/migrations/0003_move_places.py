"""Each row becomes a mention with the same id, which exports show, and an event's first row becomes the event.

It stands alone because PostgreSQL cannot change a table's rows and its columns in one transaction.
"""

from typing import Any

from django.db import migrations

COLUMNS = """run_id, name, key, name_start, name_end, link_confidence, guess, guess_confidence, place, confidence,
    is_corrected, is_kept"""


def count_on_from_the_last_id(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":  # SQLite does so by itself
        schema_editor.execute("SELECT setval(pg_get_serial_sequence('events_mention', 'id'), MAX(id)) FROM events_mention")


def refuse_to_lose_places(apps: Any, schema_editor: Any) -> None:
    """`restore` goes backwards, but only through empty tables."""
    if apps.get_model("events", "Mention").objects.exists():
        raise RuntimeError("Going back would lose the events' places. Restore a backup.")


class Migration(migrations.Migration):
    dependencies = [("events", "0002_mentions")]

    operations = [
        migrations.RunSQL(
            [
                f"""INSERT INTO events_mention (id, event_id, {COLUMNS})
                    SELECT id, MIN(id) OVER (PARTITION BY passage_id, trigger_start, type), {COLUMNS} FROM events_event""",
                "DELETE FROM events_event WHERE NOT EXISTS (SELECT 1 FROM events_mention WHERE event_id = events_event.id)",
                "UPDATE events_event SET date_end = date",
            ],
            migrations.RunSQL.noop,
        ),
        migrations.RunPython(count_on_from_the_last_id, refuse_to_lose_places),
    ]
