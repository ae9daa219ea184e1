import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.sentences import split_sentences
from modeling.spans import MAX_SENTENCE_CHARACTERS


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Rebels took Gao.| Nobody was hurt!| Why?| 12 people fled.",
        "Lt. Col. J. R. Smith met Mr. Diallo in St. Louis on Jan. 5 at 3 p.m. Monday.",
        "The U.S. Army left.| It returned to the U.S.| The base closed.",
        "SPRINGFIELD, Ill. (AP) — Farmers marched 3.5 km.| Police watched.",
        "BEIRUT, Aug. 4 (Reuters) - A blast hit the port.",
        '"We will stay.|  We will fight," he said.| “Go home.”| (Few did.)| They stayed.',
        '"Who fired?" Ali asked.| "Run!" she cried.',
        "Shells hit Homs.| al-Qusayr was spared.",
        "It fell in 2012.[4]| It was retaken.",
        "It fell. [4]| It was retaken.\n [5]",
        "He said no.| Troops came from Route No. 5 and example.org.",
        "Sen. Roe (D-Calif.) Tuesday visited Washington, D.C. and left.",
        "Rebels take Gao|\n\nThey came at dawn|\n\nUpdate:|\r\n\r\nThey left",
        "Rebels take Gao|\nRebels entered the town at dawn on Monday, and met no resistance.",
        "The demands:|\n1. Bread for Gao|\n2. Peace|\n- and water",
        "Troops came from\nGao and went on\nto Mopti.",
        "部队进入了加奥。|无人受伤。",
    ],
)
def test_news_text(marked):
    assert sentences(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("width", range(40, 110, 7))
def test_hard_wrapping_changes_nothing(width):
    story = (
        "United Nations Secretary General Ana Costa told French President Luc Martin on Monday that Malian Army "
        "units had left Gao, Kidal and Timbuktu. Northern Command Chief Gen. Oumar Keita denied it. Talks resume "
        "in New York City next Tuesday."
    )
    wrapped = sentences(textwrap.fill(story, width))
    assert [" ".join(sentence.split()) for sentence in wrapped] == sentences(story)
    assert len(wrapped) == 3


@pytest.mark.parametrize("unit", ["word, ", "x", ".", " ", "\n", "A. ", '."', ". ("])
def test_endless_text_is_cut_to_the_limit(unit):
    text = f"Start {unit * 30_000} end"
    spans = split_sentences(text)
    assert max(end - start for start, end in spans) <= MAX_SENTENCE_CHARACTERS
    assert spans[-1].end == len(text)


@given(st.lists(st.sampled_from([*".!?\"')(\n\r -1", "Mr", "U.S", "The", "gao", "\n\n", "\u2029", "。", "[2]"])))
def test_sentences_hold_all_but_white_space_in_order(pieces):
    text = "".join(pieces)
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences(text))
    assert all(first.end <= second.start for first, second in pairwise(split_sentences(text)))
