import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import SituateError
from modeling.linking.examples import Example, read_examples, sentence_hash, write_examples
from modeling.linking.mistakes import FACETS, Kind, mistakes, sliced_scores
from modeling.linking.splits import Lookalikes, split
from modeling.scores import score_item
from modeling.spans import Span, Tokenised, runs

GOLD = "Rebels seized the northern town of Gao on Monday after a short battle, the army said."


def bare(text, document=""):
    return Example(Tokenised(text, (0, 1)), Span(0, 1), (), document=document)


def test_the_web_process_can_import_these_without_torch_or_spacy():
    modules = ["examples", "splits", "settings", "cards", "predictions", "mistakes", "published"]
    code = (
        f"import sys; from modeling.linking import {', '.join(modules)}; print({{'torch', 'spacy'}} & {{*sys.modules}})"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_examples_come_back_from_a_snapshot_unchanged(label, tmp_path):
    examples = [
        label("🔥 Jets hit\u2028Port  Sudan\r\n", "hit", "Port  Sudan", annotator="a", source="s", document="d")
    ]
    digest = write_examples(tmp_path / "train.jsonl", examples)
    assert list(read_examples(tmp_path / "train.jsonl")) == examples
    assert digest != write_examples(tmp_path / "other.jsonl", examples * 2)


@pytest.mark.parametrize(("line", "words"), [('{"format": 1, "te', "line 1"), ('{"format": 2}', "later Situate")])
def test_an_unreadable_snapshot_is_explained(tmp_path, line, words):
    (tmp_path / "train.jsonl").write_text(line)
    with pytest.raises(SituateError, match=words):
        list(read_examples(tmp_path / "train.jsonl"))


def test_hashes_ignore_spelling_and_never_change():
    assert sentence_hash(" ARMY took  Bza’a\n") == sentence_hash("Army took Bza'a.") == "003b02365e114ecb"


@pytest.mark.parametrize(
    "text",
    [
        GOLD.upper() + "\n",
        GOLD.replace("Monday", "Tuesday"),
        "BAMAKO (Wire) - " + GOLD,
        "Rebels seized the northern town of Gao on Monday",
        f"{GOLD} It was the third town to fall in a week, and thousands of people have fled south towards the river, "
        "where aid agencies are struggling to find food, tents and clean water for all of those who arrive each day.",
    ],
)
def test_near_duplicates_of_gold_stay_out(text):
    assert split([bare(text)], [GOLD]) == ([], [], 1, 0)


@pytest.mark.parametrize("text", ["The army said.", "Floods closed the northern town of Kano on Friday, police said."])
def test_a_shared_phrase_is_no_duplicate(text):
    assert text not in Lookalikes([GOLD])


def test_new_labels_never_move_old_ones_and_documents_stay_together():
    examples = [bare(f"sentence {number}", f"story {number // 2}") for number in range(2_000)]
    early, late = split(examples[:1_000]), split(examples)
    assert set(early.dev) <= set(late.dev)
    assert set(early.train) <= set(late.train)
    assert 150 < len(late.dev) < 250
    assert not {example.document for example in late.dev} & {example.document for example in late.train}


def test_a_sentence_repeated_in_other_documents_is_not_on_both_sides():
    parts = split(bare(GOLD, f"story {number}") for number in range(50))
    assert parts.dev
    assert (parts.train, parts.like_dev) == ([], 50 - len(parts.dev))


@given(st.sets(st.integers(0, 5)), st.sets(st.integers(0, 5)))
def test_there_are_mistakes_exactly_when_the_match_is_not_exact(given_tokens, wanted_tokens):
    predicted, wanted = runs(given_tokens), runs(wanted_tokens)
    assert bool(mistakes(predicted, wanted)) != bool(score_item(predicted, wanted).exact)


def test_kinds_of_mistake_and_slices(label):
    assert mistakes([Span(0, 1), Span(8, 9)], [Span(0, 2), Span(4, 5)]) == [
        (Kind.BOUNDARY, (0, 2)),
        (Kind.MISSED, (4, 5)),
        (Kind.SPURIOUS, (8, 9)),
    ]
    examples = [label(GOLD, "said"), label(GOLD, "seized", "Gao"), label("Gao fell", "fell", "Gao")]
    slices = sliced_scores(FACETS["distance"], [(), (), [Span(0, 1)]], examples)
    assert [(name, score.exact) for name, score in slices.items()] == [
        ("1–3 tokens", 1),
        ("4–7 tokens", 0),
        ("No location", 1),
    ]
