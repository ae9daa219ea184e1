"""Linking for callers who have characters, not tokens."""

from collections.abc import Iterable, Iterator
from itertools import tee

from modeling.errors import SituateError
from modeling.linking.linker import Linker
from modeling.linking.predictions import Prediction
from modeling.linking.spelling import straighten
from modeling.spans import MAX_SENTENCE_CHARACTERS, Span, Tokenised, checked_span
from modeling.text import tokenise


def read_request(text: object, trigger: object) -> tuple[Tokenised, Span]:
    """An untrusted sentence and `[start, end]` of its verb in code points, as tokens."""
    if not isinstance(text, str):
        raise SituateError("The text must be a string.")
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise SituateError(
            f"The text has {len(text):,} characters, and a sentence may have {MAX_SENTENCE_CHARACTERS:,}. "
            "Use extract for whole documents."
        )
    characters = checked_span(trigger, len(text))
    # Half of a surrogate pair is valid in JSON, but not in spaCy.
    sentence = tokenise(straighten(text.encode(errors="replace").decode()))
    return sentence, sentence.tokens_at(characters)


def link(linker: Linker, requests: Iterable[tuple[Tokenised, Span]]) -> Iterator[Prediction]:
    """A prediction per request of `read_request`, with its locations in code points of the original text. Lazy."""
    asked, again = tee(requests)
    predictions = linker.predict((sentence, [trigger]) for sentence, trigger in asked)
    for (prediction,), (sentence, _) in zip(predictions, again, strict=True):
        yield prediction._replace(locations=tuple(map(sentence.characters, prediction.locations)))
