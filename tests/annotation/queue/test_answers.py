import pytest

from annotation.labelling.tasks import tokens_json
from annotation.labels import decide
from annotation.models import Answer, Flag, Resolution
from modeling.text import tokenise
from tests import making
from tests.labelling import HIT_HOMS, HIT_NOWHERE, configure, gold, prepare, sentences, text_of

KEY = "ab" * 16


def test_a_retry_stores_nothing_even_after_an_edit(project, ann):
    sentences(project, 2)
    task = ann.next()
    ann.answer(task, key=KEY, seconds=2.5)
    ann.answer(task, HIT_NOWHERE)
    other = ann.answer(task, key=KEY)["tasks"][0]
    stored = Answer.objects.order_by("pk").values_list("events", "is_current", "seconds")
    assert list(stored) == [(HIT_HOMS, False, 2.5), (HIT_NOWHERE, True, None)]
    assert "another answer" in ann.answer(other, key=KEY, status=400)["detail"]
    assert ann.next() == other


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"events": [{"verb": [2, 1]}]}, "must end after it starts"),
        ({"events": [{"verb": [1, 2], "locations": [[5, 7]]}]}, "outside the sentence"),
        ({"events": [{"verb": [1, 2], "verdict": "maybe"}]}, "Unknown verdict"),
        ({"events": "Homs"}, "must be a list"),
        ({"events": None}, "events"),
        ({"key": "1"}, "key"),
        ({"key": None}, "key"),
        ({"skip": True}, "exactly one"),
        ({"hold": 1000}, "hold"),
        ({"seconds": -1}, "seconds"),
        ({"assignment": 2**70}, "assignment"),
        ({"have": [{}]}, "have"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(project, ann, body, cause):
    sentences(project, 1)
    task = ann.next()
    assert cause in str(ann.answer(task, status=400, **body))
    assert ann.next() == task


def test_nobody_reaches_anothers_assignment_or_marks(project, ann, bob):
    configure(project, answers_per_sentence=2)
    sentences(project, 1)
    (first,) = ann.work()
    assert bob.next() | {"id": 0} == first | {"id": 0}
    for body in ({"skip": True}, {"flag": ""}, {"events": [], "key": KEY}):
        bob.post(status=404, assignment=first["id"], **body)
    assert bob.client.get(f"{bob.url}{first['id']}/context/").status_code == 404
    bob.post(assignment=bob.next()["id"], skip=True)
    assert [task["events"] for task in bob.history()] == [None]


def test_history_pages_back_through_ones_own_answers(project, ann):
    made = sentences(project, 25)
    done = ann.work()
    ann.answer(done[-1], HIT_NOWHERE)
    latest = ann.history()
    both = latest + ann.history(before=latest[-1]["id"])
    assert [text_of(task) for task in both] == [sentence.text for sentence in reversed(made)]
    assert [task["events"] for task in both] == [HIT_NOWHERE] + [HIT_HOMS] * 24


def test_a_verb_that_was_not_judged_stays_unknown(project, ann):
    prepare(*sentences(project, 1))
    ann.work([{"verb": [0, 1], "verdict": "not_event"}])
    assert list(Resolution.objects.values_list("trigger_start", flat=True)) == [0]


def test_a_late_answer_leaves_the_reviewers_decision(project, ann, reviewer):
    (sentence,) = sentences(project, 1)
    task = ann.next()
    decide(reviewer, sentence, [making.label(sentence, "hit")])
    ann.answer(task)
    assert list(sentence.resolutions.values_list("state", "verdict")) == [("late", "no_location")]


def test_a_repeated_flag_is_stored_once(project, ann):
    sentences(project, 1)
    task = ann.next()
    for _ in range(2):
        assert ann.post(assignment=task["id"], flag="Two towns?")["held"] == [task["id"]]
    assert list(Flag.objects.values_list("member", "note")) == [(ann.member.pk, "Two towns?")]


def test_the_suggestion_on_screen_is_recorded_and_stays_through_edits(project, ann):
    configure(project, withheld_percent=0)
    (sentence,) = sentences(project, 1)
    prepare(sentence)
    task = ann.next()
    prepare(sentence, suggestion=HIT_NOWHERE)
    configure(project, suggestions=False)
    ann.answer(task, HIT_NOWHERE)
    ann.answer(task, [])
    assert [answer.suggestion for answer in sentence.answers.all()] == [HIT_HOMS] * 2


def test_a_share_of_suggestions_is_withheld_from_everyone_alike(project, ann, bob):
    configure(project, answers_per_sentence=2, withheld_percent=50)
    prepare(*sentences(project, 40))
    first, second = ({text_of(task) for task in who.work() if task["suggestion"] is None} for who in (ann, bob))
    assert first == second
    assert 4 < len(first) < 36
    assert set(ann.member.answers.filter(suggestion__isnull=True).values_list("sentence__text", flat=True)) == first


def test_suggestions_can_be_turned_off(project, ann):
    configure(project, suggestions=False, withheld_percent=0)
    prepare(*sentences(project, 1))
    task = ann.next()
    assert (task["verbs"], task["suggestion"]) == ([[1, 2]], None)


@pytest.mark.parametrize("tasks_are_prepared", [True, False])
def test_a_hidden_check_looks_like_a_task(project, ann, tasks_are_prepared):
    configure(project, check_percent=100, withheld_percent=0)
    prepare(*gold(project, 1, "check"))
    made = sentences(project, 1)
    if tasks_are_prepared:
        prepare(*made)
    check = ann.next()
    reply = ann.answer(check)
    task = reply["tasks"][0]
    assert reply["feedback"] is None
    assert check | {"id": check["id"] + 1, "tokens": task["tokens"]} == task
    ann.answer(check, HIT_NOWHERE)
    ann.answer(task)
    assert [answer.kind for answer in Answer.objects.order_by("pk")] == ["check", "check", "task"]


def test_checks_come_at_the_set_rate_once_each_and_never_alone(project, ann):
    configure(project, check_percent=50)
    gold(project, 60, "check")
    sentences(project, 20)
    done = [text_of(task) for task in ann.work()]
    assert len(set(done)) == len(done)
    assert 2 < sum("check" in text for text in done) < 60
    assert "check" not in done[-1]


def test_someone_who_only_accepts_wrong_suggestions_is_paused(project, ann):
    configure(project, check_percent=100, withheld_percent=0, pause_on_warning=True)
    prepare(*gold(project, 15, "check"), *sentences(project, 1), suggestion=HIT_NOWHERE)
    assert len(ann.work(HIT_NOWHERE)) == 10
    assert ann.post()["idle"] == "paused"


def test_the_neighbours_come_from_the_document(project, ann):
    text = "One fell. Two 🔥 fell. Three fell. Jets hit Homs. Five fell."
    document = project.documents.create(key="a", text=text, digest=b"a")
    making.sentence(project, "Jets hit Homs.", document=document, start=text.index("Jets"))
    making.sentence(project, "Jets hit Hama.")
    assert [ann.client.get(f"{ann.url}{task['id']}/context/").json() for task in ann.work()] == [
        {"before": ["Two 🔥 fell.", "Three fell."], "after": ["Five fell."]},
        {"before": [], "after": []},
    ]


def test_the_browser_gets_tokens_and_no_characters():
    assert tokens_json(tokenise(" 🔥 hit Port  Sudan.\r\n")) == {
        "tokens": ["🔥", "hit", "Port", "Sudan", "."],
        "spaces": [True, True, True, False, False],
    }
