"""The only place that loads spaCy. Importing this takes seconds, so the web process never does."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from modeling.downloads import spacy_pipeline
from modeling.errors import SituateError
from modeling.spans import Span, Tokenised

__all__ = ["Doc", "Token"]  # for annotations; the rest is defined here

PLACE_LABELS = frozenset({"GPE", "LOC", "FAC"})
WORDS_REMEMBERED = 30_000
_WORD_WITH_LEADING_SPACE = re.compile(r"\s*\S+")


@cache
def pipeline() -> Language:
    name = spacy_pipeline()
    try:
        return spacy.load(name)
    except OSError as error:
        raise SituateError(
            f"Could not load the spaCy pipeline {name}. Correct SITUATE_SPACY_PIPELINE if you set it; "
            "otherwise delete that folder, and Situate downloads it again."
        ) from error


def pipeline_name() -> str:
    meta = pipeline().meta
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def tokenise(text: str) -> Tokenised:
    """spaCy's English tokens, without those that are white space. Needs no pipeline."""
    words = _WORD_WITH_LEADING_SPACE.findall(text.rstrip())
    return Tokenised(text, tuple(accumulate(chain.from_iterable(map(_offset_steps, words)))))


def token_edges(text: str) -> NDArray[np.int64]:
    """The `offsets` of `tokenise`, for a text with a line break in place of each space. Quick where no word repeats."""
    starts, lengths = _tokenizer()(text).to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    is_word = np.array([not text[start].isspace() for start in starts.tolist()], bool)
    return np.c_[starts, starts + lengths][is_word].ravel()


def parse(sentences: Iterable[Tokenised], without: Collection[str] = ()) -> Iterator[Doc]:
    """A Doc per sentence with exactly its tokens, so that token numbers mean the same in both."""
    nlp = pipeline()
    docs = (Doc(nlp.vocab, words=sentence.words, spaces=_spaces(sentence)) for sentence in sentences)
    return nlp.pipe(docs, batch_size=64, disable=list(without))


def add_entities(docs: Sequence[Doc]) -> None:
    """Finish those Docs that were parsed without "ner", which takes half of the time."""
    nlp, bare = pipeline(), [doc for doc in docs if not doc.has_annotation("ENT_IOB")]
    deque(nlp.pipe(bare, batch_size=64, disable=[name for name in nlp.pipe_names if name != "ner"]), maxlen=0)


def forgetting_rare_words() -> AbstractContextManager[object]:
    """spaCy remembers every word that it meets. No Doc made in here may be used afterwards."""
    vocabulary = pipeline().vocab
    return vocabulary.memory_zone() if len(vocabulary) > WORDS_REMEMBERED else nullcontext()


def has_a_name(doc: Doc) -> bool:
    return any(token.pos_ == "PROPN" or (token.i and not token.text.islower() and token.is_alpha) for token in doc) or (
        doc[0].pos_ in ("NOUN", "ADJ") and doc[0].is_oov
    )


def event_verbs(doc: Doc) -> list[Span]:
    """Every verb but "to be" and auxiliaries, as in Halterman 2019."""
    return [
        Span(token.i, token.i + 1)
        for token in doc
        if token.pos_ == "VERB" and token.lemma_.lower() != "be" and token.dep_ not in ("aux", "auxpass")
    ]


def named_places(doc: Doc) -> list[Span]:
    return [Span(entity.start, entity.end) for entity in doc.ents if entity.label_ in PLACE_LABELS]


@cache
def _tokenizer() -> Tokenizer:
    # A bare vocabulary, since a new word's shape, prefix and the like cost more than splitting it.
    return spacy.blank("en", vocab=Vocab()).tokenizer


@lru_cache(maxsize=500_000)
def _offset_steps(word: str) -> tuple[int, ...]:
    # spaCy splits each white-space-separated word on its own, and words repeat, so most need no Doc at all.
    bare = word.lstrip()
    steps = [step for token in _tokenizer()(bare) for step in (0, len(token))]
    return (len(word) - len(bare), *steps[1:])


def _spaces(sentence: Tokenised) -> list[bool]:
    gaps = [following.start > token.end for token, following in pairwise(sentence.tokens)]
    return [*gaps, False] if sentence.offsets else []
