import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.entities.conll import WNUT, read_conll
from modeling.entities.scoring import entity_scores
from modeling.entities.words import split_post
from modeling.errors import SituateError

POSTS = [(["Go", "Red", "Owls"], ["O", "B-SPORT-TEAM", "I-SPORT-TEAM"]), (["#", "Ségou"], ["O", "B-GEO-LOC"])]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "labels").write_bytes(text.encode(encoding))
    return list(read_conll(tmp_path / "labels"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Go\tO\nRed\tB-sportsteam\nOwls\tI-sportsteam\n\n#\tO\nSégou\tB-geo-loc\n\n", "utf-8"),
        ("Go O\r\nRed B-SPORT-TEAM\r\nOwls E-SPORT-TEAM\r\n\t\r\n\r\n# O\r\nSégou S-LOC", "utf-16"),
        (
            "-DOCSTART- -X- O\n\n# id = 1\nGo VB O\nRed JJ I-sportsteam\nOwls NN I-sportsteam\n\n# X O\nSégou NN I-LOC",
            "cp1252",
        ),
    ],
)
def test_every_dialect(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == POSTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Go O\nOwls", "line 2: a line needs a word and its label"),
        ("Go Owls", "line 1: “Owls” is not a label"),
        ("Owls B-bird", "line 1: “bird” is not an entity type"),
        ("Go O\n" * 1_001, "line 1001: .*blank line"),
        ("\n", "holds no labelled words"),
    ],
    ids=range(5),
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(SituateError, match=message):
        read(tmp_path, text)


def test_an_entity_needs_its_words_and_its_type():
    gold = [[(0, 2, "PERSON"), (3, 4, "BAND")], [(0, 1, "BAND")]]
    scores = entity_scores([[(0, 1, "PERSON"), (3, 4, "BAND")], [(0, 1, "MOVIE"), (2, 3, "BAND")]], gold)
    assert (scores["precision"], scores["recall"]) == (1 / 4, 1 / 3)
    assert {row["type"]: row["f1"] for row in scores["types"] if row["entities"]} == {"PERSON": 0, "BAND": 0.5}


def test_words_of_a_post():
    post = "RT @a_b: AT&T's U.S. don't #Go!!! &lt;3 at 9:30 http://t.co/x?y"
    assert " ".join(split_post(post).words) == "RT @a_b : AT&T 's U.S. don't #Go !!! &lt; 3 at 9:30 http://t.co/x?y"


@given(st.text())
def test_words_keep_every_character_but_spaces(post):
    assert "".join(split_post(post).words) == "".join(post.split())


@pytest.mark.parametrize(("split", "posts"), [("train", 2_394), ("dev", 1_000), ("test", 3_850)])
def test_wnut_as_published(real_data, split, posts):
    path = real_data / "wnut16" / f"{split}.conll"
    assert hashlib.sha256(path.read_bytes()).hexdigest() == WNUT[split].sha256
    assert len(list(read_conll(path))) == posts
