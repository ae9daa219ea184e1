"""Every route, by every method, as every kind of person, against the table in access.toml."""

import tomllib
from pathlib import Path

import pytest

from benchmarks.routes import address, routes
from benchmarks.site import Visitor

PEOPLE = ["stranger", "outsider", "annotator", "reviewer", "lead", "administrator"]
TABLE = tomllib.loads(Path(__file__).with_name("access.toml").read_text())
TO_WRITE = {name: person for person in PEOPLE for name in TABLE[person].split()}
TO_READ = TO_WRITE | {name: person for person, names in TABLE["read"].items() for name in names.split()}
WRITES = ("POST", "PUT", "PATCH", "DELETE")


def may(person, least):
    return PEOPLE.index(person) >= PEOPLE.index(least)


def send(visitor, method, path):
    headers = {"X-CSRFToken": visitor.cookies.get("situate_csrf")}
    return visitor.request(method, visitor.url + path, headers=headers, allow_redirects=False)


def is_turned_away(response):
    sent_to = response.headers.get("Location", "")
    return response.status_code in (401, 403) or sent_to.startswith(("/sign-in/", "/admin/login/"))


@pytest.fixture(scope="module")
def visitors(restored):
    everyone = {person: Visitor(restored.url) for person in PEOPLE}
    for person, visitor in everyone.items():
        if person == "stranger":
            visitor.call("GET", "/sign-in/")
        else:
            visitor.sign_in("admin" if person == "administrator" else f"tour-{person}")
    return everyone


def test_every_route_is_in_the_table():
    assert sorted(routes()) == sorted(name for person in PEOPLE for name in TABLE[person].split())


@pytest.mark.parametrize("person", PEOPLE[:-1])
def test_nobody_gets_more_than_the_table_gives(person, visitors, toured):
    let_in = []
    for name in routes():
        path, is_open = address(name, toured.made), {"GET": may(person, TO_READ[name])}
        is_open |= dict.fromkeys(WRITES, may(person, TO_WRITE[name]))
        for method in (method for method in is_open if not is_open[method]):
            response = send(visitors[person], method, path)
            # An outsider is not told that the project exists. Only leads learn which methods a route has.
            is_hidden = (person, response.status_code) in (("outsider", 404), ("lead", 405))
            if not (is_turned_away(response) or is_hidden):
                let_in.append((method, name, response.status_code))
    assert not let_in


@pytest.mark.parametrize("person", PEOPLE)
def test_everyone_can_read_what_the_table_gives(person, visitors, toured):
    expected = {"one_time_link": 400, "health": 503}  # no such link, and no worker
    if person != "administrator":
        expected["api_queue_context"] = 404  # someone else's sentence
    wrong = []
    for name in (name for name in routes() if may(person, TO_READ[name])):
        response = send(visitors[person], "GET", address(name, toured.made))
        if is_turned_away(response) or response.status_code not in (200, 302, 405, expected.get(name)):
            wrong.append((name, response.status_code))
    assert not wrong


def test_the_ids_of_one_project_open_nothing_in_another(visitors, toured):
    for name, pattern in routes().items():
        if "<slug:project>" in pattern and ("<int:pk>" in pattern or "<slug:key>" in pattern):
            for method in ("GET", *WRITES):
                response = send(visitors["outsider"], method, address(name, toured.made | {"project": "elsewhere"}))
                assert response.status_code in (302, 400, 404, 405), (method, name)
    test_everyone_can_read_what_the_table_gives("lead", visitors, toured)


def test_no_file_of_the_site_has_an_address(visitors, restored):
    files = [path.relative_to(restored.home) for path in restored.home.rglob("*") if path.is_file()]
    assert any(path.suffix == ".safetensors" for path in files)
    for path in files:
        for prefix in ("", "media/", "static/", "static/%2e%2e/"):
            assert send(visitors["lead"], "GET", f"/{prefix}{path}").status_code == 404


def test_the_least_person_can_write_what_the_table_gives(visitors, toured):
    for name in routes().keys() - {"sign_out"}:
        for method in WRITES:
            response = send(visitors[TO_WRITE[name]], method, address(name, {"project": toured.project}))
            assert not is_turned_away(response) and response.status_code < 500, (method, name)
