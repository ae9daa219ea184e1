import csv

import pytest

from annotation.importing import import_documents
from webapp.events import runs

AWKWARD = r"Ta`izz D:\2019 {#aleppo {{ 6*7 }} </script>"
STORIES = [
    ("a1", "2016-03-10", "Wire", "Jets bombed a market in Mosul on Tuesday. The weather was dry."),
    ("a2", "2016-03-08", "Daily", "Jets bombed a market in Mosul. Police did not arrest anyone in Baghdad."),
    ("a3", "2016-04-02", "Daily", "Gunmen attacked a bus in Zzyrtaq. Two men were arrested."),
    ("a4", "2016-04-03", "Wire", "Gunmen attacked a clinic in Zzyrtaq. Thousands protested in Chad."),
    ("=a5", "", AWKWARD, f"=Police arrested a man in Nairobi, who wrote {AWKWARD} there."),
]


@pytest.fixture
def stories_file(tmp_path):
    with (tmp_path / "stories.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "date", "source", "text"), *STORIES])
    return tmp_path / "stories.csv"


@pytest.fixture
def extract(project, run_jobs, stories_file):
    import_documents(project, stories_file)

    def extract(*types):
        runs.start_extraction(project, types)
        return run_jobs()

    return extract


@pytest.fixture
def run(project, extract):
    job = extract("all")
    assert job.state == "done", job.message + job.log
    return runs.current_run(project)


@pytest.fixture
def api(project, lead, client_of):
    """Calls the project's API as its lead, and gives the reply's JSON."""
    client = client_of(lead)

    def call(method, path, data=None, status=None):
        options = {} if method == "get" or "file" in (data or {}) else {"content_type": "application/json"}
        reply = getattr(client, method)(f"/api/projects/{project.slug}/{path}", data, **options)
        assert reply.status_code == status if status else reply.status_code < 300, reply.content
        return reply.json() if reply.content else None

    return call


@pytest.fixture
def on_map(api):
    def counts(**filters):
        return {spot["label"].split(",")[0]: spot["events"] for spot in api("get", "events/counts/", filters)["places"]}

    return counts
