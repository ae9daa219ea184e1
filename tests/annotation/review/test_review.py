import pytest

from annotation.events import EventLabel, checked_events
from annotation.gold import set_gold
from annotation.models import Flag
from annotation.review import queue
from annotation.review.queue import open_count
from modeling.spans import Span
from tests import making
from tests.annotation.quality.cases import DISMISSED, HALF, RIGHT, SAID, UNSURE, WRONG, sentences

API = "/api/projects/test"


@pytest.fixture
def client(reviewer, client_of):
    return client_of(reviewer)


def cases(client, **query):
    return client.get(f"{API}/review/", query).json()["results"]


def settle(client, case, *labels):
    body = {"events": [label.to_json() for label in labels], "last_answer_id": case["last_answer_id"]}
    return client.post(f"{API}/sentences/{case['sentence']}/decisions/", body, content_type="application/json")


def standing(sentence):
    return [(row.label, row.state) for row in sentence.resolutions.order_by("trigger_start", "trigger_end")]


def test_what_waits_for_review(project, annotator, lead, client):
    agreed, disputed, unsure, flagged, gold, doubted, very_doubted = sentences(project, 7)
    for sentence, second in ((agreed, RIGHT), (disputed, WRONG), (gold, WRONG)):
        making.answer(annotator, sentence, RIGHT)
        making.answer(lead, sentence, second)
    making.answer(annotator, unsure, UNSURE)
    set_gold(project, {gold.pk: [RIGHT]}, "check")
    for sentence in (flagged, disputed, gold):
        Flag.objects.create(project=project, sentence=sentence, member=annotator, note="Odd")
    for sentence, doubt in ((doubted, 0.6), (very_doubted, 0.9)):
        making.answer(annotator, sentence, WRONG)
        Flag.objects.create(project=project, sentence=sentence, doubt=doubt, proposal=[RIGHT.to_json()])
    assert [(case["sentence"], case["reasons"]) for case in cases(client)] == [
        (disputed.pk, ["disputed", "flagged"]),
        (unsure.pk, ["unsure"]),
        (flagged.pk, ["flagged"]),
    ]
    first, second = cases(client, pile="doubted")
    assert (first["sentence"], second["sentence"]) == (very_doubted.pk, doubted.pk)
    assert first["options"][1] == {"backers": ["The model"], "events": [RIGHT.to_json()]}
    for pile in ("open", "doubted"):
        for case in cases(client, pile=pile):
            settle(client, case, *checked_events(case["options"][-1]["events"], 8))
        assert cases(client, pile=pile) == []


def test_equal_answers_are_one_option_and_unjudged_verbs_are_filled_in(project, annotator, lead, reviewer, client):
    [sentence] = sentences(project, 1)
    making.answer(annotator, sentence, RIGHT, SAID)
    making.answer(lead, sentence, WRONG)
    making.answer(reviewer, sentence, EventLabel.at(RIGHT.trigger, (Span(2, 3), Span(3, 4))))
    assert cases(client)[0]["options"] == [
        {"backers": ["annotator", "reviewer"], "events": [RIGHT.to_json(), SAID.to_json()]},
        {"backers": ["lead"], "events": [WRONG.to_json(), SAID.to_json()]},
    ]


@pytest.mark.parametrize("arrives_while_reading", [False, True])
def test_a_late_answer_leaves_the_decision_and_flags_it(project, annotator, lead, client, arrives_while_reading):
    [sentence] = sentences(project, 1)
    making.answer(annotator, sentence, UNSURE)
    [case] = cases(client)
    steps = [lambda: settle(client, case, RIGHT), lambda: making.answer(lead, sentence, WRONG, SAID)]
    for step in reversed(steps) if arrives_while_reading else steps:
        step()
    assert standing(sentence) == [(RIGHT, "late"), (SAID, "single")]
    [case] = cases(client)
    assert case["reasons"] == ["late"]
    assert [option["backers"] for option in case["options"]] == [
        ["Decision by reviewer"],
        ["annotator"],
        ["lead (after the decision)"],
    ]
    settle(client, case, RIGHT, SAID)
    assert not open_count(project)


def test_a_verb_left_out_or_redrawn_no_longer_counts(project, annotator, client):
    [sentence] = sentences(project, 1)
    making.answer(annotator, sentence, UNSURE, SAID)
    redrawn = EventLabel.at(Span(0, 2), RIGHT.locations)
    settle(client, cases(client)[0], redrawn)
    not_said = SAID._replace(verdict=DISMISSED.verdict)
    assert standing(sentence) == [(redrawn, "decided"), (DISMISSED, "decided"), (not_said, "decided")]
    assert all(checked_events(decision.events, 8) for decision in sentence.decisions.all())
    shown = client.get(f"{API}/sentences/{sentence.pk}/").json()["sentence"]["events"]
    assert shown == [redrawn.to_json(), not_said.to_json()]


def test_a_bad_span_is_refused_with_the_reason(project, annotator, client):
    [sentence] = sentences(project, 1)
    making.answer(annotator, sentence, UNSURE)
    refused = settle(client, cases(client)[0], EventLabel.at(Span(7, 99), RIGHT.locations))
    assert (refused.status_code, sentence.decisions.count()) == (400, 0)
    assert "outside the sentence" in refused.json()["detail"]


def test_the_count_is_capped(project, annotator, monkeypatch):
    for sentence in sentences(project, 3):
        making.answer(annotator, sentence, UNSURE)
    assert str(open_count(project)) == "3"
    monkeypatch.setattr(queue, "MOST_COUNTED", 2)
    assert str(open_count(project)) == "2+"


def test_history_keeps_everything_as_text(project, annotator, client):
    sentence = making.sentence(project, "Jets hit Port Sudan, Cairo said </script><i>{{ 6*7 }}")
    making.answer(annotator, sentence, WRONG, suggestion=[HALF.to_json()])
    making.answer(annotator, sentence, UNSURE)
    Flag.objects.create(project=project, sentence=sentence, member=annotator, note="<i>why</i>")
    for path in ("review/", "sentences/", f"sentences/{sentence.pk}/"):
        page = client.get(f"/projects/test/{path}").text
        assert "&lt;i&gt;{{ 6*7 }}" in page
        assert "<i>" not in page
    history = settle(client, cases(client)[0], RIGHT).json()["history"]
    assert [(entry["type"], entry["is_current"]) for entry in history] == [
        ("answer", False),
        ("answer", True),
        ("flag", False),
        ("decision", True),
    ]
    assert history[0]["suggestion"] == [HALF.to_json()]
