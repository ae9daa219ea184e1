import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation import projects
from annotation.events import EventLabel
from annotation.gold import set_gold
from annotation.labels import lock_sentences
from annotation.models import Answer, Assignment, Seat, Task
from annotation.queue.checks import set_paused
from annotation.queue.tasks import lock_project, put_first, recount
from modeling.errors import SituateError
from modeling.spans import Span
from tests import making
from tests.labelling import HIT_HOMS, configure, gold, prepare, sentences, text_of


def lapse(who):
    past = timezone.now() - timedelta(seconds=1)
    who.member.assignments.filter(expires_at__isnull=False).update(expires_at=past)


def together(calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.mark.django_db(transaction=True)
def test_eight_ask_at_once_for_a_task_that_needs_two_answers(project, labeller):
    configure(project, answers_per_sentence=2)
    sentences(project, 1)
    replies = together([labeller(f"member{number}").post for number in range(8)])
    assert sorted(reply["idle"] or "got it" for reply in replies) == ["got it"] * 2 + ["held"] * 6


@pytest.mark.django_db(transaction=True)
def test_a_team_at_full_speed_gives_each_sentence_exactly_its_answers(project, labeller):
    configure(project, answers_per_sentence=2)
    made = sentences(project, 12)
    together([labeller(f"member{number}").work for number in range(4)])
    assert [sentence.answers.count() for sentence in made] == [2] * 12


@pytest.mark.django_db(transaction=True)
def test_a_retry_that_overtakes_its_request_stores_one_answer(project, labeller):
    sentences(project, 1)
    tabs = [labeller("ann") for _ in range(4)]
    task = tabs[0].next()
    together([lambda tab=tab: tab.answer(task, key="0" * 32) for tab in tabs])
    assert Answer.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_an_answer_waits_for_an_import_that_ends_its_lease(project, ann):
    (sentence,) = sentences(project, 1)
    task = ann.next()

    @transaction.atomic
    def import_gold():
        lock_project(project.pk)
        lock_sentences([sentence.pk])
        time.sleep(0.6)
        set_gold(project, {sentence.pk: [EventLabel.from_json(HIT_HOMS[0])]}, "test")

    def answer():
        time.sleep(0.2)
        ann.answer(task)

    together([import_gold, answer])
    assert (sentence.answers.count(), sentence.gold_items.count()) == (1, 1)


def test_the_database_refuses_a_second_holder_of_a_slot(project, ann, bob):
    sentences(project, 1)
    held = Assignment.objects.get(pk=ann.next()["id"])
    with pytest.raises(IntegrityError):
        Assignment.objects.create(task=held.task, slot=held.slot, member=bob.member)


def test_the_last_task_is_held_until_its_lease_ends_and_a_late_answer_counts(project, ann, bob):
    assert ann.post()["idle"] == "empty"
    (sentence,) = sentences(project, 1)
    left = ann.next()
    assert bob.post()["idle"] == "held"
    lapse(ann)
    assert bob.answer(bob.next())["idle"] == "done"
    assert ann.answer(left)["idle"] == "done"
    assert sentence.answers.count() == 2


def test_working_renews_the_leases(project, ann, bob):
    sentences(project, 1)
    task = ann.next()
    lapse(ann)
    assert ann.next() == task
    assert bob.next() is None


def test_a_lost_reply_leases_nothing_more(project, ann):
    sentences(project, 30)
    first = ann.post(hold=8)
    assert len(first["tasks"]) == 8
    assert ann.post(hold=8) == first
    assert ann.post(hold=8, have=first["held"][:7])["tasks"] == first["tasks"][7:]


def test_the_first_to_ask_leaves_some_for_the_others(project, ann, bob):
    sentences(project, 4)
    assert [len(who.post(hold=8)["tasks"]) for who in (ann, bob)] == [2, 1]


def test_a_removed_members_answers_stay_and_their_lease_is_freed(project, ann, bob):
    sentences(project, 41)
    ann.work(most=40)
    held = ann.next()
    projects.remove(ann.member)
    assert [text_of(task) for task in bob.work()] == [text_of(held)]
    assert ann.member.answers.count() == 40
    ann.post(status=404)


def test_a_paused_member_gets_nothing_and_loses_nothing(project, ann):
    sentences(project, 3)
    task = ann.next()
    set_paused(ann.member, True)
    assert ann.answer(task)["idle"] == "paused"
    assert ann.member.answers.count() == 1


def test_a_skipped_sentence_goes_to_others_only(project, ann, bob):
    sentences(project, 1)
    assert ann.post(assignment=ann.next()["id"], skip=True)["idle"] == "done"
    assert bob.next()


def test_a_sentence_that_becomes_test_gold_is_taken_back(project, ann, bob):
    gold(project, 3, "test")
    configure(project, check_percent=100)
    (sentence,) = sentences(project, 1)
    assert text_of(ann.next()) == sentence.text
    set_gold(project, {sentence.pk: [making.label(sentence, "hit")]}, "test")
    assert ann.next() is bob.next() is None
    set_gold(project, {sentence.pk: []}, "test")
    assert bob.next()


def test_a_slot_opens_again_when_its_answer_is_erased(project, ann, bob):
    (sentence,) = sentences(project, 1)
    ann.work()
    sentence.answers.all().delete()
    sentence.resolutions.all().delete()
    recount([sentence.pk])
    assert len(bob.work()) == 1


def test_a_sentence_can_be_sent_to_the_front_even_if_answered(project, ann, bob):
    *_, last = sentences(project, 5)
    making.answer(ann.member, last)
    bob.work(most=1)
    put_first(last, Span(1, 2))
    assert text_of(bob.next()) == last.text
    with pytest.raises(SituateError, match="gold"):
        put_first(gold(project, 1, "test")[0], Span(1, 2))


def test_a_sentence_handed_out_unprepared_is_replaced_once_it_is_prepared(project, ann):
    configure(project, withheld_percent=0)
    (sentence,) = sentences(project, 1)
    bare = ann.next()
    assert (bare["verbs"], bare["places"], bare["suggestion"]) == ([], None, None)
    prepare(sentence)
    assert ann.next()["suggestion"] == HIT_HOMS
    assert ann.answer(bare)["idle"] == "done"
    assert sentence.answers.get().suggestion is None


def test_someone_far_ahead_searches_from_where_they_are(project, ann, bob):
    configure(project, answers_per_sentence=2)
    made = sentences(project, 30)
    ann.work(most=20)
    bob.next()
    set_paused(bob.member, True)
    assert Seat.objects.get(member=ann.member).cursor == made[20].pk


def test_an_answer_takes_the_same_queries_in_a_large_queue(project, ann):
    configure(project, answers_per_sentence=2, check_percent=100)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert len(ann.work(most=4)) == 4
        return len(captured)

    sentences(project, 20)
    queries()
    small = queries()
    sentences(project, 200, "night")
    ann.work(most=40)
    assert queries() == small


@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_the_queue_ends_with_every_sentence_answered(project, labeller, seed):
    dice = random.Random(seed)
    configure(project, answers_per_sentence=2, order=dice.choice(["imported", "random"]))
    team, seen = [labeller(name) for name in "abc"], []
    sentences(project, 8)
    for step in range(40):
        who = dice.choice(team)
        match dice.choice(["ask", "ask", "answer", "answer", "lapse", "add", "settings"]):
            case "ask":
                seen += [(who, task) for task in who.post(hold=dice.randint(1, 4))["tasks"]]
            case "answer" if seen:
                who, task = dice.choice(seen)
                who.answer(task)
            case "lapse":
                lapse(who)
            case "add":
                sentences(project, 1, f"step{step}")
            case "settings":
                configure(project, answers_per_sentence=dice.randint(1, 3), overlap_percent=dice.choice([50, 100]))
        before = dict(Task.objects.values_list("pk", "free_slots"))
        recount(list(before))
        assert dict(Task.objects.values_list("pk", "free_slots")) == before
    for who in team * 2:
        who.work()
    assert all(task.sentence.answers.filter(is_current=True).count() >= task.slots for task in Task.objects.all())
