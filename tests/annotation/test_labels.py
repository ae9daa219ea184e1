"""Which labels count, and that they survive an export."""

import csv
import io
import json

import pytest

from annotation.events import Verdict
from annotation.exporting import export_labels
from annotation.gold import make_gold, remove_gold
from annotation.importing import import_labels
from annotation.labels import decide
from annotation.projects import create_project
from annotation.quality.warnings import warnings_of
from annotation.review.settling import settle
from tests import labelling, making
from webapp.training.linker.data import gold_is_model_labelled


def exported(project, format="situate", **options):
    return b"".join(export_labels(project, format, **options))


def test_a_verb_drawn_in_two_ways_goes_to_review_and_stays_one_verb(annotator, reviewer, tmp_path):
    project = annotator.project
    sentence = making.sentence(project, "Rebels took over Gao from Kidal")
    kept = making.label(sentence, "took", "Gao")
    making.answer(annotator, sentence, kept)
    last = making.answer(reviewer, sentence, making.label(sentence, "took over", "Kidal"))
    assert {each.state for each in sentence.resolutions.all()} == {"disputed"}
    settle(reviewer, sentence, [kept.to_json()], last.pk)
    make_gold(sentence, "test")
    assert [item.label for item in sentence.gold_items.all()] == [kept]
    for resolved in (True, False):
        (tmp_path / "a.jsonl").write_bytes(exported(project, resolved=resolved))
        assert import_labels(create_project(f"Copy {resolved}"), tmp_path / "a.jsonl").added["gold"] == 1


def test_practice_counts_nowhere(annotator):
    project = annotator.project
    (sentence,) = labelling.gold(project, 1, "practice")
    making.answer(annotator, sentence, making.label(sentence, "hit"), kind="practice")
    remove_gold(sentence)
    assert not sentence.resolutions.exists() and project.tasks.get().free_slots == 1
    assert b"annotator" not in exported(project, "prodigy") + exported(project, resolved=True)


def test_a_settled_unsure_label_is_not_exported_as_resolved(reviewer):
    sentence = making.sentence(reviewer.project, "Jets hit Homs")
    decide(reviewer, sentence, [making.label(sentence, "hit")._replace(verdict=Verdict.UNSURE)])
    assert exported(reviewer.project, resolved=True, labelled_only=True) == b""


def test_offsets_slice_a_cell_that_was_made_safe(annotator):
    sentence = making.sentence(annotator.project, "-- Jets hit Homs")
    making.answer(annotator, sentence, making.label(sentence, "hit", "Homs"))
    (row,) = csv.DictReader(io.StringIO(exported(annotator.project, "csv").decode("utf-8-sig")))
    assert row["text"][slice(*json.loads(row["location_spans"])[0])] == "Homs"
    assert row["text"][int(row["verb_start"]) : int(row["verb_end"])] == "hit"


def test_a_models_labels_stay_model_labelled_as_gold(project, tmp_path):
    answer = {"annotator": "rule", "model_labelled": True, "events": [{"verb": [5, 8], "locations": [[9, 13]]}]}
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "Jets hit Homs", "answers": [answer]}))
    import_labels(project, tmp_path / "a.jsonl", as_gold="test")
    (tmp_path / "b.jsonl").write_bytes(exported(project))
    import_labels(copy := create_project("Copy"), tmp_path / "b.jsonl")
    assert gold_is_model_labelled(project) and gold_is_model_labelled(copy)


@pytest.mark.parametrize("name", ["ana (1).jsonl", "ana copy.jsonl", "ana - Copy.jsonl"])
def test_a_second_download_from_doccano_is_no_second_annotator(project, tmp_path, name):
    for path in (tmp_path / "ana.jsonl", tmp_path / name):
        path.write_text(json.dumps({"text": "Jets hit Homs", "label": [[5, 8, "VERB"], [9, 13, "LOCATION"]]}))
        import_labels(project, path)
    assert project.answers.count() == 1


def test_the_lead_hears_when_someone_has_seen_every_check(annotator):
    project = annotator.project
    labelling.sentences(project, 1)
    for sentence in labelling.gold(project, 2, "check"):
        assert not warnings_of(project)
        making.answer(annotator, sentence, making.label(sentence, "hit", "Homs"), kind="check")
    assert "has seen every hidden check" in warnings_of(project)[0].message
