from dataclasses import replace

import pytest

from modeling.errors import SituateError
from modeling.linking.experiments import ABLATIONS, Curve, ablation, comparison, learning_curve
from modeling.linking.settings import PRESETS
from modeling.linking.statistics import corpus_statistics
from modeling.scores import Interval

SMALL = replace(PRESETS["bilstm"], hidden=16, layers=1, epochs=2)


def test_comparison_scores_every_model_on_the_same_items(examples, held_out, parses):
    fractions = []
    nearest, bilstm = comparison(
        examples, held_out, [PRESETS["nearest"], SMALL], parses, lambda _, fraction=None: fractions.append(fraction)
    )
    assert nearest.score.n == bilstm.score.n == len(held_out)
    assert nearest.score.exact <= 0.5 < bilstm.score.exact
    known = [fraction for fraction in fractions if fraction is not None]
    assert known == sorted(known)
    assert known[-1] == pytest.approx(1)


def test_ablation_drops_each_feature_in_turn(label, parses):
    varied = [label(f"{number} fought in Gao {number}", "fought", "Gao") for number in range(130)]
    scores = ablation(varied, 1, replace(PRESETS["paper"], epochs=1), parses)
    assert list(scores) == list(ABLATIONS)
    assert sorted(map(len, set(ABLATIONS.values()))) == [1, 6, 6, 6, 6, 6, 6, 6, 7]
    assert len({score.n for (score,) in scores.values()}) == 1


def test_learning_curve_doubles_the_examples(examples, held_out, parses):
    curve = learning_curve(examples, held_out, SMALL, parses)
    assert [run.examples for run in curve.runs] == [50, 100, 200]
    assert curve.gain.low <= curve.runs[-1].score.f1 - curve.runs[-2].score.f1 <= curve.gain.high


@pytest.mark.parametrize(
    ("gain", "words"),
    [((0.01, 0.05), "should help"), ((-0.01, 0.01), "add little"), ((-0.04, 0.09), "too close")],
)
def test_outlook_follows_the_interval(gain, words):
    assert words in Curve([], Interval(*gain)).outlook


def test_too_little_data_is_explained(examples, held_out):
    with pytest.raises(SituateError, match="0 test items"):
        comparison(examples, [])
    with pytest.raises(SituateError, match="at least 100 training examples"):
        learning_curve(examples[:70], held_out)
    with pytest.raises(SituateError, match="random tenth"):
        ablation(examples[:20])


def test_corpus_statistics(label):
    text = "Rebels attacked Gao and Port Sudan, an official said."
    found = corpus_statistics(
        [label(text, "attacked", "Gao", "Port Sudan", source="wire"), label(text, "said", source="wire")]
    )
    assert (found.sentences, found.events, found.locations, found.by_source) == (1, 2, 2, {"wire": 2})
    assert (found.no_location, found.one_location, found.several_locations) == (0.5, 0, 0.5)
    assert (found.one_token, found.two_tokens, found.verbs_per_sentence) == (0.5, 0.5, 2)
    assert corpus_statistics([]).no_location is None
