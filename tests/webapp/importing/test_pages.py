import hashlib
import json
import os
import threading
from dataclasses import replace
from datetime import date
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from modeling.errors import SituateError
from webapp.importing import work
from webapp.importing.uploads import Upload

DATA, API = "/projects/test/data/", "/api/projects/test/"
STORIES = "Key;When;Words\n7;3/4/2016;Rebels took Ségou. {{ 6*7 }} </script> left.\n"
LABELS = json.dumps({"text": "Jets hit Idlib", "spans": [{"start": 5, "end": 8, "label": "VERB"}], "annotator": "ana"})


@pytest.fixture
def client(client_of, lead):
    return client_of(lead)


def file(content, name="stories.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def downloaded(response):
    return b"".join(response.streaming_content).decode()


def test_a_table_is_previewed_chosen_from_and_imported(client, project, run_jobs, django_capture_on_commit_callbacks):
    page = client.post(DATA, {"file": file(STORIES.encode("cp1252"))}).url
    shown = client.get(page).text
    assert "Rebels took Ségou. {{ 6*7 }} &lt;/script&gt;" in shown
    assert "Choose the column that holds the text." in client.post(page).text

    choices = {"text_column": "Words", "id_column": "Key", "date_column": "When"}
    report = client.post(page, choices).url
    run_jobs()
    assert "stories.csv, line 2: “3/4/2016” could have the day or the month first" in client.get(report).text
    assert page in client.get(report).text
    assert not project.documents.exists()

    report = client.post(page, choices | {"date_order": "day-first"}).url
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert "Added 1 document and 2 sentences" in client.get(report).text
    assert list(project.documents.values_list("key", "date")) == [("7", date(2016, 4, 3))]
    assert "Upload it again" in client.get(page).text


def test_the_encoding_can_be_chosen(client, project, run_jobs):
    page = client.post(DATA, {"file": file("قصف على حلب\nقصف على حمص".encode("cp1256"), "a.txt")}).url
    assert "name its encoding" in client.get(page).text
    assert "حلب" in client.get(page, {"encoding": "cp1256"}).text
    client.post(page, {"encoding": "cp1256", "one_per_line": "yes"})
    assert run_jobs().result["added"]["documents"] == 2


@pytest.mark.parametrize(
    ("choices", "added"), [({}, "answers"), ({"gold": "practice"}, "gold"), ({"as": "documents"}, "documents")]
)
def test_labels_are_recognised(client, run_jobs, choices, added):
    page = client.post(DATA, {"file": file(LABELS, "labels.jsonl")}).url
    assert "Prodigy" in client.get(page).text
    client.post(page, choices)
    assert {name for name, count in run_jobs().result["added"].items() if count} == {"sentences", added}


def test_the_report_says_what_was_left_out_and_where(client, run_jobs):
    report = client.post(client.post(DATA, {"file": file(f"{LABELS}\n{LABELS}", "a.jsonl")}).url).url
    run_jobs()
    assert "The row repeats an earlier one." in client.get(report).text
    assert "a.jsonl, line 2" in client.get(report).text
    assert report in client.get(DATA).text


@pytest.mark.parametrize("name", ["../../x.csv", "é" * 200 + ".csv", ".csv", 'a"<b>.csv'])
def test_any_file_name_stays_in_its_folder(project, name):
    upload = Upload.save(project.pk, file("text\nGao fell.", name))
    assert (upload.path.parent.name, upload.name[-4:]) == (upload.key, ".csv")
    assert Upload.find(project.pk, upload.key) == upload
    with pytest.raises(SituateError):
        Upload.find(project.pk + 1, upload.key)


def test_discarded_and_forgotten_uploads_are_deleted(client, project):
    forgotten = Upload.save(project.pk, file("text"))
    os.utime(forgotten.path.parent, (0, 0))
    discarded = Upload.save(project.pk, file("text"))
    client.post(f"{DATA}uploads/{discarded.key}/discard/")
    assert not list(forgotten.path.parents[1].iterdir())


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The corpus's address, moved to a local server."""
    (tmp_path / "corpus.jsonl").write_text(LABELS)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, sha256 = f"http://127.0.0.1:{server.server_port}/corpus.jsonl", hashlib.sha256(LABELS.encode()).hexdigest()
        monkeypatch.setattr(work, "CORPUS", replace(work.CORPUS, url=url, sha256=sha256))
        monkeypatch.setenv("SITUATE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield tmp_path / "corpus.jsonl"
        server.shutdown()


@pytest.mark.parametrize("route", [f"{DATA}corpus/", f"{API}corpus/"])
def test_the_corpus_is_downloaded(client, run_jobs, published, route):
    client.post(route)
    assert run_jobs().result["added"]["answers"] == 1


@pytest.mark.parametrize(
    ("spoil", "message"), [(os.remove, "Could not download"), (partial(os.truncate, length=9), "expected file")]
)
def test_a_failed_download_changes_nothing(client, project, run_jobs, published, spoil, message):
    spoil(published)
    report = client.post(f"{DATA}corpus/").url
    run_jobs()
    assert message in client.get(report).text
    assert not project.sentences.exists()


def test_the_api_previews_imports_and_exports(client, run_jobs):
    shown = client.post(f"{API}documents/preview/", {"file": file(STORIES), "text_column": "words"}).json()
    assert (shown["columns"], shown["found"]) == (["Key", "When", "Words"], {"text": "Words"})
    assert client.post(f"{API}documents/", {"file": file(STORIES), "text_column": "words"}).status_code == 202
    job = client.post(f"{API}labels/", {"file": file(LABELS, "a.jsonl")}).json()
    run_jobs()
    assert client.get(f"{API}jobs/{job['id']}/").json()["result"]["added"]["answers"] == 1
    assert len(downloaded(client.get(f"{API}labels/")).splitlines()) == 3
    table = client.get(f"{API}labels/", {"format": "csv", "resolved": "true", "labelled_only": "true"})
    assert table["Content-Disposition"] == 'attachment; filename="test-resolved.csv"'
    from_page = client.get(f"{DATA}export/", {"format": "csv", "resolved": "true", "labelled_only": "true"})
    [_, row] = downloaded(table).splitlines()
    assert '"resolved"' in row
    assert row in downloaded(from_page)


def test_bad_requests_are_refused(client):
    assert client.post(f"{API}documents/").status_code == 400
    assert client.post(f"{API}labels/", {"file": file(LABELS), "gold": "silver"}).status_code == 400
    assert client.post(f"{API}documents/preview/", {"file": file(STORIES), "encoding": "zlib"}).status_code == 400
    assert client.get(f"{API}labels/", {"format": "xml"}).status_code == 400
    assert "That file is empty." in client.post(DATA, {"file": file("")}).text


def test_only_leads_reach_the_data(client_of, reviewer, project):
    client, key = client_of(reviewer), Upload.save(project.pk, file(STORIES)).key
    for route in (DATA, f"{DATA}export/?format=csv", f"{DATA}uploads/{key}/", f"{API}labels/"):
        assert client.get(route).status_code == 403
    for route in (DATA, f"{DATA}corpus/", f"{API}labels/", f"{API}documents/", f"{API}corpus/"):
        assert client.post(route).status_code == 403
