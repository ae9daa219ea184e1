import pytest

from modeling import text
from modeling.errors import SituateError
from modeling.linking.cards import STARTER
from modeling.linking.loading import starter
from modeling.linking.raw_text import link, read_request

RUNNING_EXAMPLE = (
    "After establishing a foothold in the northern Aleppo towns of Tadif and Al-Bab, the Turkish Army and allied "
    "Syrian rebels launched an offensive on its neighbouring town of Bza'a, a spokesperson for Ankara said today."
)


def places(sentence, verb):
    start = sentence.lower().index(verb)
    (prediction,) = link(starter(), [read_request(sentence, [start, start + len(verb)])])
    assert all(0 < prediction.confidence <= confidence <= 1 for confidence in prediction.confidences)
    return [sentence[start:end] for start, end in prediction.locations]


@pytest.mark.parametrize(
    "respell",
    [
        str,
        str.upper,
        str.lower,
        str.title,
        lambda words: words.replace("'", "’"),
        lambda words: words.replace(" ", " \xa0\r\n"),
    ],
)
def test_the_papers_running_example_in_any_spelling(respell):
    sentence = f"\ufeff {respell(RUNNING_EXAMPLE)}\n"
    assert places(sentence, "establishing") == [respell("Tadif"), respell("Al-Bab")]
    assert places(sentence, "launched") == [respell("Bza'a")]
    assert places(sentence, "said") == []


@pytest.mark.parametrize(
    ("sentence", "verb", "wanted"),
    [
        ("Floods hit Chad", "hit", ["Chad"]),
        ("Fire broke out in Paris, TX", "broke", ["Paris"]),
        ("🔥🇸🇾 Jets hit Idlib \ud83d", "hit", ["Idlib"]),
        ("The leaders of France and Germany met in Geneva on Monday.", "met", ["Geneva"]),
        ("Troops entered Port  Sudan.", "entered", ["Port  Sudan"]),
        ("Run", "run", []),
    ],
)
def test_short_sentences_on_other_subjects_than_war(sentence, verb, wanted):
    assert places(sentence, verb) == wanted


def test_a_parsed_sentence_gets_the_same_answers_as_its_tokens():
    sentences = [text.tokenise(each) for each in (RUNNING_EXAMPLE, "No verb here", "REBELS TOOK GAO ON MONDAY")]
    verbs = [[(1, 2), (23, 24)], [], [(1, 2)]]
    from_tokens = list(starter().predict(zip(sentences, verbs, strict=True)))
    assert list(map(len, from_tokens)) == [2, 0, 1]
    assert list(starter().predict(zip(text.parse(sentences), verbs, strict=True))) == from_tokens


@pytest.mark.parametrize(
    ("sentence", "verb", "words"),
    [
        (None, [0, 1], "must be a string"),
        ("Jets hit Idlib", [5, 80], "outside the sentence"),
        ("Jets hit Idlib", [4, 5], "only white space"),
        ("Jets hit Idlib", "hit", "two whole numbers"),
        ("word " * 1_001, [0, 4], "5,005 characters"),
    ],
)
def test_bad_requests_are_explained(sentence, verb, words):
    with pytest.raises(SituateError, match=words):
        read_request(sentence, verb)


def test_the_starter_is_small():
    assert sum(path.stat().st_size for path in STARTER.iterdir()) < 5_000_000


def test_the_starter_never_learned_a_gold_or_development_sentence(real_data):
    from benchmarks.linking_corpus import load_corpus

    corpus, card = load_corpus(), starter().card
    assert len(card.unseen(corpus.gold + corpus.dev)) == len(corpus.gold + corpus.dev)
    assert len(card.unseen(corpus.train)) == 0
    assert not card.has_learned(RUNNING_EXAMPLE)
