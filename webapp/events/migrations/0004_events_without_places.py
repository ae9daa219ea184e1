from django.db import migrations

MOVED = "name key name_start name_end link_confidence guess guess_confidence place confidence is_corrected is_kept"


class Migration(migrations.Migration):
    dependencies = [("events", "0003_move_places")]

    operations = [migrations.RemoveField("event", name) for name in MOVED.split()]
