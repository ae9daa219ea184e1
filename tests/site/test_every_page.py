"""Each page of a full project, on a phone: no script error, no blocked content, nothing wider than the screen."""

from axe_playwright_python.sync_playwright import Axe

from benchmarks.routes import address, routes

SERIOUS = ("serious", "critical")


def test_every_page_fits_a_phone_and_is_accessible(site, toured, page_of):
    page, faults, seen = page_of(site.admin, viewport={"width": 390, "height": 800}), [], 0
    for name in routes():
        path = address(name, toured.made)
        reply = site.admin.get(site.url + path, allow_redirects=False)
        if reply.status_code == 200 and b'<nav id="menu"' in reply.content:
            seen += 1
            page.goto(path)
            if page.evaluate("document.documentElement.scrollWidth") > 390:
                faults.append((name, "too wide"))
            found = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False}).response["violations"]
            faults += [(name, each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in SERIOUS]
    assert seen > 50
    assert not faults, "\n".join(map(str, faults))


def test_the_api_page_works_offline(site, page_of):
    page = page_of(site.admin)
    page.goto("/api/")
    page.get_by_text("/api/projects/{project}/queue/", exact=True).click()
    page.get_by_text("Get sentences to label").first.wait_for()
