"""With a real server and worker."""

import json
import uuid


def test_answers_are_stored_while_a_large_import_is_being_written(site):
    project = site.admin.new_project("Large import")
    api = f"/api/projects/{project}"
    stories = [{"text": f"Rebels took town {number % 200} on day {number // 200}."} for number in range(40_000)]
    started = site.admin.call("POST", f"{api}/documents/", files={"file": ("stories.json", json.dumps(stories))})
    event = {"verb": [1, 2], "verdict": "located", "locations": [[2, 4]]}
    answer, during = {}, 0
    while not (job := site.admin.job(project, started.json()["id"]))["ended_at"]:
        during += bool(answer)
        tasks = site.admin.call("POST", f"{api}/queue/", json=answer).json()["tasks"]
        answer = {"assignment": tasks[0]["id"], "key": str(uuid.uuid4()), "events": [event]} if tasks else {}
    assert job["result"]["added"]["sentences"] == 40_000
    assert during >= 2
    exported = site.admin.call("GET", f"{api}/labels/?labelled_only=true").text
    assert len(exported.splitlines()) == during
