"""A member at the labelling API, and short ways to fill a queue."""

from uuid import uuid4

from annotation.gold import set_gold
from annotation.models import Preparation
from annotation.queue.settings import change_settings
from tests import making

HIT_HOMS = [{"verb": [1, 2], "verdict": "located", "locations": [[2, 3]]}]
HIT_NOWHERE = [{"verb": [1, 2], "verdict": "no_location", "locations": []}]


def sentences(project, count, stem="day"):
    return [making.sentence(project, f"Jets hit Homs on {stem} {number}") for number in range(count)]


def gold(project, count, use):
    made = sentences(project, count, use)
    set_gold(project, {sentence.pk: [making.label(sentence, "hit", "Homs")] for sentence in made}, use)
    return made


def prepare(*made, suggestion=HIT_HOMS):
    for sentence in made:
        fields = {"triggers": [[1, 2]], "places": [[2, 3]], "suggestion": suggestion}
        Preparation.objects.update_or_create(fields, task_id=sentence.pk, project=sentence.project)


def configure(project, **values):
    change_settings(project, values)


def text_of(task):
    return " ".join(task["tokens"])


class Labeller:
    def __init__(self, member, client):
        self.member, self.client = member, client
        self.url = f"/api/projects/{member.project.slug}/queue/"

    def post(self, status=200, **body):
        response = self.client.post(self.url, body, content_type="application/json")
        assert response.status_code == status, response.content
        return response.json()

    def next(self):
        return next(iter(self.post()["tasks"]), None)

    def answer(self, task, events=HIT_HOMS, **body):
        return self.post(**{"assignment": task["id"], "events": events, "key": str(uuid4())} | body)

    def work(self, events=HIT_HOMS, most=100):
        """Label until the queue is empty, and give the tasks."""
        done, tasks = [], self.post()["tasks"]
        while tasks and len(done) < most:
            done.append(tasks[0])
            tasks = self.answer(tasks[0], events, hold=int(len(done) < most))["tasks"]
        return done

    def history(self, **query):
        return self.client.get(self.url + "history/", query).json()
