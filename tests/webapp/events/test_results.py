import csv
import json
import re
from html import unescape
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Role
from annotation.projects import create_project
from tests import making
from tests.webapp.events.conftest import AWKWARD, STORIES
from webapp.events import codebook, urls
from webapp.events.models import SampleItem

POINTS = b"""date,latitude,longitude,location,killed,note
2016-03-09,36.34,43.12,Mosul,3,1
2016-03-20,36.34,43.12,Mosul later,1,x
2016-03-08,33.3,44.4,Baghdad,,
2016-04-03,15,19,The middle of Chad,6,
,1,1,No date,9,
"""


@pytest.fixture
def download(project, lead, client_of):
    def text(**query):
        reply = client_of(lead).get(f"/api/projects/{project.slug}/events/export/", query)
        return b"".join(reply.streaming_content).decode("utf-8-sig")

    return text


@pytest.fixture
def table(api, run_jobs):
    api("post", "point-tables/", {"file": SimpleUploadedFile("deaths.csv", POINTS)}, 202)
    return run_jobs().result["table"]


def test_csv_rows_name_their_origin_and_run_no_formula(run, download):
    rows = list(csv.DictReader(download().splitlines()))
    first, story = rows[0], STORIES[0][3]
    assert (first["document"], first["date_from"], first["model"]) == ("a1", "sentence", "starter")
    assert story[int(first["sentence_start"]) :][int(first["place_start"]) : int(first["place_end"])] == "Mosul"
    assert (rows[1]["date_from"], rows[1]["place_id"]) == ("story", "geonames:99072")
    assert [row["lat"] for row in rows if row["place_text"] == "Zzyrtaq"] == ["", ""]
    assert (rows[-1]["document"], rows[-1]["sentence"][:8]) == ("'=a5", "'=Police")
    assert "negated" not in {row["status"] for row in rows}


def test_geojson_is_longitude_first_and_counts_repeats(run, download, api):
    features = json.loads(download(format="geojson", once=True))["features"]
    assert [round(degrees) for degrees in features[0]["geometry"]["coordinates"]] == [43, 36]
    assert [feature["properties"]["reports"] for feature in features] == [2, 1, 1]
    assert [f["properties"] for f in features] == api("get", "events/", {"once": True, "placed": "yes"})
    assert json.loads(download(format="geojson", type="none"))["features"] == []


def test_the_html_map_carries_sentences_as_data(run, download):
    page = download(format="html")
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    (nairobi,) = [point for point in data["points"] if point[2].startswith("Nairobi")]
    assert "".join(text for text, _ in nairobi[6][0]) == STORIES[-1][3]
    assert not re.search(r"<(script|link)[^>]* (src|href)=", page)


def test_a_reviewed_sample_gives_precision_and_outlives_its_run(run, api, extract):
    sample = api("post", "event-samples/", {"size": 50})
    assert (sample["population"], sample["result"]["precision"]) == (4, None)
    items = api("get", f"event-samples/{sample['id']}/items/")
    for item, verdict in zip(items, ["right", "right", "right", "place"], strict=True):
        api("put", f"event-sample-items/{item['id']}/", {"verdict": verdict})
    api("put", f"event-sample-items/{items[0]['id']}/", {"verdict": "maybe"}, 400)
    extract("protest")
    run.delete()
    result = api("get", "event-samples/")[0]["result"]
    assert result["precision"] == 0.75
    assert result["interval"] == pytest.approx([0.3006, 0.9544], abs=1e-4)


def test_the_share_of_points_near_an_event(run, table, api):
    def near(**question):
        return api("get", f"point-tables/{table}/nearness/", question)

    weighted = near(km=25, days=1, weight="killed")
    assert [weighted[name] for name in ("near", "total", "share", "events", "too_coarse")] == [3, 10, 0.3, 2, 1]
    assert (weighted["undated"], weighted["points_without_weight"]) == (1, 1)
    assert {cell["days"]: cell["near"] for cell in weighted["grid"] if cell["km"] == 25} == {
        0: 0,
        1: 3,
        3: 3,
        7: 3,
        14: 4,
    }
    assert near(km=25)["share"] == 0.25
    assert (near(km=1)["share"], near(km=1)["too_coarse"]) == (None, 3)
    assert "line 3" in api("get", f"point-tables/{table}/nearness/", {"weight": "note"}, 400)["detail"]


def test_a_bad_table_of_points_names_the_line_and_stores_nothing(api, run_jobs):
    api("post", "point-tables/", {"file": SimpleUploadedFile("bad.csv", POINTS + b"2016-01-01,120,40,Swapped,1,\n")})
    assert re.search("line 7.*swapped", run_jobs().message)
    assert api("get", "point-tables/") == []


def test_every_page_shows_for_its_roles_and_text_stays_text(run, project, table, api, lead, reviewer, client_of):
    sample = api("post", "event-samples/", {})["id"]
    item = SampleItem.objects.get(shown__document="=a5").pk
    api("put", f"event-sample-items/{item}/", {"verdict": "link"})
    api("post", "places/corrections/", {"name": AWKWARD, "not_a_place": True})
    awkward_type = api("post", "event-types/", {"name": AWKWARD, "rules": [{"verbs": ["hit"]}]})["id"]
    pages = [  # the route, its arguments, the lowest role, and whether it quotes the awkward text
        ("events", [], Role.REVIEWER, True),
        ("event_map_frame", [], Role.REVIEWER, False),
        ("event_list", [], Role.REVIEWER, True),
        ("event_samples", [], Role.REVIEWER, True),
        ("event_sample", [sample], Role.REVIEWER, True),
        ("event_sample_item", [item], Role.REVIEWER, True),
        ("event_sample_frame", [item], Role.REVIEWER, False),
        ("places", [], Role.REVIEWER, False),
        ("correct_place", [], Role.REVIEWER, True),
        ("place_candidates_frame", [], Role.REVIEWER, False),
        ("place_corrections", [], Role.REVIEWER, True),
        ("gazetteer", [], Role.REVIEWER, False),
        ("event_types", [], Role.LEAD, True),
        ("event_type", [awkward_type], Role.LEAD, True),
        ("new_event_type", [], Role.LEAD, False),
        ("point_tables", [], Role.LEAD, False),
        ("point_table", [table], Role.LEAD, True),
        ("point_table_frame", [table], Role.LEAD, False),
    ]
    as_lead, as_reviewer = client_of(lead), client_of(reviewer)
    for route, arguments, role, quotes in pages:
        url = reverse(route, args=[project.slug, *arguments])
        reply = as_lead.get(url, {"name": AWKWARD})
        assert reply.status_code == 200, route
        assert "6*7 }} </script>" not in reply.text
        assert not quotes or AWKWARD in unescape(reply.text), route
        assert as_reviewer.get(url, {"name": "Gao"}).status_code == (200 if role == Role.REVIEWER else 403), route


def test_no_route_is_open_to_annotators_or_to_another_projects_lead(run, project, table, api, annotator, client_of):
    api("post", "event-samples/", {})
    correction = api("post", "places/corrections/", {"name": "Gao", "not_a_place": True})["id"]
    other = create_project("Other")
    inside, outside = client_of(annotator), client_of(making.member(other, "stranger", Role.LEAD))
    owned = (run.events, codebook.types_of(project), SampleItem.objects, project.event_samples)
    ids = {correction, table, *(rows.first().pk for rows in owned)}
    for route in [*urls.pages, *urls.api]:
        url = reverse(route.name, kwargs={"project": project.slug, **dict.fromkeys(route.pattern.converters, 1)})
        assert (inside.get(url).status_code, outside.get(url).status_code) == (403, 404)
        for method, pk in product(("get", "post", "put", "delete"), ids if "pk" in route.pattern.converters else ()):
            url = reverse(route.name, args=[other.slug, pk])
            assert getattr(outside, method)(url).status_code in (404, 405), url


def test_reviewers_neither_extract_nor_define_types(project, reviewer, client_of):
    for route in ("extract", "api_extraction", "api_event_types", "api_event_samples", "change_focus"):
        assert client_of(reviewer).post(reverse(route, args=[project.slug])).status_code == 403


@pytest.mark.parametrize("bad", [{"since": "yesterday"}, {"confidence": "nan"}, {"place": "x"}])
def test_a_bad_filter_is_named(project, api, bad):
    project.extractions.create(is_current=True)
    assert api("get", "events/", bad, 400)["detail"].startswith(*bad)
