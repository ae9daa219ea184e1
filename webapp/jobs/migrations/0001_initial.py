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
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('handler', models.CharField(help_text='The dotted path of the function that does the work.', max_length=200)),
                ('arguments', models.JSONField(default=dict)),
                ('queue', models.CharField(choices=[('long', 'Long'), ('quick', 'Quick')], default='long', max_length=10)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('shared', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('attempt', models.PositiveSmallIntegerField(default=0)),
                ('crashes', models.PositiveSmallIntegerField(default=0)),
                ('message', models.TextField(blank=True, help_text='The current step, or why it failed.')),
                ('fraction', models.FloatField(blank=True, null=True)),
                ('points', models.JSONField(default=list, help_text="Points on its curves, such as each epoch's loss.")),
                ('result', models.JSONField(default=dict)),
                ('log', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('heartbeat', models.DateTimeField(default=django.utils.timezone.now, help_text='When it was last sent or last heard from.')),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('parent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='annotation.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('queue', models.CharField(choices=[('long', 'Long'), ('quick', 'Quick')], max_length=10)),
                ('capacity', models.PositiveSmallIntegerField(help_text='How many jobs it runs at once.')),
                ('heartbeat', models.DateTimeField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('name', 'queue'), name='one_row_per_worker_and_queue')],
            },
        ),
    ]
