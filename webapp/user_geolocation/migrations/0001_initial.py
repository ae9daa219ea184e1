import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='StudiedEntity',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('type', models.CharField(max_length=12)),
                ('name', models.TextField()),
                ('users', models.PositiveIntegerField()),
                ('city_entropy', models.FloatField(null=True)),
                ('country_entropy', models.FloatField(null=True)),
                ('pairwise_km', models.FloatField(null=True)),
                ('stability', models.FloatField()),
                ('places', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studied_entities', to='annotation.project')),
            ],
            options={
                'ordering': ['-users', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='EntityPost',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('split', models.CharField(max_length=10)),
                ('digest', models.BinaryField(max_length=16)),
                ('words', models.JSONField()),
                ('labels', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entity_posts', to='annotation.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'split', 'digest'), name='one_entity_post')],
            },
        ),
        migrations.CreateModel(
            name='Poster',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='The id that the file gave.', max_length=200)),
                ('handle', models.CharField(blank=True, max_length=200)),
                ('split', models.CharField(blank=True, help_text='Empty if nobody gave one.', max_length=10)),
                ('is_synthetic', models.BooleanField(default=False)),
                ('lat', models.FloatField(null=True)),
                ('lon', models.FloatField(null=True)),
                ('post_count', models.PositiveIntegerField()),
                ('tagged_count', models.PositiveIntegerField(default=0)),
                ('tagger', models.CharField(blank=True, help_text='Which tagger found the entities.', max_length=60)),
                ('posts', models.JSONField()),
                ('geotags', models.JSONField(default=list)),
                ('entities', models.JSONField(default=list, help_text='A list for each of the first `tagged_count` posts.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='posters', to='annotation.project')),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'split', 'is_synthetic', 'post_count'], name='posters_by_split')],
                'constraints': [models.UniqueConstraint(fields=('project', 'key'), name='one_poster_per_key')],
            },
        ),
    ]
