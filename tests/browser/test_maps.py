"""Any map in its frame, served with the site's own middleware by a small server that also stands in for tiles."""

import random
import re
import threading
from socketserver import ThreadingMixIn
from types import SimpleNamespace
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import pytest
from django.contrib.auth.decorators import login_not_required
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import path
from playwright.sync_api import expect

from tests.webapp.events.conftest import AWKWARD
from webapp import maps

CHANCE = random.Random(0)
MAPS = {
    "awkward": maps.Map(
        AWKWARD, [maps.Marker(13.6, 44.0, AWKWARD, details=[AWKWARD])], legend=[maps.Key(AWKWARD)], note=AWKWARD
    ),
    "large": maps.Map(
        "Large", [maps.Marker(CHANCE.uniform(30, 50), CHANCE.uniform(0, 40)) for _ in range(150_000)], unit="events"
    ),
}
referers = []


def tile(request, **position):
    referers.append(request.headers.get("Referer"))
    return HttpResponse('<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>', "image/svg+xml")


urlpatterns = [
    path("show/<name>/", login_not_required(lambda request, name: maps.frame(request, MAPS[name]))),
    path("tiles/<z>/<x>/<y>", login_not_required(tile)),
    path("labels", login_not_required(lambda request: maps.labels(request)), name="map_labels"),
    path("<name>", login_not_required(lambda request, name: maps.library(request, name)), name="map_library"),
]


class Quiet(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def page(settings, page_of):
    """The tiles come from a second port, which to a browser is another origin."""
    settings.ROOT_URLCONF = __name__
    servers = [make_server("127.0.0.1", 0, get_wsgi_application(), Threaded, Quiet) for _ in range(2)]
    site, tiles = (f"http://127.0.0.1:{server.server_port}" for server in servers)
    settings.TILE_URL = tiles + "/tiles/{z}/{x}/{y}"
    referers.clear()
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    yield page_of(SimpleNamespace(url=site, cookies=[]))
    for server in servers:
        server.shutdown()
        server.server_close()


class Threaded(ThreadingMixIn, WSGIServer):
    daemon_threads = True


def test_text_is_shown_literally_on_outlines_that_need_no_internet(page):
    page.goto("/show/awkward/")
    page.locator("path.point").click()
    expect(page.locator(".leaflet-popup .details")).to_have_text(AWKWARD * 2)
    expect(page.locator(".legend")).to_have_text(AWKWARD)
    expect(page.locator("#note")).to_have_text(AWKWARD)
    expect(page.locator("path.borders")).to_be_visible()
    expect(page.locator(".town").first).to_be_visible()
    assert page.title() == AWKWARD
    assert not referers


def test_street_tiles_load_when_asked_for_with_a_referer_that_names_no_page(page):
    origin = page.goto("/show/awkward/").url.removesuffix("show/awkward/")
    page.get_by_label("Streets").click()
    expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
    assert set(referers) == {origin}


def test_many_points_make_a_small_page_that_says_how_it_aggregates(page):
    assert len(page.goto("/show/large/").body()) < 600_000
    expect(page.locator("#note")).to_contain_text(re.compile(r"merged in squares of \d\d km"))
    page.evaluate("showPlace(40, 20)")
    expect(page.locator("#note")).not_to_contain_text("merged")
    expect(page.locator("path.point").first).to_be_attached()


def test_merging_points_keeps_their_count():
    merged = maps._points(MAPS["large"].points)["points"]
    assert len(merged) <= maps.MOST_POINTS
    assert sum(point[3] for point in merged) == 150_000
