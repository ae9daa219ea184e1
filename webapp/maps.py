"""Maps that need no internet, as a frame of a page or as one file. The only importer of folium.

folium runs any text that it is given through Jinja. So it only lays out the empty map, and everything that is drawn
reaches the browser as JSON, where static/maps/ sets it as text.
"""

import base64
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import orjson
from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page

from modeling.errors import SituateError
from webapp.map_labels import labels_near, world_labels

MOST_POINTS = 6_000
MOST_POINTS_IN_A_FILE = 50_000
KM_PER_DEGREE = 111
LEAFLET = files("leaflet") / "static" / "leaflet"
OUTLINES = "maps/outlines.geojson.gz"
STYLES = ["site/base.css", "maps/map.css"]
SCRIPTS = ["maps/ground.js", "maps/marks.js", "maps/map.js"]

# Plain text, or pieces of it with their roles: "", "verb", "place" or "muted".
Paragraph = str | Sequence[tuple[str, str]]


class Marker(NamedTuple):
    lat: float
    lon: float
    label: str = ""
    count: int = 1  # type: ignore[assignment]  # the circle's area
    tone: int = 0  # one of the site's six colours
    hollow: bool = False  # a dashed ring, for something that is only somewhere around here
    details: Sequence[Paragraph] = ()  # shown on a click
    key: str = ""  # on a click, the iframe element gets a `map-select` event with this as its `detail.key`


class Line(NamedTuple):
    lat: float
    lon: float
    to_lat: float
    to_lon: float
    tone: int = 0


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float
    shade: float | None = None  # from 0 to 1 on the map's scale; None draws only the outline
    label: str = ""
    details: Sequence[Paragraph] = ()


class Key(NamedTuple):
    """A row of the legend."""

    label: str
    tone: int = 0
    shape: str = "dot"  # or "ring", "line"


class Scale(NamedTuple):
    """The legend of the boxes' shades."""

    label: str
    low: str
    high: str
    tone: int = 0


@dataclass(frozen=True)
class Map:
    """Points of one tone and shape that would overlap on screen are drawn as one circle."""

    title: str
    points: Sequence[Marker] = ()
    lines: Sequence[Line] = ()
    boxes: Sequence[Box] = ()
    legend: Sequence[Key] = ()
    scale: Scale | None = None
    unit: str = ""  # what the points count, such as "events"; with it, circles gather into numbered clusters
    note: str = ""
    pickable: bool = False  # a click on the ground sends the iframe element `map-pick`, with `detail.lat` and `.lon`


def frame(request: HttpRequest, content: Map) -> HttpResponse:
    """The reply of a view that a page shows in `<iframe class="map">`. It uses `tiles` and `bounds` in the query."""
    if "bounds" in request.GET:
        return HttpResponse(orjson.dumps(_points(_inside(content.points, request.GET["bounds"]))), "application/json")
    tiles = bool(settings.TILE_URL) and request.GET.get("tiles") == "1"
    data = _data(content, MOST_POINTS) | {
        "outlines": static(OUTLINES),
        "labels": reverse("map_labels"),
        "tiles": {"on": tiles, "host": urlsplit(settings.TILE_URL).hostname} if settings.TILE_URL else None,
    }
    nonce = secrets.token_urlsafe(16)
    context = {
        "style_urls": [reverse("map_library", args=["leaflet.css"]), *map(static, STYLES)],
        "script_urls": [reverse("map_library", args=["leaflet.js"]), *map(static, SCRIPTS)],
    }
    response = HttpResponse(_page(content.title, data, nonce, tiles, context))
    tile_source = "{0.scheme}://{0.netloc}".format(urlsplit(settings.TILE_URL)).replace("{s}", "*") if tiles else ""
    response["Content-Security-Policy"] = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'self'; connect-src 'self'; "
        f"img-src 'self' data: {tile_source}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    )
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response


def export(content: Map) -> str:
    """One HTML file that holds all that it needs, and may contact nothing."""
    data = _data(content, MOST_POINTS_IN_A_FILE)
    own = settings.ASSETS / "static"
    outlines = base64.b64encode((own / OUTLINES).read_bytes()).decode()
    data |= {"outlines": f"data:application/gzip;base64,{outlines}", "labels": labels_near(data["view"])}
    context = {
        "styles": [path.read_text("utf-8") for path in (LEAFLET / "leaflet.css", *(own / name for name in STYLES))],
        "scripts": [path.read_text("utf-8") for path in (LEAFLET / "leaflet.js", *(own / name for name in SCRIPTS))],
    }
    return _page(content.title, data, secrets.token_urlsafe(16), False, context)


@cache_control(private=True, max_age=24 * 3600)
def library(request: HttpRequest, name: str) -> HttpResponseBase:
    """Leaflet, from django-leaflet's files. Installing that app would add much that Situate does not use."""
    if name not in ("leaflet.js", "leaflet.css"):
        raise Http404
    return FileResponse((LEAFLET / name).open("rb"))


@gzip_page
@cache_control(private=True, max_age=24 * 3600)
def labels(request: HttpRequest) -> HttpResponse:
    return HttpResponse(orjson.dumps(world_labels()), "application/json")


def _page(title: str, data: dict[str, Any], nonce: str, tiles: bool, context: dict[str, Any]) -> str:
    import folium  # most of a second, which only those who look at a map should pay

    empty = folium.Map(tiles=None, control_scale=False, zoom_snap=0.5, minZoom=1, maxZoom=17 if tiles else 13)
    if tiles:
        # OpenStreetMap refuses requests without a Referer. The origin alone does not tell it the project's name.
        folium.TileLayer(settings.TILE_URL, attr=settings.TILE_CREDIT, referrer_policy="origin").add_to(empty)
    figure: Any = empty.get_root()
    figure.render()
    payload = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY, default=list).decode().replace("<", "\\u003c")
    parts = {"element": figure.html.render(), "setup": figure.script.render(), "name": empty.get_name()}
    return render_to_string("maps/map.html", {"title": title, "data": payload, "nonce": nonce, **parts, **context})


def _data(content: Map, most_points: int) -> dict[str, Any]:
    lines = content.lines[:: len(content.lines) // most_points + 1]
    thinned = f"{len(lines):,} of {len(content.lines):,} lines are drawn." if len(lines) < len(content.lines) else ""
    return _points(content.points, most_points) | {
        "view": _view(content),
        "lines": lines,
        "boxes": content.boxes,
        "legend": content.legend,
        "scale": content.scale,
        "unit": content.unit,
        "note": f"{content.note} {thinned}".strip(),
        "pickable": content.pickable,
    }


def _points(points: Sequence[Marker], most: int = MOST_POINTS) -> dict[str, Any]:
    """Each point with the number of points that it stands for. Too many are merged on the finest grid that will do."""
    if len(points) <= most:
        return {"points": [(*point[:6], list(point.details), point.key, 1) for point in points], "cell_km": 0}
    lat, lon, count, kind = np.array([(p.lat, p.lon, p.count, 2 * p.tone + p.hollow) for p in points], float).T
    degrees = 0.005
    while True:
        cell = (((lat + 90) // degrees * 1e5 + (lon + 180) // degrees) * 16 + kind).astype(np.int64)
        cells = 1 + np.count_nonzero(np.diff(np.sort(cell)))
        if cells <= most:
            break
        degrees *= max(1.25, (cells / most) ** 0.5)
    order = np.argsort(-count, kind="stable")
    _, first, group, sizes = np.unique(cell[order], return_index=True, return_inverse=True, return_counts=True)
    totals = np.bincount(group, count[order])
    largest = (points[index] for index in order[first])
    merged = [
        (*point[:3], int(total), point.tone, point.hollow, list(point.details) if size == 1 else [], point.key, size)
        for point, total, size in zip(largest, totals.tolist(), sizes.tolist(), strict=True)
    ]
    return {"points": merged, "cell_km": max(1, round(degrees * KM_PER_DEGREE))}


def _inside(points: Sequence[Marker], bounds: str) -> list[Marker]:
    try:
        west, south, east, north = map(float, bounds.split(","))
    except ValueError as error:
        raise SituateError("The bounds are four numbers: west, south, east, north.") from error
    return [point for point in points if south <= point.lat <= north and west <= point.lon <= east]


def _view(content: Map) -> list[list[float]]:
    """The south-west and north-east corners of the first view, which a few strays do not get to widen."""
    spots = [(point.lat, point.lon, point.count) for point in content.points]
    spots += [(*corner, 1) for box in content.boxes for corner in (box[:2], box[2:4])]
    spots += [(*end, 1) for line in content.lines for end in (line[:2], line[2:4])]
    if not spots:
        return [[-45, -130], [65, 150]]
    table = np.array(spots, float)
    weights = np.maximum(table[:, 2], 1)
    shares = [0.04, 0.96] if weights.sum() > 50 else [0, 1]
    return np.quantile(table[:, :2], shares, axis=0, weights=weights, method="inverted_cdf").tolist()
