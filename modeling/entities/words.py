"""Splits a post into words the way that WNUT-16's posts are split, so that the tagger meets what it learnt from."""

import html
import re

from modeling.spans import Tokenised

_WORD = re.compile(
    r"""(?:https?://|www\.)\S+
    | &\#?\w{2,8};                       # &lt;
    | [@\#]\w+
    | (?:[^\W\d_]\.){2,}                 # U.S.
    | ['’][sS]\b
    | \w+(?:(?:[-&]|['’](?![sS]\b)|(?<=\d)[.,:/](?=\d))\w+)*
    | (?:(?![@\#&])[^\w\s])+
    | \S""",
    re.VERBOSE,
)
_HANDLE_OR_LINK = re.compile(r"@\w|https?://|www\.")


def split_post(post: str) -> Tokenised:
    return Tokenised(post, tuple(edge for word in _WORD.finditer(post) for edge in word.span()))


def is_handle_or_link(word: str) -> bool:
    return bool(_HANDLE_OR_LINK.match(word))


def as_read(word: str) -> str:
    """Handles and links would take much of the encoder's time, and are not labelled as names."""
    if is_handle_or_link(word):
        return "@user" if word.startswith("@") else "http"
    return html.unescape(word).replace("’", "'")
