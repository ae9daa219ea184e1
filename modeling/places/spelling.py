"""The forms under which names are compared. Stored files hold keys and sounds, so changing either changes FORMAT.

Each function takes many names at once: one pass over them all is several times faster than a pass over each.
"""

import re
import unicodedata
from collections.abc import Iterable

from anyascii import anyascii

_SHORT_WORDS = {" st ": " saint ", " ste ": " sainte ", " mt ": " mount ", " ft ": " fort ", "\n the ": "\n "}
_SPACES = re.compile("  +")
_BETWEEN_INITIALS = re.compile(" (?=[a-z] )(?<= [a-z] )")
_ARTICLES = re.compile(r" (?:[aeu]l|[ae](?:[dnrstz]|[dst]h))(?= [a-z])")
_LETTER_GROUPS = {
    "sch": "X", "sh": "X", "ch": "X", "kh": "K", "gh": "G", "dj": "j", "dzh": "j", "zh": "j", "th": "t", "dh": "d",
    "ph": "f", "x": "ks", "q": "k", "c": "k", "ee": "i", "oo": "u", "ou": "u", "y": "i", "w": "u", "h ": " ",
}  # fmt: skip
_REPEATS = re.compile(r"([a-zA-Z])(?=\1)")
_VOWEL_CLASSES = str.maketrans("eo", "iu", " ")
_CONSONANT_CLASSES = str.maketrans("gGKvp", "kkkfb", "aiu")


class _Folding(dict[int, str]):
    """Latin letters lose their accents. Other scripts stay, since 巴黎 in ASCII would make Paris a match for Bali."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in "'`´‘’‛′" or category in ("Mn", "Lm", "Cf"):
            folded = ""
        elif category[0] not in "LNM":
            folded = {"\n": " \n ", "&": " and "}.get(character, " ")
        elif unicodedata.name(character, "").startswith(("LATIN", "FULLWIDTH")):
            folded = re.sub("[^a-z0-9]", "", anyascii(character).lower())
        else:
            folded = unicodedata.normalize("NFKD", character.casefold())
            folded = "".join(part for part in folded if not unicodedata.combining(part))
        self[code] = folded
        return folded


_FOLDING = _Folding()


def keys(names: Iterable[str]) -> list[str]:
    """Without case, accents or punctuation: `Ta'izz` is `taizz`, `U.S.` is `us`, and `St. Paul` is `saint paul`."""
    text = "\n".join(["", *(name.replace("\n", " ") for name in names), ""]).translate(_FOLDING)
    text = _BETWEEN_INITIALS.sub("", _SPACES.sub(" ", text))
    for short, full in _SHORT_WORDS.items():
        text = text.replace(short, full)
    return [line.strip() for line in text.split("\n")[1:-1]]


def key(name: str) -> str:
    return keys([name])[0]


def spellings(name_keys: Iterable[str]) -> list[str]:
    """Without what transliterations disagree on most: `dayr az zawr` is `dairzaur`, and `deir ezzor` is `dirizur`."""
    return _spell(name_keys).split("\n")[1:-1]


def sounds(name_keys: Iterable[str]) -> list[str]:
    """Only the classes of the consonants: `dayr az zawr` and `deir ezzor` are both `drzr`."""
    return _REPEATS.sub("", _spell(name_keys).translate(_CONSONANT_CLASSES)).split("\n")[1:-1]


def neighbouring_sounds(sound: str) -> set[str]:
    """The sound itself, and all that differ from it by one consonant."""
    consonants = ("", *"bdfhjklmnrstzX")
    cuts = [(sound[:start], sound[start + skip :]) for start in range(len(sound) + 1) for skip in (0, 1)]
    return {before + consonant + after for before, after in cuts for consonant in consonants} - {""}


def _spell(name_keys: Iterable[str]) -> str:
    text = _ARTICLES.sub("", " \n ".join(["", *name_keys, ""]))
    for group, letter in _LETTER_GROUPS.items():
        text = text.replace(group, letter)
    return _REPEATS.sub("", text.translate(_VOWEL_CLASSES))
