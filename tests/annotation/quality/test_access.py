import pytest

from annotation.models import Role
from annotation.projects import create_project
from annotation.quality import urls as quality_urls
from annotation.review import urls as review_urls
from tests import making
from tests.annotation.quality.cases import RIGHT, gold

PATHS = [
    f"/{prefix}projects/test/{route.pattern}"
    for urls in (quality_urls, review_urls)
    for prefix, routes in (("", urls.pages), ("api/", urls.routes))
    for route in routes
]


def statuses(client, sentence, paths):
    return {
        client.generic(method, path.replace("<int:pk>", str(sentence.pk))).status_code
        for path in paths
        for method in ("GET", "POST", "PUT", "DELETE")
    }


def test_annotators_and_outsiders_reach_nothing_and_reviewers_change_no_gold(project, annotator, reviewer, client_of):
    [sentence] = gold(project, 1)
    outsider = making.member(create_project("Other"), "outsider", Role.LEAD)
    assert statuses(client_of(annotator), sentence, PATHS) == {403}
    assert statuses(client_of(outsider), sentence, PATHS) == {404}
    assert statuses(client_of(reviewer), sentence, [path for path in PATHS if "/gold/" in path]) == {403}


def test_another_projects_sentences_and_members_are_not_found(project, lead, client_of):
    other = making.member(create_project("Other"), "other")
    [sentence] = gold(other.project, 1)
    making.answer(other, sentence, RIGHT)
    client = client_of(lead)
    assert statuses(client, sentence, [path for path in PATHS if "<int:pk>" in path]) == {404, 405}
    assert client.get("/projects/test/review/", {"sentence": sentence.pk}).status_code == 404
    assert client.get("/projects/test/agreement/comparisons/", {"annotator": other.pk}).status_code == 404


@pytest.mark.parametrize("value", [None, "x", "-1", "9" * 30, "\0"])
def test_an_empty_project_or_a_bad_parameter_never_crashes(project, lead, client_of, value):
    client = client_of(lead)
    names = [] if value is None else ["annotator", "after", "skip", "first", "status", "q", "page", "sentence"]
    for path in (path for path in PATHS if "<" not in path):
        assert client.get(path, dict.fromkeys(names, value)).status_code in (200, 400, 405), path
