"""The only place that loads spaCy. Importing this takes seconds, so the web process never does."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Token

from modeling.downloads import spacy_pipeline
from modeling.errors import SituateError
from modeling.spans import Span, Tokenised

__all__ = ["Doc", "Token", "event_verbs", "named_places", "parse", "pipeline", "pipeline_name", "tokenise"]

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


def parse(sentences: Iterable[Tokenised], without: Collection[str] = ()) -> Iterator[Doc]:
    """A Doc per sentence with exactly its tokens, so that token numbers mean the same in both."""
    nlp = pipeline()
    docs = (Doc(nlp.vocab, words=sentence.words, spaces=_spaces(sentence)) for sentence in sentences)
    return nlp.pipe(docs, batch_size=64, disable=list(without))


def add_entities(docs: Sequence[Doc]) -> None:
    """Finish Docs that were parsed without "ner", which takes half of the time."""
    deque(pipeline().get_pipe("ner").pipe(docs, batch_size=64), maxlen=0)  # type: ignore[attr-defined]


def forgetting_rare_words() -> AbstractContextManager[object]:
    """spaCy remembers every word that it meets. No Doc made in here may be used afterwards."""
    vocabulary = pipeline().vocab
    return vocabulary.memory_zone() if len(vocabulary) > WORDS_REMEMBERED else nullcontext()


@lru_cache(maxsize=10_000)
def word_forms(word: str, part_of_speech: str) -> frozenset[str]:
    """Every form of a "verb" or "noun" that is given in any form, and a few that are no words."""
    known, irregular, endings = _inflection(part_of_speech)
    stems = [word[: -len(old)] + new for old, new in endings if word.endswith(old)]
    stems += [stem[:-1] for stem in stems if stem[-2:] == stem[-1:] * 2]
    is_base = word in known and not (part_of_speech == "noun" and word.endswith("s"))
    bases = {word} if is_base else {word, *irregular.get(word, [stem for stem in stems if stem in known][:1])}
    forms = {form for form, lemmas in irregular.items() if not bases.isdisjoint(lemmas)}
    for base in bases:
        forms |= {base, f"{base}s", f"{base[:-1]}ies" if base[-1] == "y" else base}
        forms |= {f"{base}es"} if base.endswith(("s", "x", "z", "ch", "sh", "o")) else set()
        if part_of_speech == "noun":
            forms.add(re.sub("man$", "men", base))
        else:
            # The table lists those that double a consonant, and then "stared" is no form of "star".
            stem = base + base[-1] if f"{base}{base[-1]}ed" in forms and base[-1] != "l" else base.removesuffix("e")
            forms |= {f"{stem}ed", f"{stem}ing", f"{base}ing" if base[-1] == "e" else base}
            forms.add(f"{base[:-1]}ied" if base[-1] == "y" else base)
    return frozenset(forms)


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
def _inflection(part_of_speech: str) -> tuple[frozenset[str], dict[str, list[str]], list[list[str]]]:
    lookups = pipeline().get_pipe("lemmatizer").lookups  # type: ignore[attr-defined]
    known, irregular, endings = (lookups.get_table(f"lemma_{n}")[part_of_speech] for n in ("index", "exc", "rules"))
    return frozenset(known), irregular, endings


@cache
def _tokenizer() -> Tokenizer:
    nlp = spacy.blank("en")
    # A new word's shape, prefix and the like cost more than splitting it.
    nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return nlp.tokenizer


@lru_cache(maxsize=500_000)
def _offset_steps(word: str) -> tuple[int, ...]:
    # spaCy splits each white-space-separated word on its own, and words repeat, so most need no Doc at all.
    bare = word.lstrip()
    steps = [step for token in _tokenizer()(bare) for step in (0, len(token))]
    return (len(word) - len(bare), *steps[1:])


def _spaces(sentence: Tokenised) -> list[bool]:
    gaps = [following.start > token.end for token, following in pairwise(sentence.tokens)]
    return [*gaps, False] if sentence.offsets else []
