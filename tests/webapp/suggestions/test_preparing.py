import pytest

from annotation.gold import set_gold
from annotation.models import Preparation
from annotation.queue.tasks import put_first
from modeling.spans import Span
from tests import making
from tests.labelling import Labeller, configure, sentences, text_of
from webapp.jobs.models import Job
from webapp.suggestions import window

TEXT = "Rebels seized the airport in Aleppo and took over Homs, officials said."


@pytest.fixture
def catch_up(run_jobs):
    def run():
        for turn in range(50):
            window.keep_ahead()
            if not Job.objects.filter(state=Job.State.QUEUED).exists():
                return turn
            assert run_jobs().state == Job.State.DONE
        pytest.fail("The chore never ran out of work.")

    return run


def offered(sentence, field="triggers"):
    return [sentence.tokenised.quote(span) for span in getattr(Preparation.objects.get(pk=sentence.pk), field)]


def test_each_source_of_verbs(project, catch_up):
    sentence = making.sentence(project, TEXT)
    catch_up()
    assert (offered(sentence), offered(sentence, "places")) == (["seized", "took", "said"], ["Aleppo", "Homs"])
    assert Preparation.objects.get().suggestion[0] == making.label(sentence, "seized", "Aleppo").to_json()
    configure(project, verb_source="dictionary", verb_dictionary="Seizing;\r\nto take over, take off")
    catch_up()
    assert offered(sentence) == ["seized", "took"]
    configure(project, verb_source="annotator")
    catch_up()
    assert (offered(sentence), Preparation.objects.get().suggestion) == ([], [])
    put_first(sentence, Span(3, 4))
    catch_up()
    assert offered(sentence) == ["airport"]


def test_a_check_offers_its_gold_verb_and_test_gold_is_left_alone(project, catch_up):
    check, test = making.sentence(project, TEXT), making.sentence(project, "Jets hit Homs")
    set_gold(project, {test.pk: [making.label(test, "hit")]}, "test")
    catch_up()
    set_gold(project, {check.pk: [making.label(check, "took over", "Homs")]}, "check")
    catch_up()
    assert offered(check) == ["seized", "took over", "said"]
    assert len(Preparation.objects.get().suggestion) == 3


def test_only_a_window_is_prepared_and_it_follows_the_annotator(project, annotator, client_of, catch_up, monkeypatch):
    monkeypatch.setattr(window, "WINDOW", 5)
    configure(project, answers_per_sentence=2)
    made = sentences(project, 20)
    catch_up()
    assert Preparation.objects.count() == 5
    ahead = Labeller(annotator, client_of(annotator))
    ahead.work(most=10)
    ahead.next()
    catch_up()
    assert set(Preparation.objects.values_list("pk", flat=True)) == {s.pk for s in made[:5] + made[10:16]}


def test_a_new_live_model_makes_the_preparations_stale(project, catch_up):
    (sentence,) = sentences(project, 1)
    catch_up()
    assert not list(window.unprepared(project, None))
    assert [pk for pk, _ in window.unprepared(project, window.ModelVersion(pk=1))] == [sentence.pk]


def test_the_least_certain_sentence_comes_first(project, annotator, client_of, catch_up):
    texts = ["No verb here.", "Ana said so.", TEXT, "From Gao to Kidal, fighting spread near Mali's Timbuktu."]
    made = [making.sentence(project, text) for text in texts]
    configure(project, order="uncertain")
    catch_up()
    confidence = dict(project.tasks.values_list("sentence", "priority"))
    assert all(0 < confidence[sentence.pk] < 1 for sentence in made[1:])
    expected = [" ".join(s.tokenised.words) for s in sorted(made, key=lambda s: confidence[s.pk])]
    assert [text_of(task) for task in Labeller(annotator, client_of(annotator)).work()] == expected
    assert expected[-1] == "No verb here ."
