"""What the linker learns from, and when, without training one."""

from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from annotation.events import EventLabel, Verdict
from annotation.gold import set_gold
from annotation.labels import decide
from annotation.models import Answer
from modeling.linking.examples import read_examples
from modeling.linking.noise import Suspect
from modeling.linking.predictions import Prediction
from modeling.progress import silent
from tests import making
from tests.webapp.training import corpus
from webapp.jobs import control
from webapp.training.linker import data, doubts
from webapp.training.linker.purpose import Linking
from webapp.training.linker.retraining import retrain_when_due
from webapp.training.models import ModelVersion

GOLD = "Rebels shelled the old market in Gao on Monday, two witnesses said."


def answered(member, text, verb, *places, **fields):
    sentence = making.sentence(member.project, text)
    making.answer(member, sentence, making.label(sentence, verb, *places), **fields)
    return sentence


def test_a_snapshot_holds_settled_events_and_nothing_like_gold(project, annotator, reviewer, tmp_path):
    kept = [answered(annotator, "Jets hit Idlib.", "hit", "Idlib"), answered(annotator, "Talks failed.", "failed")]
    disputed = answered(annotator, "Floods swept Chad.", "swept", "Chad")
    making.answer(reviewer, disputed, making.label(disputed, "swept"))
    for verdict in (Verdict.UNSURE, Verdict.NOT_EVENT):
        sentence = making.sentence(project, f"Prices rose, {verdict}.")
        making.answer(annotator, sentence, EventLabel.at(making.label(sentence, "rose").trigger, verdict=verdict))
    for use, text, verb in [("test", GOLD, "shelled"), ("check", "Fire gutted a mill.", "gutted")]:
        sentence = answered(annotator, text, verb)
        set_gold(project, {sentence.pk: [making.label(sentence, verb)]}, use)
    answered(annotator, GOLD.replace("two witnesses", "residents"), "shelled", "Gao")

    counts = Linking().freeze(project, tmp_path, silent)
    texts = {path.stem: [example.sentence.text for example in read_examples(path)] for path in tmp_path.iterdir()}
    assert sorted(texts["train"] + texts["dev"]) == [sentence.text for sentence in kept]
    assert texts["test"] == [GOLD]
    assert (counts["Left out: gold or like it"], counts["Left out: unsettled or no event"]) == (3, 3)


def test_too_few_labels_and_no_test_set_are_explained(lead, client_of):
    client, slug = client_of(lead), lead.project.slug
    page = client.get(reverse("models", args=[slug])).text
    assert "Training needs at least 20 labelled verbs, and there are 0" in page and "There is no test set" in page
    for route in ("model_errors", "model_groups", "try_sentence"):
        assert client.get(reverse(route, args=[slug])).status_code == 200
    assert "Label some first" in client.get(reverse("model_study", args=[slug, "ablation"])).text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"kind": "lstm"}, "Choose from bilstm"),
        ({"kind": "bilstm", "epochs": 0}, "greater than or equal to 1"),
        ({"kind": "encoder", "encoder": "/a/folder"}, "not a valid choice"),
        ({"kind": "cnn", "encoder": "FacebookAI/roberta-base"}, "Only the encoder model"),
        ({"kind": "bilstm"}, "Training needs at least"),
        ([], "Expected a dictionary"),
    ],
)
def test_a_bad_request_starts_no_job(lead, client_of, body, message):
    reply = client_of(lead).post(reverse("api_versions", args=[lead.project.slug]), body, "application/json")
    assert reply.status_code == 400 and message in reply.text
    assert not lead.project.jobs.exists()


def test_retraining_after_so_many_new_answers(project, annotator):
    rows = corpus.rows(100)

    def jobs_after(count, **fields):
        for _ in range(count):
            answered(annotator, *next(rows)[:2], **fields)
        retrain_when_due(), retrain_when_due()
        return project.jobs.count()

    project.retrain_every = 12
    project.save()
    assert jobs_after(12) == 0  # too few to train on
    assert [jobs_after(11), jobs_after(3, kind=Answer.Kind.PRACTICE), jobs_after(1)] == [0, 0, 1]
    assert jobs_after(12) == 1  # the first is still under way
    control.cancel(project.jobs.get())
    assert jobs_after(0) == 2
    control.cancel(project.jobs.first())
    assert jobs_after(0) == 2


def test_the_admin_action_retrains(labelled, client_of):
    admin = SimpleNamespace(user=User.objects.create_superuser("admin"))
    form = {"action": "retrain_linker", "_selected_action": labelled.pk}
    reply = client_of(admin).post(reverse("admin:annotation_project_changelist"), form, follow=True)
    assert "training has started" in reply.text
    assert labelled.jobs.get().arguments["kind"] == "bilstm"


def test_flags_replace_the_open_ones_and_spare_what_was_reviewed(project, annotator, reviewer):
    sentences = [answered(annotator, f"Jets hit {town}.", "hit") for town in ("Gao", "Homs", "Idlib", "Kidal")]
    doubted, decided, dismissed, edited = sentences
    place = making.label(doubted, "hit", "Gao")
    suspects = [(example, Prediction(place.locations, (0.9,), 0.9), 0.8) for example in data.settled_examples(project)]
    suspects = [Suspect(*suspect) for suspect in suspects]
    version = ModelVersion(project=project, number=1)
    doubts.replace_flags(project, version.label, suspects)
    assert project.flags.count() == 4

    decide(reviewer, decided, [making.label(decided, "hit")])
    dismissed.flags.update(is_open=False)
    making.answer(annotator, edited, making.label(edited, "hit", "Kidal"))
    by_hand = edited.flags.create(project=project, member=annotator)
    doubts.replace_flags(project, version.label, suspects)
    flag = project.flags.exclude(pk=by_hand.pk).get(is_open=True)
    assert (flag.sentence, flag.doubt, flag.proposal) == (doubted, 0.8, [place.to_json()])
    assert project.flags.filter(pk=by_hand.pk).exists()


def test_gold_that_rests_on_a_model_stays_model_labelled(labelled, annotator):
    assert not data.gold_is_model_labelled(labelled)
    labelled.members.filter(name="Ann").update(is_model=True)
    for item in labelled.gold_items.all():
        making.answer(annotator, item.sentence, item.label)
    assert data.gold_is_model_labelled(labelled)
