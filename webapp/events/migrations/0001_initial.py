import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('jobs', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Codebook',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='PointTable',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('key', models.CharField(help_text='The name of its file.', max_length=32)),
                ('rows', models.PositiveIntegerField()),
                ('skipped', models.PositiveIntegerField(help_text='Rows without a date or coordinates.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='point_tables', to='annotation.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('types', models.JSONField(default=list, help_text='The definitions that it used. None means every verb.')),
                ('countries', models.JSONField(default=list)),
                ('model', models.CharField(help_text="The linker's version.", max_length=100)),
                ('gazetteer', models.CharField(blank=True, max_length=20)),
                ('summary', models.JSONField(default=dict, help_text='Counts, and the commonest types and sources.')),
                ('is_current', models.BooleanField(default=False)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('replaced_at', models.DateTimeField(blank=True, null=True)),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='extractions', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('story', models.TextField(help_text='The id that the user knows its document by.')),
                ('start', models.PositiveIntegerField(help_text='In code points of the document.')),
                ('text', models.TextField()),
                ('document', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
                ('sentence', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.sentence')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='events.run')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Location',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.BigIntegerField()),
                ('label', models.TextField()),
                ('lat', models.FloatField()),
                ('lon', models.FloatField()),
                ('precision', models.CharField(max_length=15)),
                ('radius_km', models.FloatField()),
                ('entry', models.JSONField(help_text='The whole of its entry in the gazetteer.')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='locations', to='events.run')),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('verb_start', models.PositiveSmallIntegerField()),
                ('verb_end', models.PositiveSmallIntegerField()),
                ('type', models.TextField()),
                ('status', models.CharField(choices=[('happened', 'happened'), ('negated', 'negated'), ('planned', 'planned')], max_length=10)),
                ('date', models.DateField(blank=True, null=True)),
                ('date_words', models.TextField(blank=True)),
                ('source', models.TextField(blank=True)),
                ('repeat_key', models.BigIntegerField(help_text='Equal, at one place, for reports of the same event.')),
                ('name', models.TextField(blank=True, help_text="The place's name as written.")),
                ('key', models.TextField(blank=True, help_text='That name without case, accents and punctuation.')),
                ('name_start', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('name_end', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('link_confidence', models.FloatField(blank=True, null=True)),
                ('guess', models.BigIntegerField(blank=True, help_text="The number of the resolver's place.", null=True)),
                ('guess_confidence', models.FloatField(blank=True, null=True)),
                ('place', models.BigIntegerField(blank=True, help_text='The number of its location.', null=True)),
                ('confidence', models.FloatField(blank=True, null=True)),
                ('is_corrected', models.BooleanField(default=False)),
                ('is_kept', models.BooleanField(default=True)),
                ('passage', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='events.passage')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='events.run')),
            ],
        ),
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('description', models.TextField(help_text='What it was drawn from.')),
                ('population', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='event_samples', to='annotation.project')),
                ('run', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='events.run')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='SampleItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shown', models.JSONField(help_text='The event as it is exported.')),
                ('verdict', models.CharField(blank=True, choices=[('right', 'All right'), ('event', 'No such event'), ('link', 'It happened elsewhere'), ('place', 'Wrong spot for that name')], max_length=5)),
                ('document', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.member')),
                ('sample', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='events.sample')),
                ('sentence', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.sentence')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('key', models.TextField()),
                ('guess', models.BigIntegerField(help_text='It holds only where the resolver chose this place; 0 is everywhere.')),
                ('guess_label', models.TextField(blank=True)),
                ('entry', models.JSONField(blank=True, help_text='The right place. None if the name is not a place.', null=True)),
                ('label', models.TextField(blank=True)),
                ('changed_at', models.DateTimeField(auto_now=True)),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.member')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='annotation.project')),
            ],
            options={
                'ordering': ['-changed_at'],
                'constraints': [models.UniqueConstraint(fields=('project', 'key', 'guess'), name='one_correction_per_name')],
            },
        ),
        migrations.CreateModel(
            name='EventType',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('rules', models.JSONField()),
                ('codebook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='types', to='events.codebook')),
            ],
            options={
                'ordering': ['pk'],
                'constraints': [models.UniqueConstraint(fields=('codebook', 'name'), name='one_event_type_per_name')],
            },
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('project',), name='one_current_run'),
        ),
        migrations.AddConstraint(
            model_name='location',
            constraint=models.UniqueConstraint(fields=('run', 'number'), name='one_location_per_number'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['key', 'run'], name='events_by_name'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['run', 'place'], name='events_by_place'),
        ),
    ]
