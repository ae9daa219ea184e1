import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.labelling.settings import FIELDS
from annotation.projects import create_project
from annotation.queue.tasks import lot
from tests.labelling import configure, gold, sentences, text_of

URL = "/api/projects/test/settings/"


def test_more_answers_per_sentence_reopens_the_queue(project, ann, bob):
    sentences(project, 4)
    gold(project, 1, "test")
    assert (len(ann.work()), len(bob.work())) == (4, 0)
    configure(project, answers_per_sentence=2)
    assert (len(ann.work()), len(bob.work())) == (0, 4)


@given(st.integers(1, 10**9), st.integers(0, 100))
def test_any_hundred_sentences_in_a_row_hold_their_share_of_the_overlap(first, percent):
    assert abs(sum(lot(pk) < percent for pk in range(first, first + 100)) - percent) <= 3


def test_the_overlap_is_the_same_share_for_old_and_new_sentences(project):
    sentences(project, 100)
    configure(project, answers_per_sentence=3, overlap_percent=20)
    sentences(project, 100, "night")
    shared = set(project.tasks.filter(slots=3).values_list("pk", flat=True))
    assert 37 <= len(shared) <= 43
    configure(project, overlap_percent=50)
    assert shared < set(project.tasks.filter(slots=3).values_list("pk", flat=True))
    configure(project, overlap_percent=20)
    assert shared == set(project.tasks.filter(slots=3, free_slots=3).values_list("pk", flat=True))


def test_a_new_order_applies_to_the_existing_queue(project, ann):
    texts = [sentence.text for sentence in sentences(project, 30)]
    ann.post(hold=8)
    configure(project, order="random")
    shuffled = [text_of(task) for task in ann.work(most=12)]
    assert shuffled != sorted(shuffled, key=texts.index)
    configure(project, order="imported")
    assert [text_of(task) for task in ann.work()] == [text for text in texts if text not in shuffled]


@pytest.mark.parametrize(
    "values",
    [
        {"verb_source": "dictionary"},
        {"name": "other"},
        {"name": "two\nlines"},
        {"answers_per_sentence": 0},
        {"check_percent": 101},
    ],
)
def test_the_page_and_the_api_refuse_the_same(project, lead, client_of, values):
    create_project("Other")
    client = client_of(lead)
    before = client.get(URL).json()
    assert client.patch(URL, values, content_type="application/json").status_code == 400
    assert b"Nothing was saved" in client.post(URL.removeprefix("/api"), before | values).content
    assert client.get(URL).json() == before


def test_the_page_saves_and_applies(project, lead, client_of):
    sentences(project, 1)
    client = client_of(lead)
    values = {name: getattr(project, name) for name in FIELDS} | {
        "answers_per_sentence": 2,
        "guidelines": "<b>{{ 6*7 }}",
    }
    assert client.post("/projects/test/settings/", values).status_code == 302
    assert project.tasks.get().free_slots == 2
    assert b"&lt;b&gt;{{ 6*7 }}" in client.get("/projects/test/label/").content


def test_only_leads_see_the_settings(reviewer, client_of):
    assert [client_of(reviewer).get(url).status_code for url in (URL, "/projects/test/settings/")] == [403, 403]
