import json
import uuid

import pytest
from playwright.sync_api import expect

TEXT = "Jets hit Gao, Mopti said on day {}"
GAO, MOPTI = [9, 12], [14, 19]


@pytest.fixture
def disputes(site):
    """A project in which two annotators differ on each of three sentences."""
    project = site.admin.new_project(f"Review {uuid.uuid4().hex[:8]}")
    answers = [
        {"annotator": name, "events": [{"verb": [5, 8], "locations": [place]}]}
        for name, place in (("first", GAO), ("second", MOPTI))
    ]
    lines = "\n".join(json.dumps({"text": TEXT.format(day), "answers": answers}) for day in (1, 2, 3))
    site.admin.finish(
        project, site.admin.call("POST", f"/api/projects/{project}/labels/", files={"file": ("a.jsonl", lines)})
    )
    return project


def test_review_by_keys_alone(site, disputes, page_of):
    page = page_of(site.admin)

    def press(key, *, day):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator(".option").first).to_contain_text(f"day {day}")

    page.goto(f"/projects/{disputes}/review/")
    press("s", day=2)
    press("b", day=1)
    press("1", day=2)
    press("z", day=1)
    press("2", day=2)

    page.keyboard.press("e")
    page.keyboard.press("x")
    page.keyboard.press("Escape")
    expect(page.locator("#editing")).to_be_hidden()
    page.keyboard.press("e")
    page.keyboard.press("2")  # the editor's key now, so it settles nothing
    page.keyboard.press("n")
    press("Enter", day=3)

    page.keyboard.press("1")
    expect(page.get_by_text("Nothing to settle")).to_be_visible()
    rows = site.admin.call("GET", f"/api/projects/{disputes}/sentences/?status=decided").json()["results"]
    assert [(row["events"][0]["verdict"], row["events"][0]["locations"]) for row in rows] == [
        ("located", [[4, 5]]),
        ("no_location", []),
        ("located", [[2, 3]]),
    ]
