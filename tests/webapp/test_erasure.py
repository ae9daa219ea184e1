import json
from dataclasses import replace

import pytest
from django.db import connection
from django.urls import reverse

from annotation.importing import import_documents
from annotation.models import Answer, Document, Project
from annotation.projects import create_project
from modeling.linking.examples import Example, write_examples
from modeling.progress import silent
from modeling.spans import Span
from modeling.user_geolocation.synthetic import sample_users
from tests import making
from webapp.events.runs import start_extraction
from webapp.jobs.models import Job
from webapp.storage import project_folder
from webapp.training import files
from webapp.training.models import ModelVersion, Snapshot
from webapp.training.runs import train
from webapp.user_geolocation.importing import store_users

API = "/api/projects/test/erasure/"
STORIES = {"gone": "Zebulon was arrested in Gao. He was freed in Mopti.", "kept": "Farmers marched in Delhi."}


def everything_stored(settings):
    """The bytes of the site's files and, on SQLite, of the database too."""
    paths = [*files.files_in(settings.MEDIA_ROOT), *settings.HOME.glob("test.sqlite3*")]
    return b"".join(path.read_bytes() for path in paths if not path.name.endswith("-shm"))


@pytest.fixture
def stories(project, lead, tmp_path):
    path = tmp_path / "stories.jsonl"
    path.write_text("\n".join(json.dumps({"id": key, "text": text}) for key, text in STORIES.items()))
    import_documents(project, path)
    sentence = project.sentences.get(text__startswith="Zebulon")
    making.answer(lead, sentence, making.label(sentence, "arrested", "Gao"))
    snapshot = Snapshot.objects.create(project=project, purpose="linker", key="linker-data", size=0)
    examples = [Example(each.tokenised, Span(1, 2), ()) for each in project.sentences.all()]
    write_examples(project_folder(project.pk, "snapshots", snapshot.key) / "train.jsonl", examples)
    ModelVersion.objects.create(
        project=project, purpose="linker", key="linker-model", size=0, kind="bilstm", number=1, snapshot=snapshot
    )


@pytest.mark.django_db(transaction=True)
def test_a_document_goes_with_its_answers_events_and_snapshot_rows(stories, lead, client_of, run_jobs, settings):
    client = client_of(lead)
    start_extraction(lead.project)
    run_jobs()
    assert "Zebulon" in client.get(reverse("erase", args=["test"]), {"search": "gone"}).text
    page = reverse("confirm_erasure", args=["test", "document", Document.objects.get(key="gone").pk])
    shown = client.get(page)
    assert "BiLSTM, version 1" in shown.text and str(Snapshot.objects.get()) in shown.text
    assert shown.context["target"].counts == {"Sentences": 2, "Answers": 1, "Gold labels": 0, "Extracted events": 2}
    assert b"Zebulon" in everything_stored(settings)

    assert client.post(page, {"confirmation": "yes"}).status_code == 400
    assert not Job.objects.filter(state="queued")
    client.post(page, {"confirmation": "erase"})
    assert run_jobs().state == "done"
    stored = everything_stored(settings)
    assert b"Zebulon" not in stored and b"Farmers marched" in stored
    assert [*lead.project.sentences.values_list("text", flat=True)] == [STORIES["kept"]]
    assert (Answer.objects.count(), ModelVersion.objects.count()) == (0, 1)


def test_a_user_goes_with_the_models_that_learned_from_them(project, lead, client_of, run_jobs, settings):
    users = list(sample_users(60))
    store_users(project, [replace(user, split="train") for user in users])
    train(project, "locator", {}, silent)()
    client, key = client_of(lead), users[7].id
    (found,) = client.get(API, {"search": key}).json()
    plan = client.get(f"{API}user/{found['id']}/").json()
    assert plan["models"] == ["Locator, version 1"] and len(plan["snapshots"]) == 1
    client.post(f"{API}user/{found['id']}/", {"confirmation": plan["confirmation"]}, "application/json")
    assert run_jobs().state == "done"
    assert project.posters.count() == 59 and not project.versions.exists()
    assert not files.files_in(project_folder(project.pk))


def test_a_project_goes_whole_and_leaves_the_others(stories, lead, client_of, run_jobs, settings):
    other = making.sentence(create_project("Other"), "Rain fell in Oslo.")
    client, folder = client_of(lead), project_folder(lead.project_id)
    assert client.get(f"{API}project/{other.project_id}/").status_code == 404
    assert client.get(f"{API}sentence/{other.pk}/").status_code == 404
    start_extraction(lead.project)
    run_jobs()
    client.post(f"{API}project/{lead.project_id}/", {"confirmation": "test"}, "application/json")
    assert run_jobs() is None
    connection.check_constraints()
    assert [*Project.objects.all()] == [other.project] and other.project.sentences.count() == 1
    assert not folder.exists() and client.get("/").status_code == 200


def test_a_document_takes_its_sentences_whoever_brought_them_but_not_another_documents(
    project, lead, client_of, run_jobs, tmp_path
):
    making.sentence(project, "Zebulon was arrested in Gao.")  # as if from a file of labels
    (tmp_path / "a.csv").write_text("id,text\n1,Zebulon was arrested in Gao. Rain fell.\n2,Wind blew. Rain fell.\n")
    import_documents(project, tmp_path / "a.csv")
    shared = project.sentences.get(text="Rain fell.")
    making.answer(lead, shared, making.label(shared, "fell"))
    first, second = project.documents.order_by("key")
    assert client_of(lead).get(f"{API}document/{first.pk}/").json()["sharers"] == [[second.pk, "2"]]
    client_of(lead).post(f"{API}document/{first.pk}/", {"confirmation": "erase"}, "application/json")
    run_jobs()
    left = sorted(project.sentences.values_list("text", "document", "story", "start"))
    assert left == [("Rain fell.", second.pk, "2", 11), ("Wind blew.", second.pk, "2", 0)]
    assert shared.answers.count() == 1
