import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=160)),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Annotator'), (2, 'Reviewer'), (3, 'Lead')], default=1)),
                ('is_model', models.BooleanField(default=False, help_text='The labels come from a model, and are shown as such.')),
                ('is_removed', models.BooleanField(default=False)),
                ('is_paused', models.BooleanField(default=False)),
                ('resumed_at', models.DateTimeField(blank=True, help_text='Earlier hidden checks cause no warning.', null=True)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('slug', models.SlugField(max_length=100, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('is_sample', models.BooleanField(default=False, editable=False)),
                ('guidelines', models.TextField(blank=True, help_text='Annotators can open these while they label.')),
                ('verb_source', models.CharField(choices=[('spacy', 'Every verb but “to be” and auxiliaries'), ('dictionary', 'The verbs of the dictionary below'), ('annotator', 'The annotator picks them')], default='spacy', max_length=12, verbose_name='verbs to label')),
                ('verb_dictionary', models.TextField(blank=True, help_text='Verbs in any form, separated by commas or lines.')),
                ('order', models.CharField(choices=[('imported', 'As imported'), ('random', 'Random'), ('uncertain', 'The model’s least certain first')], default='uncertain', max_length=12, verbose_name='order of the queue')),
                ('answers_per_sentence', models.PositiveSmallIntegerField(default=1, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)])),
                ('overlap_percent', models.PositiveSmallIntegerField(default=100, help_text='The others get one answer.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='share of sentences that get that many (%)')),
                ('lease_minutes', models.PositiveSmallIntegerField(default=15, validators=[django.core.validators.MinValueValidator(1)], verbose_name='minutes that a sentence is held for an annotator')),
                ('suggestions', models.BooleanField(default=True, verbose_name='pre-fill the live model’s suggestion')),
                ('withheld_percent', models.PositiveSmallIntegerField(default=15, help_text='Unaided answers show who only presses Enter.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='suggestions withheld (%)')),
                ('check_percent', models.PositiveSmallIntegerField(default=10, help_text='The share of tasks that are secretly gold.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='hidden checks (%)')),
                ('pass_percent', models.PositiveSmallIntegerField(default=70, help_text='The share of practice verbs to get right.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='pass mark of the practice round (%)')),
                ('warning_percent', models.PositiveSmallIntegerField(default=70, help_text='The share of recent hidden checks to get right.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='warn below (%)')),
                ('pause_on_warning', models.BooleanField(default=False, verbose_name='pause an annotator who falls below that')),
                ('focus_countries', models.JSONField(blank=True, default=list)),
                ('retrain_every', models.PositiveIntegerField(default=0, help_text='0 means only when a lead asks.', verbose_name='retrain after this many new answers')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('offsets', models.BinaryField()),
                ('digest', models.BinaryField(max_length=16)),
                ('source', models.TextField(blank=True)),
                ('story', models.TextField(blank=True, help_text='The id of its story, if known. A story stays in one split.')),
                ('start', models.PositiveIntegerField(default=0, help_text='Where it first occurs in its document, in code points.')),
            ],
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotation.member')),
                ('cursor', models.FloatField(default=0, help_text='No task of a lower priority is open to this member.')),
                ('practice_round', models.PositiveIntegerField(default=0, help_text='How many rounds they have begun.')),
                ('has_passed', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('task', 'Task'), ('check', 'Hidden check'), ('practice', 'Practice'), ('relabel', 'Blind relabelling'), ('import', 'Imported')], default='task', max_length=10)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('held', 'Held'), ('ended', 'Ended'), ('answered', 'Answered'), ('skipped', 'Skipped')], default='held', max_length=10)),
                ('slot', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('expires_at', models.DateTimeField(blank=True, help_text='Practice and relabelling never expire.', null=True)),
                ('practice_round', models.PositiveIntegerField(default=0)),
                ('verbs', models.JSONField(blank=True, default=list)),
                ('places', models.JSONField(blank=True, help_text='Null if no worker had prepared the sentence.', null=True)),
                ('suggestion', models.JSONField(blank=True, null=True)),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.member')),
            ],
        ),
        migrations.AddField(
            model_name='member',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='annotation.project'),
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField(help_text='The id that the file gave it.')),
                ('text', models.TextField()),
                ('date', models.DateField(blank=True, null=True)),
                ('source', models.TextField(blank=True)),
                ('columns', models.JSONField(default=dict, help_text="The file's other columns.")),
                ('digest', models.BinaryField(max_length=16)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('sentence', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotation.sentence')),
                ('priority', models.FloatField(help_text='The lowest is handed out first. Never negative.')),
                ('slots', models.PositiveSmallIntegerField(help_text='How many answers it needs.')),
                ('free_slots', models.PositiveSmallIntegerField(help_text='How many of those are neither given nor leased.')),
                ('asked_verbs', models.JSONField(blank=True, help_text='Verbs that someone sent to the front.', null=True)),
            ],
        ),
        migrations.AddField(
            model_name='sentence',
            name='document',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='annotation.document'),
        ),
        migrations.AddField(
            model_name='sentence',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='annotation.project'),
        ),
        migrations.CreateModel(
            name='Resolution',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('verb_start', models.PositiveSmallIntegerField()),
                ('verb_end', models.PositiveSmallIntegerField()),
                ('verdict', models.CharField(choices=[('located', 'located'), ('no_location', 'no location'), ('not_event', 'not an event'), ('unsure', 'unsure')], max_length=12)),
                ('locations', models.JSONField(blank=True, default=list)),
                ('state', models.CharField(choices=[('single', 'One answer'), ('unanimous', 'Unanimous'), ('decided', 'Decided by a reviewer'), ('late', 'Answered again after the decision'), ('disputed', 'Disputed'), ('unsure', 'Unsure')], max_length=10)),
                ('member', models.ForeignKey(db_index=False, help_text='Who first gave this label.', on_delete=django.db.models.deletion.RESTRICT, to='annotation.member')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotation.sentence')),
            ],
            options={
                'abstract': False,
                'default_related_name': 'resolutions',
            },
        ),
        migrations.CreateModel(
            name='GoldItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('verb_start', models.PositiveSmallIntegerField()),
                ('verb_end', models.PositiveSmallIntegerField()),
                ('verdict', models.CharField(choices=[('located', 'located'), ('no_location', 'no location'), ('not_event', 'not an event'), ('unsure', 'unsure')], max_length=12)),
                ('locations', models.JSONField(blank=True, default=list)),
                ('use', models.CharField(choices=[('practice', 'Practice'), ('check', 'Hidden check'), ('test', 'Model test')], default='test', max_length=10)),
                ('made_from', models.JSONField(blank=True, default=list, help_text='The ids of the members whose answers it rests on. It does not score them.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotation.sentence')),
            ],
            options={
                'abstract': False,
                'default_related_name': 'gold_items',
            },
        ),
        migrations.CreateModel(
            name='Flag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('note', models.TextField(blank=True)),
                ('doubt', models.FloatField(default=0, help_text='How sure the model is that the label is wrong.')),
                ('proposal', models.JSONField(blank=True, default=list, help_text="The model's own event labels.")),
                ('is_open', models.BooleanField(default=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, to='annotation.member')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.sentence')),
            ],
            options={
                'default_related_name': 'flags',
            },
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('events', models.JSONField(help_text='Event labels, in tokens.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_answer_id', models.BigIntegerField(default=0, help_text='The newest answer that the reviewer could see.')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to='annotation.member')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.sentence')),
            ],
            options={
                'default_related_name': 'decisions',
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('events', models.JSONField(help_text='Event labels, in tokens.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(choices=[('task', 'Task'), ('check', 'Hidden check'), ('practice', 'Practice'), ('relabel', 'Blind relabelling'), ('import', 'Imported')], max_length=10)),
                ('is_current', models.BooleanField(default=True)),
                ('client_key', models.UUIDField(blank=True, help_text='Makes a retried request store nothing new.', null=True)),
                ('suggestion', models.JSONField(blank=True, help_text='The event labels that were pre-filled, if any.', null=True)),
                ('seconds', models.FloatField(blank=True, null=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to='annotation.member')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.project')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotation.sentence')),
            ],
            options={
                'default_related_name': 'answers',
            },
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_member_per_name'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_member_per_user'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('project', 'digest'), name='one_document_per_digest'),
        ),
        migrations.CreateModel(
            name='Preparation',
            fields=[
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotation.task')),
                ('recipe', models.CharField(help_text='Changes with the model and settings that it came from.', max_length=60)),
                ('verbs', models.JSONField()),
                ('places', models.JSONField()),
                ('suggestion', models.JSONField(help_text="The live model's event label for each verb.")),
            ],
        ),
        migrations.AddField(
            model_name='task',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='annotation.project'),
        ),
        migrations.AddField(
            model_name='assignment',
            name='task',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.task'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(fields=('project', 'digest'), name='one_sentence_per_text'),
        ),
        migrations.AddIndex(
            model_name='resolution',
            index=models.Index(fields=['project', 'state', 'sentence'], name='resolutions_by_state'),
        ),
        migrations.AddConstraint(
            model_name='resolution',
            constraint=models.UniqueConstraint(fields=('sentence', 'verb_start', 'verb_end'), name='one_resolution'),
        ),
        migrations.AddConstraint(
            model_name='golditem',
            constraint=models.UniqueConstraint(fields=('sentence', 'verb_start', 'verb_end'), name='one_golditem'),
        ),
        migrations.AddIndex(
            model_name='flag',
            index=models.Index(condition=models.Q(('is_open', True)), fields=['project', 'member'], name='open_flags'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(condition=models.Q(('is_current', True)), fields=['member', 'kind', 'created_at'], name='work'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(condition=models.Q(('is_current', True), ('suggestion__isnull', True)), fields=['project', 'sentence'], name='unaided_answers'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('sentence', 'member'), name='one_current_answer'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(condition=models.Q(('client_key__isnull', False)), fields=('client_key',), name='one_answer_per_client_key'),
        ),
        migrations.AddField(
            model_name='preparation',
            name='project',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='preparations', to='annotation.project'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('free_slots__gt', 0)), fields=['project', 'priority'], name='open_tasks'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['task', 'member'], name='assignments_by_task'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['member', 'state', 'id'], name='assignments_by_member'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('task', 'slot'), name='one_assignment_per_slot'),
        ),
        migrations.AddIndex(
            model_name='preparation',
            index=models.Index(fields=['project', 'recipe'], name='preparations_by_recipe'),
        ),
    ]
