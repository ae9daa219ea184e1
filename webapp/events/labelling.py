"""From an extracted event to the front of the labelling queue."""

from django.db import transaction
from django.http import Http404

from annotation.importing.texts import NewSentence, add_sentences, tokenised
from annotation.models import Project, Sentence
from annotation.models.texts import digest, pack_offsets
from annotation.queue.tasks import lock_project, put_first
from modeling.errors import SituateError
from modeling.progress import Progress
from webapp.events.models import Event, Passage
from webapp.jobs import control
from webapp.jobs.models import Job


def send_to_labelling(project: Project, mention_id: int) -> Sentence:
    event = Event.objects.filter(run__project=project, places=mention_id).select_related("passage").first()
    if not event:
        raise Http404("That event is no longer on the map.")
    stored = project.sentences.filter(digest=digest(event.passage.text))
    if not stored.exists():  # a file of labels may bring a whole document, and only some of its sentences
        control.ask(project, "store_sentence", passage_id=event.passage_id)
    sentence = stored.get()
    put_first(sentence, sentence.tokenised.tokens_at((event.trigger_start, event.trigger_end)))
    return sentence


def store_sentence(job: Job, progress: Progress, passage_id: int) -> control.Result:
    passage = Passage.objects.get(pk=passage_id)
    if not (document := passage.document):
        raise SituateError("That sentence has been erased.")
    offsets, key = pack_offsets(tokenised(passage.text).offsets), bytes(document.digest)
    new = NewSentence(passage.text, offsets, document.source, document.key, key, passage.start)
    with transaction.atomic():
        lock_project(job.project_id)
        add_sentences(job.project, {digest(passage.text): new}, {key: document.pk})
    return {}
