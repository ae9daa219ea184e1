"""Which examples a model may learn from: a stable split, with nothing that resembles a gold sentence."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from modeling.linking.examples import Example, plain_words, sentence_hash

DEV_SHARE = 0.1
SHARED_PHRASES = 0.5  # of two sentences' three-word phrases, on average, for them to be near-duplicates
CONTAINED_PHRASES = 0.8  # or of the shorter one's, unless it is short enough to turn up by chance
SHORT = 6


class Split(NamedTuple):
    train: list[Example]
    dev: list[Example]
    like_gold: int  # left out because their sentence is, or nearly is, a gold sentence
    like_dev: int  # left out of training for the same reason


class Lookalikes:
    """`text in Lookalikes(texts)` says whether it is one of them, or a light edit or a large part of one."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sizes: list[int] = []
        self._holders: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, phrases in enumerate(map(_phrases, set(texts))):
            self._sizes.append(len(phrases))
            for phrase in phrases:
                self._holders[phrase].append(number)

    def __contains__(self, text: str) -> bool:
        phrases = _phrases(text)
        shared = Counter(chain.from_iterable(self._holders[phrase] for phrase in phrases & self._holders.keys()))
        for number, count in shared.items():
            sizes = len(phrases), self._sizes[number]
            if 2 * count >= SHARED_PHRASES * sum(sizes) or count >= max(SHORT, CONTAINED_PHRASES * min(sizes)):
                return True
        return False


def position(example: Example, salt: str = "") -> float:
    """From 0 to 1, by the document where it is known and else by the sentence, so other labels never move it."""
    key = example.document or sentence_hash(example.sentence.text)
    return int.from_bytes(hashlib.sha256(f"{salt}{key}".encode()).digest()[:6]) / 2**48


def split(examples: Iterable[Example], gold_texts: Iterable[str] = (), salt: str = "") -> Split:
    """`gold_texts` are the sentences of all gold items, whatever their use. Another `salt` gives another split."""
    gold = Lookalikes(gold_texts)
    given = list(examples)
    allowed = [example for example in given if example.sentence.text not in gold]
    rest: list[Example] = []
    dev: list[Example] = []
    for example in allowed:
        (dev if position(example, salt) < DEV_SHARE else rest).append(example)
    # Wire stories repeat sentences, so different documents are not enough to keep the two apart.
    held_out = Lookalikes(example.sentence.text for example in dev)
    train = [example for example in rest if example.sentence.text not in held_out]
    return Split(train, dev, len(given) - len(allowed), len(rest) - len(train))


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = plain_words(text) or [text.strip()]
    return set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}
