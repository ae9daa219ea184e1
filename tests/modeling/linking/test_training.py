import shutil
from dataclasses import replace

import pytest

from modeling import text
from modeling.errors import SituateError
from modeling.linking import noise
from modeling.linking import parses as parses_module
from modeling.linking.calibration import calibrated, calibration_error, fit_calibration
from modeling.linking.cards import STARTER
from modeling.linking.loading import load_linker, starter
from modeling.linking.predictions import Prediction, score
from modeling.linking.settings import PRESETS, Settings
from modeling.linking.training import train
from tests.tiny_encoder import save_tiny_encoder

SMALL = replace(PRESETS["bilstm"], hidden=16, layers=1, epochs=4, learning_rate=1e-2)


@pytest.mark.parametrize("kind", ["bilstm", "paper", "cnn", "encoder"])
def test_each_network_learns_to_tell_verbs_apart_and_survives_saving(
    kind, examples, held_out, parses, tmp_path, monkeypatch
):
    monkeypatch.setattr("modeling.linking.training.SMALL_PROJECT", len(examples))
    settings = SMALL if kind == "bilstm" else replace(PRESETS[kind], epochs=14, learning_rate=5e-3)
    if kind == "encoder":
        words = {word for example in examples for word in example.sentence.words}
        settings = replace(
            settings, epochs=8, hidden=16, layers=1, encoder=save_tiny_encoder(tmp_path / "pretrained", words)
        )
    points = []
    linker = train(settings, examples, held_out, cache=parses, progress=lambda *_, **point: points.append(point)).linker
    assert [point for point in points if point] == linker.card.history
    assert linker.card.history[-1].keys() == {"epoch", "loss", "dev_f1"}
    predictions = linker.predict_examples(held_out, parses)
    assert score(predictions, held_out).exact > 0.9

    linker.save(tmp_path / "model")
    shutil.rmtree(tmp_path / "pretrained", ignore_errors=True)
    loaded = load_linker(tmp_path / "model")
    assert loaded.card == linker.card
    assert (tmp_path / "model" / "partner").is_dir() == (kind == "encoder")
    assert loaded.predict_examples(held_out, parses) == predictions
    (alone,) = loaded.predict_examples(held_out[:1], parses)
    assert alone.confidence == pytest.approx(predictions[0].confidence, abs=0.02)

    endless = text.tokenise("and then " * 400 + "Farmers marched in Gao on Monday")
    ((answer,),) = loaded.predict([(endless, [(801, 802)])], parses)
    assert 0 < answer.confidence <= 1


@pytest.mark.parametrize(("kind", "places"), [("nearest", ["Kenya", "France"]), ("profile", ["France", "France"])])
def test_baselines(kind, places, examples, label, parses, tmp_path):
    sentence = "Farmers marched in Kenya on Monday, and in France, a man from France said."
    train(PRESETS[kind], examples, cache=parses).linker.save(tmp_path)
    asked = [label(sentence, "marched"), label(sentence, "said")]
    answers = load_linker(tmp_path).predict_examples(asked)
    assert [asked[0].sentence.quote(*answer.locations) for answer in answers] == places


def test_a_hundred_labels_teach_the_starter_a_convention_without_undoing_it(examples, held_out, label, parses):
    def speakers_are_at_home(items):
        return [
            item
            if item.locations
            else item._replace(locations=((item.sentence.words.index("from") + 1, item.trigger[0]),))
            for item in items
        ]

    before = starter().predict_examples(held_out, parses)
    child = train(PRESETS["bilstm"], speakers_are_at_home(examples[:100]), parent=starter(), cache=parses).linker
    assert score(child.predict_examples(held_out, parses), speakers_are_at_home(held_out)).exact > 0.9
    other = [label("The army captured the town of Azaz near the border with Turkey.", "captured", "Azaz")]
    assert score(child.predict_examples(other), other).exact == 1
    assert starter().predict_examples(held_out, parses) == before
    assert child.card.learned > starter().card.learned
    assert child.card.unseen([examples[0], other[0]]) == other
    assert child.card.calibration == starter().card.calibration


def test_a_group_that_misses_places_is_found_and_does_no_harm(examples, held_out, parses, monkeypatch):
    monkeypatch.setattr(noise, "MIN_FROM_SCRATCH", 100)

    def by_four_people(items):
        given = [item._replace(annotator=f"person {number // 2 % 4}") for number, item in enumerate(items)]
        return [item._replace(locations=()) if item.annotator == "person 2" else item for item in given]

    dev = by_four_people(held_out)
    linker, suspects = train(SMALL, by_four_people(examples), dev, cache=parses)
    assert linker.card.flagged == {("person 2", "")}
    assert linker.card.dev_examples == sum(example.annotator != "person 2" for example in dev)
    assert {suspect.example.annotator for suspect in suspects[:15]} == {"person 2"}
    assert score(linker.predict_examples(held_out, parses), held_out).recall > 0.9


def test_folds_hold_out_whole_groups_unless_one_is_most_of_the_data(examples):
    grouped = [example._replace(source=str(number % 7)) for number, example in enumerate(examples)]
    assert len(set(zip(noise.assign_folds(grouped), (example.source for example in grouped), strict=True))) == 7
    assert set(noise.assign_folds(examples)) == set(range(noise.FOLDS))


def test_too_few_labels_are_explained(examples):
    with pytest.raises(SituateError, match=r"at least 50 labelled verbs, and there are 30"):
        train(PRESETS["cnn"], examples[:30])
    with pytest.raises(SituateError, match=r"at least 20"):
        train(PRESETS["bilstm"], [], parent=starter())
    with pytest.raises(SituateError, match="None of the 100 labelled verbs has a location"):
        train(PRESETS["bilstm"], examples[1::2])
    with pytest.raises(SituateError, match="cannot start from"):
        train(PRESETS["cnn"], examples, parent=starter())
    with pytest.raises(SituateError, match="epochs must be above zero"):
        Settings("bilstm", epochs=0)


def test_calibration_brings_confidence_to_the_share_that_is_right(examples):
    overconfident = [Prediction((), (), 0.99)] * len(examples)
    calibration = fit_calibration(overconfident, examples, {})
    assert calibration_error(overconfident, examples) == pytest.approx(0.49)
    assert calibrated(overconfident[0], calibration).confidence == pytest.approx(0.5, abs=0.02)


def test_cached_sentences_are_not_parsed_again_and_a_damaged_cache_is_harmless(held_out, tmp_path, monkeypatch):
    first = starter().predict_examples(held_out, tmp_path)
    parse, parsed = text.parse, []
    monkeypatch.setattr(text, "parse", lambda sentences: parsed.extend(sentences) or parse(sentences))
    assert (starter().predict_examples(held_out, tmp_path), parsed) == (first, [])
    (tmp_path / parses_module.CACHE_FILE).write_text("not a database" * 100)
    assert starter().predict_examples(held_out, tmp_path) == first
    assert len(parsed) == len({example.sentence for example in held_out})


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("weights.safetensors", lambda data: data[:1000], "damaged"),
        ("weights.safetensors", lambda data: data[:-8] + b"12345678", "checksum"),
        ("card.json", lambda data: data[:100], "damaged"),
        ("card.json", lambda data: b"[]", "damaged"),
        ("card.json", lambda data: data.replace(b'"layers": ', b'"layers": 1'), "damaged"),
        ("card.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "later Situate"),
        ("card.json", lambda data: data.replace(b"core_web_md", b"core_web_lg"), "spaCy pipeline"),
    ],
)
def test_damaged_models_are_refused(name, damage, words, tmp_path):
    shutil.copytree(STARTER, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    with pytest.raises(SituateError, match=words):
        load_linker(tmp_path)
