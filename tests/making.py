"""Short ways to put sentences, people and answers in the database."""

from django.contrib.auth.models import User

from annotation.events import EventLabel
from annotation.labels import store_answers
from annotation.models import Answer, Role, Sentence
from annotation.models.texts import digest, pack_offsets
from annotation.projects import join
from annotation.queue.tasks import add_tasks, recount
from modeling.text import tokenise


def member(project, name, role=Role.ANNOTATOR):
    return join(project, User.objects.get_or_create(username=name)[0], role)


def sentence(project, text, **fields):
    offsets = pack_offsets(tokenise(text).offsets)
    made = Sentence.objects.create(project=project, text=text, offsets=offsets, digest=digest(text), **fields)
    add_tasks(project, [made.pk])
    return made


def label(sentence, verb, *places):
    """An event label, by the words of its verb and places."""

    def span(words):
        start = sentence.text.index(words)
        return sentence.tokenised.tokens_at((start, start + len(words)))

    return EventLabel.at(span(verb), map(span, places))


def answer(member, sentence, *labels, kind=Answer.Kind.TASK, **fields):
    events = [label.to_json() for label in labels]
    made = Answer(project=member.project, sentence=sentence, member=member, events=events, kind=kind, **fields)
    store_answers([made])
    recount([sentence.pk])
    return made
