import csv
import io

import pytest
from playwright.sync_api import expect

from tests.webapp.events.conftest import AWKWARD, STORIES


@pytest.fixture(scope="module")
def news(site):
    slug = site.admin.new_project("News on a map")
    file = io.StringIO()
    csv.writer(file).writerows([("id", "date", "source", "text"), *STORIES])
    upload = {"file": ("stories.csv", file.getvalue().encode())}
    site.admin.finish(slug, site.admin.call("POST", f"/api/projects/{slug}/documents/", files=upload))
    return f"/projects/{slug}"


def click_circle(frame, label):
    for circle in frame.locator("path.point").all():
        circle.hover(force=True)
        if label in frame.locator(".leaflet-tooltip").last.inner_text():
            return circle.click(force=True)
    raise AssertionError(f"No circle is {label}")


def test_from_stories_to_a_corrected_and_reviewed_map(site, news, page_of, tmp_path):
    page = page_of(site.admin)
    page.goto(f"{news}/events/")
    page.get_by_label("Event types only").check()
    page.get_by_role("button", name="Extract events").click()
    frame = page.frame_locator("iframe.map")
    expect(frame.locator("path.point.dot")).to_have_count(2)
    expect(frame.locator("path.point.ring")).to_have_count(1)
    expect(frame.locator("path.land")).to_be_visible()
    expect(frame.locator(".country", has_text="Sudan").first).to_be_visible()

    click_circle(frame, "Nairobi")
    expect(page.locator("#sentences .sentence")).to_have_text(STORIES[-1][3])
    expect(page.locator("#sentences mark")).to_have_text(["arrested", "Nairobi"])
    page.get_by_role("button", name="Send to labelling").click()
    expect(page.get_by_text("First in the queue")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("link", name="HTML map").click()
    download.value.save_as(tmp_path / "map.html")
    offline = page.context.browser.new_page(offline=True)
    offline.goto((tmp_path / "map.html").as_uri())
    expect(offline.locator("path.land")).to_be_visible()
    click_circle(offline, "Nairobi")
    expect(offline.locator(".leaflet-popup")).to_contain_text(STORIES[-1][3])
    offline.close()

    page.get_by_label("Source").select_option(AWKWARD)
    expect(page.locator("#spots a")).to_have_text(["Nairobi"])

    page.goto(f"{news}/places/")
    page.get_by_role("link", name="Zzyrtaq").click()
    expect(frame.locator("path.land")).to_be_visible()
    frame.locator(".folium-map").click(position={"x": 150, "y": 250})
    expect(page.get_by_label("A spot on the map")).to_be_checked()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Every name has a place.")).to_be_visible()

    page.goto(f"{news}/events/samples/")
    page.get_by_label("Events", exact=True).last.fill("2")
    page.get_by_role("button", name="Draw and review").click()
    for reviewed, key in enumerate("13"):
        expect(page.get_by_text(f"{reviewed} of 2 reviewed")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.get_by_text("50% are right")).to_be_visible()


def test_a_type_is_previewed_while_it_is_typed(site, news, page_of):
    page = page_of(site.admin)
    page.goto(f"{news}/events/types/new/")
    page.get_by_label("Name").fill("Transport attack")
    page.get_by_label("Verbs").fill("attacks")
    expect(page.locator("#preview mark.verb")).to_have_text(["attacked", "attacked"])
    page.get_by_label("Objects").fill("buses")
    expect(page.locator("#preview .sentence")).to_have_text(["Gunmen attacked a bus in Zzyrtaq."])
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Transport attack")).to_be_visible()
