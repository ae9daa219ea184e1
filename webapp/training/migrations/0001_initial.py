import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Retraining',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotation.project')),
                ('last_answer_id', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(max_length=10)),
                ('key', models.CharField(help_text='The name of its folder.', max_length=50, unique=True)),
                ('size', models.BigIntegerField(help_text='Of its files, in bytes.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('digest', models.CharField(max_length=64)),
                ('counts', models.JSONField(default=list, help_text='Pairs of a title and a number.')),
                ('erased_rows', models.PositiveIntegerField(default=0)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
            ],
            options={
                'default_related_name': 'snapshots',
            },
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(max_length=10)),
                ('key', models.CharField(help_text='The name of its folder.', max_length=50, unique=True)),
                ('size', models.BigIntegerField(help_text='Of its files, in bytes.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(max_length=20)),
                ('number', models.PositiveIntegerField()),
                ('card', models.JSONField(default=dict)),
                ('scores', models.JSONField(default=dict, help_text='On its test items. Empty if there were none.')),
                ('checksums', models.JSONField(default=dict, help_text="The SHA-256 of each of the model's files.")),
                ('seconds', models.FloatField(default=0, help_text='How long it took to train.')),
                ('verdict', models.TextField(help_text='Why it went live by itself, or did not.')),
                ('is_live', models.BooleanField(default=False)),
                ('live_since', models.DateTimeField(blank=True, help_text='Kept when it is replaced, for rolling back.', null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
                ('snapshot', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='versions', to='training.snapshot')),
            ],
            options={
                'ordering': ['-number'],
                'default_related_name': 'versions',
                'constraints': [models.UniqueConstraint(fields=('project', 'purpose', 'number'), name='one_version_per_number'), models.UniqueConstraint(condition=models.Q(('is_live', True)), fields=('project', 'purpose'), name='one_live_version_per_purpose')],
            },
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=20)),
                ('result', models.JSONField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='annotation.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'name'), name='one_study_per_name')],
            },
        ),
    ]
