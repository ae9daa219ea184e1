from annotation.gold import set_gold
from annotation.models import Role
from annotation.queue.relabelling import pending_relabelling, request_relabelling
from tests import making
from tests.labelling import HIT_HOMS, HIT_NOWHERE, configure, gold, prepare, sentences, text_of


def test_practice_repeats_until_the_pass_mark_is_met(project, ann):
    configure(project, pass_percent=100, withheld_percent=0)
    prepare(*gold(project, 2, "practice"))
    sentences(project, 1)
    first, second = ann.post(hold=8)["tasks"]
    assert (first["round"], first["verbs"], first["suggestion"]) == ("practice", [[1, 2]], None)
    ann.post(status=400, assignment=first["id"], skip=True)
    assert ann.answer(first, HIT_NOWHERE)["feedback"] == {
        "gold": HIT_HOMS,
        "is_right": False,
        "right": 0,
        "asked": 1,
        "left": 1,
        "pass_percent": 100,
        "passed": None,
    }
    assert not ann.answer(first)["feedback"]["is_right"], "the right label has been shown by now"
    assert ann.answer(second)["feedback"]["passed"] is False
    assert ann.history() == []
    assert [task["round"] for task in ann.work()] == ["practice", "practice", None]


def test_another_round_brings_unseen_sentences_first(project, ann):
    made = gold(project, 12, "practice")
    ann.work(HIT_NOWHERE, most=10)
    assert [text_of(task) for task in ann.work(most=2)] == [sentence.text for sentence in made[10:]]


def test_reviewers_need_no_practice(project, labeller):
    gold(project, 1, "practice")
    assert labeller("rev", Role.REVIEWER).next() is None


def test_practice_never_shows_gold_that_has_changed_its_use(project, ann):
    (sentence,) = gold(project, 1, "practice")
    task = ann.next()
    set_gold(project, {sentence.pk: [making.label(sentence, "hit", "Homs")]}, "test")
    reply = ann.answer(task)
    assert (reply["feedback"], reply["idle"]) == (None, "done")


def test_relabelling_is_blind_and_comes_first(project, ann):
    configure(project, withheld_percent=0)
    made = sentences(project, 3)
    prepare(*made)
    ann.work(most=1)
    ann.next()
    assert request_relabelling(ann.member, [made[0].pk, gold(project, 1, "test")[0].pk]) == 1
    assert request_relabelling(ann.member, [made[0].pk]) == 0
    task = ann.next()
    assert (text_of(task), task["round"], task["verbs"], task["suggestion"]) == (
        made[0].text,
        "relabel",
        [[1, 2]],
        None,
    )
    assert ann.history() == []
    ann.answer(task, HIT_NOWHERE)
    assert list(made[0].answers.filter(is_current=True).values_list("kind", "suggestion")) == [("relabel", None)]
    assert not pending_relabelling(ann.member).exists()
    assert len(ann.work()) == 2
