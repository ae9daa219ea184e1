"""From the first start to both maps, with nothing but a browser."""

from playwright.sync_api import expect

from benchmarks.generated import write_inputs
from benchmarks.site import PASSWORD, Site, Visitor
from tests import services


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, file):
    go(page, "Data")
    page.get_by_label("File").set_input_files(file)
    press(page, "Upload and preview")


def test_the_whole_loop(page_of, tmp_path):
    inputs = write_inputs(tmp_path, 160)
    (tmp_path / "story.txt").write_text("Rebels seized Gao and attacked Kidal.")
    (tmp_path / "bad.jsonl").write_text(inputs.labels.read_text() + '{"text": ')
    with services.like_this_run() as environment:
        site = Site(tmp_path / "home", environment)
        with site.up() as link:
            page = page_of(Visitor(site.url))
            page.goto("/")
            expect(page.get_by_role("button", name="Sign in")).to_be_visible()
            set_up(page, link)
            import_labels(page, tmp_path, inputs.labels)
            label(page, tmp_path / "story.txt")
            read_agreement(page)
            retrain(page)
            map_events(page)
            locate_users(page, inputs.posts)
            page.close()


def set_up(page, link):
    page.goto(link)
    page.locator("#id_username").fill("lead")
    for field in ("#id_password1", "#id_password2"):
        page.locator(field).fill(PASSWORD)
    press(page, "Continue")
    page.get_by_label("Project name").fill("Loop")
    press(page, "Start a project")


def import_labels(page, folder, labels):
    upload(page, folder / "bad.jsonl")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("line 161")
    upload(page, labels)
    press(page, "Import")
    expect(page.get_by_text("Added 160 sentences, 200 answers and 20 gold labels")).to_be_visible()


def label(page, story):
    upload(page, story)
    press(page, "Import")
    go(page, "Start labelling")
    expect(page.locator(".editor-sentence")).to_contain_text("Rebels")
    expect(page.locator(".token .key-sign").first).to_be_attached()
    page.keyboard.press("n")  # a suggestion may have been withheld
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 answered")).to_be_visible()
    expect(page.locator("#saving")).to_have_text("All saved")
    page.goto("/projects/loop/data/")
    expect(page.locator(".stats div", has_text="Answers")).to_contain_text("201")


def read_agreement(page):
    go(page, "Agreement")
    expect(page.get_by_role("row", name="careful rule").first).to_contain_text("1.000")
    expect(page.get_by_role("row", name="hasty rule").first).to_contain_text("0.")


def retrain(page):
    go(page, "Models")
    press(page, "Retrain")
    expect(page.get_by_role("progressbar")).to_be_visible()
    for row in ("Nearest place", "hasty rule", "Version 1"):
        expect(page.get_by_role("row", name=row).first).to_be_visible()


def map_events(page):
    go(page, "Event map")
    page.get_by_label("Every verb").check()
    press(page, "Extract events")
    expect(page.frame_locator("iframe.map").locator("path.point").first).to_be_visible()
    page.locator("#spots a").first.click()
    expect(page.locator("#sentences mark.place").first).to_be_visible()


def locate_users(page, posts):
    go(page, "User geolocation")
    go(page, "Import posts")
    page.get_by_label("File").set_input_files(posts)
    press(page, "Import")
    go(page, "Go on to train a model")
    page.get_by_label("Model", exact=True).select_option("Bag of words")
    press(page, "Retrain")
    for heading in ("Acc@161", "Median km", "Mean km"):
        expect(page.get_by_role("columnheader", name=heading).first).to_be_visible()
    expect(page.frame_locator("iframe.map").locator("path.point").first).to_be_visible()
