"""The verbs and places that get a key of their own."""

import re
from functools import lru_cache

from annotation.models import Project
from modeling.spans import Span, covered, runs
from modeling.text import Doc, event_verbs, named_places, parse, tokenise

_NEVER_PLACES = {"DATE", "TIME", "NORP", "LANGUAGE"}


def verbs_of(project: Project, doc: Doc) -> list[Span]:
    if project.verb_source != Project.VerbSource.DICTIONARY:
        return event_verbs(doc)
    found = []
    for token in doc:
        forms = {token.lemma_.lower(), token.lower_}
        # Headlines' verbs are often tagged as nouns, so the dictionary's word also counts where it heads the sentence.
        if token.pos_ == "VERB" or token.dep_ == "ROOT":
            following = [word.lower_ for word in doc[token.i + 1 :]]
            if any(
                forms & first and following[: len(rest)] == rest for first, rest in _entries(project.verb_dictionary)
            ):
                found.append(Span(token.i, token.i + 1))
    return found


def places_of(doc: Doc) -> list[Span]:
    """spaCy's places, and other names that stand where a place could: it takes many a village for a person."""
    named = [Span(start + (doc[start].lower_ == "the"), end) for start, end in named_places(doc)]
    taken = covered(named)
    names = {t.i for t in doc if t.pos_ == "PROPN" and t.ent_type_ not in _NEVER_PLACES and t.i not in taken}
    others = [span for span in runs(names) if doc[span.start : span.end].root.dep_ in ("pobj", "dobj", "conj", "appos")]
    return sorted(span for span in (*named, *others) if span.start < span.end)


@lru_cache(maxsize=8)
def _entries(dictionary: str) -> list[tuple[set[str], list[str]]]:
    """For each entry, the forms of its verb, and the words that must follow, as in "take over"."""
    phrases = [phrase.strip().lower().removeprefix("to ") for phrase in re.split(r"[,;\t\r\n]", dictionary)]
    # After a subject, spaCy reads a lone word as a verb, and so finds its stem.
    docs = parse(tokenise(f"They {phrase} it") for phrase in phrases if phrase)
    return [({doc[1].lower_, doc[1].lemma_.lower()}, [token.lower_ for token in doc[2:-1]]) for doc in docs]
