"""The labelling page in a real browser, with a real worker preparing the sentences."""

import json
from uuid import uuid4

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.site import PASSWORD, wait_for

TWO_VERBS = "Rebels seized Gao and attacked Kidal."
AWKWARD = "🔥🇸🇾 Jets hit Port  Sudan, not </script> {{ 6*7 }} or Homs, then Homs"
MORE = [f"Jets bombed {town} on Monday." for town in ("Homs", "Hama", "Aleppo", "Idlib", "Mosul")]


class Desk:
    """A new project, and its lead's labelling page."""

    def __init__(self, site, page_of):
        self.lead, self.page_of = site.admin, page_of
        self.project = self.lead.new_project(f"Labelling {uuid4().hex[:8]}")
        self.api = f"/api/projects/{self.project}"

    def open(self, rows, visitor=None, browser=None, **settings):
        self.lead.call("PATCH", f"{self.api}/settings/", json={"suggestions": False, "order": "imported"} | settings)
        lines = "\n".join(json.dumps({"text": row, "answers": []} if isinstance(row, str) else row) for row in rows)
        self.lead.finish(
            self.project, self.lead.call("POST", f"{self.api}/labels/", files={"file": ("a.jsonl", lines)})
        )
        visitor = visitor or self.lead
        wait_for(lambda: all(task["places"] is not None for task in self.held(visitor)))
        self.page = self.page_of(visitor, **browser or {})
        self.page.goto(f"/projects/{self.project}/label/")
        expect(self.page.locator("#task")).to_be_visible()
        return self.page

    def held(self, visitor):
        return visitor.call("POST", f"{self.api}/queue/", json={"hold": 10}).json()["tasks"]

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def word(self, text, nth=0):
        return self.page.locator(".token").get_by_text(text, exact=True).nth(nth)

    def key_of(self, text, nth=0):
        return self.word(text, nth).locator(".key-sign").get_attribute("data-sign")

    def shows(self, text):
        expect(self.page.locator(".editor-sentence")).to_have_text(text)

    def labels_are(self, *labels):
        expect(self.page.locator(".editor-label")).to_have_text(list(labels))

    def exported(self):
        expect(self.page.locator("#saving")).to_have_text("All saved")
        return [json.loads(line) for line in self.lead.call("GET", f"{self.api}/labels/").content.splitlines()]

    def stored(self):
        """Every stored revision, as the words that its spans slice to."""
        return [
            {
                row["text"][slice(*event["verb"])]: [row["text"][slice(*span)] for span in event["locations"]]
                or event["verdict"]
                for event in answer["events"]
            }
            for row in self.exported()
            for answer in row["answers"]
        ]


@pytest.fixture
def desk(site, page_of):
    return Desk(site, page_of)


def test_keys_label_undo_skip_flag_and_go_back(desk):
    page = desk.open([TWO_VERBS, *MORE])
    desk.press("Enter")
    expect(page.locator("#nudge")).to_contain_text("Judge a verb first")
    desk.press("q w")
    desk.labels_are("Gao", "Kidal")
    desk.press("Shift+Q")
    desk.labels_are("Gao", "Gao, Kidal")
    desk.press("1 x z z 2 Backspace Enter")
    desk.shows(MORE[0])
    desk.press("f")
    page.keyboard.type("Says who?")
    desk.press("Enter s u Enter")
    desk.shows(MORE[2])
    assert desk.stored() == [{"seized": ["Gao"]}, {"bombed": "unsure"}]
    assert "Says who?" in json.dumps(desk.exported()[1])
    desk.press("n")
    page.reload()
    desk.labels_are("no location")
    for earlier in (MORE[1], MORE[0], TWO_VERBS):
        desk.press("b")
        desk.shows(earlier)
    desk.labels_are("Gao", "not judged")
    desk.press("w Enter")
    desk.shows(MORE[2])
    assert desk.stored()[0] == {"seized": ["Gao"], "attacked": ["Kidal"]}
    expect(page.locator("#answered")).to_have_text("2")


def test_any_words_can_be_chosen_by_keys_and_export_exactly(desk):
    desk.open([AWKWARD], verb_source="annotator")
    desk.shows(AWKWARD)
    desk.press("v")
    desk.press(f"{desk.key_of('hit')} ArrowRight Shift+ArrowRight Space Space")
    desk.press(f"{desk.key_of('Homs', 1)} Space Enter")
    assert desk.stored() == [{"hit": ["Port  Sudan", "Homs"]}]
    assert desk.exported()[0]["answers"][0]["events"][0]["locations"][1][1] == len(AWKWARD)
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()


def test_mouse_and_touch_on_a_narrow_screen(desk):
    page = desk.open([TWO_VERBS, *MORE], browser={"viewport": {"width": 390, "height": 800}, "has_touch": True})
    desk.word("attacked").tap()
    desk.word("Kidal").tap()
    desk.word("seized").click()
    page.get_by_role("button", name="Not an event").tap()
    page.get_by_role("button", name="Submit").tap()
    desk.word("Monday").drag_to(desk.word("Homs"))
    page.get_by_role("button", name="Submit").click()
    assert desk.stored() == [{"seized": "not_event", "attacked": ["Kidal"]}, {"bombed": ["Homs on Monday"]}]
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_answers_survive_a_lost_reply_a_dropped_network_and_an_ended_sign_in(desk):
    name = f"ann{uuid4().hex[:8]}"
    page = desk.open(MORE + [f"Jets bombed Gao {n} times." for n in range(5)], desk.lead.invite(desk.project, name))

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/queue/", lose_the_reply)
    desk.press("q Enter")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.route("**/queue/", lambda route: route.abort())
    desk.press("n Enter")
    desk.shows(MORE[2])
    page.reload()
    expect(page.locator("#saving")).to_have_text("2 waiting to be sent")
    page.context.clear_cookies(name="situate_session")
    page.unroute("**/queue/")
    page.get_by_role("link", name="sign in again").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    desk.shows(MORE[2])
    assert desk.stored() == [{"bombed": ["Homs"]}, {"bombed": "no_location"}]


def test_practice_then_a_right_suggestion_is_one_key(desk):
    gold = {"use": "practice", "events": [{"verb": [7, 13], "locations": [[14, 17]]}]}
    rows = [{"text": TWO_VERBS, "answers": [], "gold": gold}, "Two people died in Homs on Monday."]
    annotator = desk.lead.invite(desk.project, f"ann{uuid4().hex[:8]}")
    page = desk.open(rows, annotator, suggestions=True, withheld_percent=0)
    desk.press("w Enter")
    expect(page.locator("#feedback")).to_contain_text("You chose seized: Kidal")
    expect(page.locator("#feedback")).to_contain_text("another round follows")
    desk.labels_are("Gao")
    desk.press("Enter")
    desk.labels_are("not judged")
    desk.press("q Enter")
    expect(page.locator("#feedback")).to_contain_text("You passed")
    desk.press("Enter")
    desk.labels_are("Homs")
    desk.press("Enter")
    assert desk.stored()[-1] == {"died": ["Homs"]}


def test_the_page_is_accessible_and_light(desk):
    page = desk.open([TWO_VERBS, *MORE], guidelines="Mark <b>towns</b>.")
    scripts = "performance.getEntriesByType('resource').filter(r => r.name.endsWith('.js')).map(r => r.decodedBodySize)"
    assert 0 < sum(page.evaluate(scripts)) < 100_000
    desk.press("q c")
    expect(page.get_by_text("no neighbours")).to_be_visible()
    for scheme, keys in (("light", ""), ("dark", ""), ("light", "?")):
        page.emulate_media(color_scheme=scheme)
        desk.press(keys)
        violations = Axe().run(page).response["violations"]
        assert [found for found in violations if found["impact"] in ("serious", "critical")] == []
    desk.press("Escape g")
    expect(page.get_by_text("Mark <b>towns</b>.")).to_be_visible()
