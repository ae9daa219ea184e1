import pytest

from annotation.models import Flag
from annotation.projects import create_project
from annotation.review import search
from annotation.review.search import Search, find
from tests import making
from tests.annotation.quality.cases import RIGHT, WRONG, gold, sentences


def test_filters(project, annotator, lead, client_of):
    plain = making.sentence(project, "Floods hit Évry, 100% sure", source="wire")
    answered, disputed = sentences(project, 2)
    [check] = gold(project, 1)
    making.answer(annotator, answered, RIGHT)
    making.answer(annotator, disputed, RIGHT)
    making.answer(lead, disputed, WRONG)
    Flag.objects.create(project=project, sentence=answered, member=lead)
    gold(create_project("Other"), 1)
    client = client_of(lead)
    for query, expected in [
        ({}, [plain, answered, disputed, check]),
        ({"q": "FLOODS"}, [plain]),
        ({"q": "évry"}, [plain]),
        ({"q": "%"}, [plain]),
        ({"source": "wire"}, [plain]),
        ({"annotator": lead.pk}, [disputed]),
        ({"status": "unanswered", "q": "jets"}, [check]),
        ({"status": "answered", "annotator": ""}, [answered, disputed]),
        ({"status": "disputed"}, [disputed]),
        ({"status": "flagged"}, [answered]),
        ({"status": "gold"}, [check]),
        ({"status": "test"}, []),
    ]:
        rows = client.get("/api/projects/test/sentences/", query).json()["results"]
        assert [row["id"] for row in rows] == [sentence.pk for sentence in expected], query
        found = client.get("/projects/test/sentences/", query).context["found"]
        assert ([row.sentence for row in found.rows], str(found.matches)) == (expected, str(len(expected)))


@pytest.mark.parametrize("patience", [0, 60])
@pytest.mark.parametrize("window", [1, 4, 100])
def test_paging_gives_each_match_once_however_the_search_is_cut(project, monkeypatch, patience, window):
    for name, value in {"PAGE": 3, "WINDOW": window, "PATIENCE": patience, "MOST_COUNTED": 5}.items():
        monkeypatch.setattr(search, name, value)
    wanted = sentences(project, 2, source="a")
    sentences(project, 7)
    wanted += sentences(project, 7, source="a")
    seen, after = [], 0
    while after is not None:
        found = find(project, Search(source="a", after=after))
        left = len(wanted) - len(seen)
        assert found.matches.number == left if found.matches.is_exact else found.matches.number <= left
        seen += [row.sentence for row in found.rows]
        after = found.next
    assert seen == wanted
