"""One spelling of a sentence for the models to read, whatever its quotes, spacing and capitals."""

import re
import unicodedata
from collections.abc import Sequence

from modeling import text
from modeling.spans import Tokenised

_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", " ")
)
_NAMES = text.PLACE_LABELS | {"NORP", "PERSON"}
_SMALL_WORD = re.compile(r"the|an?|and|but|n?or|in|on|at|of|to|for|from|by|with|as|near|into|over|amid|via|al|el")


def straighten(sentence: str) -> str:
    """Plain quotes and hyphens, and spaces for invisible marks. Every character keeps its position."""
    return sentence.translate(_PUNCTUATION)


def needs_recasing(words: Sequence[str]) -> bool:
    """Whether capitals say nothing about names here, as in a headline or in text that is all in one case."""
    initials = [word[0] for word in words if word.isalpha() and len(word) > 1 and not _SMALL_WORD.fullmatch(word)]
    if len(initials) < 2:
        return False
    return not any(map(str.islower, initials)) or all(word == word.lower() for word in words)


def plain(sentence: Tokenised) -> Tokenised:
    """The same tokens, so token numbers carry over, as a newspaper's body text would spell them."""
    words = [
        unicodedata.normalize("NFC", "".join(straighten(word).split())).replace("\xad", "") or word
        for word in sentence.words
    ]
    if needs_recasing(words):
        words = _recased(sentence, words)
    return _respelled(sentence, words)


def _recased(sentence: Tokenised, words: list[str]) -> list[str]:
    (doc,) = text.parse([_respelled(sentence, [word.lower() for word in words])])
    shouted = all(word == word.upper() for word in words)
    recased = []
    for token, word in zip(doc, words, strict=True):
        is_name = token.pos_ == "PROPN" or token.ent_type_ in _NAMES or not token.has_vector
        if word.isupper() and len(word) > 1 and (not shouted or (is_name and (len(word) == 2 or "." in word))):
            recased.append(word)
        elif token.i == 0 or (is_name and not token.is_stop):
            recased.append(word.capitalize())
        else:
            recased.append(token.text)
    return recased


def _respelled(sentence: Tokenised, words: list[str]) -> Tokenised:
    pieces, offsets, length, previous_end = [], [], 0, None
    for (start, end), word in zip(sentence.tokens, words, strict=True):
        gap = "" if previous_end in (None, start) else " "
        pieces.append(gap + word)
        length += len(pieces[-1])
        offsets += [length - len(word), length]
        previous_end = end
    return Tokenised("".join(pieces), tuple(offsets))
