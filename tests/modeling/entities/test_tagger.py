from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from modeling.entities.labels import LabelledPost
from modeling.entities.settings import TaggerSettings
from modeling.entities.stand_in import StandIn
from modeling.entities.tagger import CARD, LABELS, WINDOW, Tagger, decode
from modeling.errors import SituateError

NAMES = {"Lagos": "GEO-LOC", "San Diego": "GEO-LOC", "Owls": "SPORT-TEAM", "Marie Curie": "PERSON"}
BEFORE, AFTER = ["love", "so tired of", "@user look"], ["today", "again !", "so much"]


def labelled(before, name, after):
    inside = [f"{'I' if position else 'B'}-{NAMES[name]}" for position in range(len(name.split()))]
    labels = ["O"] * len(before.split()) + inside + ["O"] * len(after.split())
    return LabelledPost(f"{before} {name} {after}".split(), labels)


POSTS = [labelled(*parts) for parts in product(BEFORE, [*NAMES, ""], AFTER)]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word.lower() for post in POSTS for word in post.words} | {"@", "user"})
    vocabulary = {word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    encoder = BertModel(BertConfig(vocab_size=len(vocabulary), **shape))
    torch.nn.init.normal_(encoder.get_input_embeddings().weight)
    encoder.save_pretrained(folder)
    return TaggerSettings(str(folder), epochs=12, batch_size=8, learning_rate=3e-3)


@pytest.fixture(scope="module")
def tagger(settings):
    return Tagger.fit(POSTS, POSTS[::3], settings)


def quoted(tagger, posts):
    return [
        [(post[start:end], kind) for start, end, kind in entities]
        for post, entities in zip(posts, tagger.tag(posts), strict=True)
    ]


def test_it_learns_and_reports_a_curve(tagger):
    assert tagger.evaluate(POSTS)["f1"] == 1
    assert [point["epoch"] for point in tagger.history] == list(range(1, 13))
    assert tagger.history[-1]["dev_f1"] == 1
    assert "BAND" in tagger.missing_types and "PERSON" not in tagger.missing_types


def test_entities_slice_the_post_as_it_was_written(tagger):
    posts = ["@someone  look\r\nSan  Diego again!", "", "   ", "love today", "love Owls today", "love Owls today"]
    owls = [("Owls", "SPORT-TEAM")]
    assert quoted(tagger, posts) == [[("San  Diego", "GEO-LOC")], [], [], [], owls, owls]
    assert tagger.tag([]) == []


def test_a_name_past_the_encoders_limit_is_found(tagger):
    assert quoted(tagger, ["today " * WINDOW * 10 + "love Lagos today"]) == [[("Lagos", "GEO-LOC")]]


def test_the_screen_stops_only_posts_without_names(tagger):
    assert tagger.screen.passes(tagger.encoder, [post.words for post in POSTS]) == [bool(p.entities) for p in POSTS]


def test_a_saved_tagger_gives_the_same_answers(tagger, tmp_path):
    tagger.save(tmp_path)
    loaded = Tagger.load(tmp_path)
    assert loaded.evaluate(POSTS) == tagger.evaluate(POSTS)
    assert (loaded.history, loaded.missing_types) == (tagger.history, tagger.missing_types)
    (tmp_path / CARD).write_text('{"format": 1}')
    with pytest.raises(SituateError, match="damaged"):
        Tagger.load(tmp_path)


def test_too_few_entities_are_refused_before_any_download(settings):
    with pytest.raises(SituateError, match="at least 20 labelled entities"):
        Tagger.fit(POSTS[:3], settings=replace(settings, encoder="nowhere"))


def test_doubt_between_types_neither_hides_nor_splits_a_name():
    words = [
        {"O": 0.35, "B-BAND": 0.33, "B-PERSON": 0.32},
        {"I-PERSON": 0.6, "I-BAND": 0.4},
        {"O": 1},
        {"O": 0.4, "B-MOVIE": 0.2, "B-BAND": 0.2, "B-PRODUCT": 0.2},
    ]
    assert decode(np.array([[word.get(label, 0) for label in LABELS] for word in words])) == [(0, 2, "PERSON")]


def test_the_stand_in_uses_the_papers_types_and_names_those_it_lacks():
    found = quoted(StandIn(), ["🔥 @USER_12ab Barack Obama is in Chicago on Monday", ""])
    assert found == [[("Barack Obama", "PERSON"), ("Chicago", "GEO-LOC")], []]
    assert StandIn.missing_types == ("MOVIE", "BAND", "TV-SHOW", "SPORT-TEAM")
