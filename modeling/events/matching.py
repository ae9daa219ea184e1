"""Finds the verbs that fit an event type, on the dependency parse.

A term matches by its written forms, not by the parser's lemma. So a sentence that lacks them cannot match, and need
not be parsed.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lemminflect import getAllInflections, getAllInflectionsOOV, getAllLemmas, getLemma

from modeling.events.types import ANY_PLACE, EventType, Rule
from modeling.text import Token

_WORD = re.compile(r"\w+")
_RELATIVE = frozenset({"that", "which", "who", "whom"})
IsPlace = Callable[[Token], bool]


class Term(NamedTuple):
    before: tuple[str, ...]  # "air" of "air strike", "counter" of "counter-attack"
    forms: frozenset[str]
    particles: tuple[str, ...] = ()  # "out" of "carry out", which may stand apart from its verb

    def tokens_ending_at(self, token: Token) -> range | None:
        """The tokens that spell this term, given one that ends in one of its forms."""
        start, words = token.i, _WORD.findall(token.lower_)[:-1]
        while len(words) < len(self.before) and start > 0:
            start -= 1
            words = _WORD.findall(token.doc[start].lower_) + words
        return range(start, token.i + 1) if tuple(words) == self.before else None


class Terms:
    def __init__(self, terms: Sequence[str], part_of_speech: str) -> None:
        self.is_open = not terms
        self.takes_places = ANY_PLACE in terms
        self.by_form: dict[str, list[Term]] = {}
        for term in (_read_term(text, part_of_speech) for text in terms if text != ANY_PLACE):
            for form in term.forms:
                self.by_form.setdefault(form, []).append(term)

    def may_occur(self, words: set[str]) -> bool:
        present = (term for form in self.by_form.keys() & words for term in self.by_form[form])
        return self.is_open or self.takes_places or any(words.issuperset(t.before + t.particles) for t in present)

    def fit(self, arguments: Iterator[Token], is_place: IsPlace) -> bool:
        return self.is_open or any(self._names(token) or (self.takes_places and is_place(token)) for token in arguments)

    def _names(self, argument: Token) -> bool:
        # The parser may take any word of a phrase for its head.
        return any(
            argument.i in (term.tokens_ending_at(last) or ())
            for last in argument.doc[argument.i : argument.i + 5]
            for term in self.by_form.get(_last_word(last), ())
        )


class Pattern:
    def __init__(self, name: str, rule: Rule) -> None:
        self.name = name
        self.verbs = Terms(rule.verbs, "VERB")
        self.subjects, self.objects = Terms(rule.subjects, "NOUN"), Terms(rule.objects, "NOUN")

    def fits(self, verb: Token, is_place: IsPlace) -> bool:
        return any(
            term.tokens_ending_at(verb)
            and _has_particles(verb, term.particles)
            and self.subjects.fit(_widened(_subjects(verb)), is_place)
            and self.objects.fit(_widened(_objects(verb, term.particles)), is_place)
            for term in self.verbs.by_form.get(verb.lower_, ())
        )


class Matcher:
    def __init__(self, types: Sequence[EventType]) -> None:
        self.patterns = [Pattern(each.name, rule) for each in types for rule in each.rules]
        self.verb_forms = frozenset(form for pattern in self.patterns for form in pattern.verbs.by_form)

    def may_match(self, text: str) -> bool:
        """False only if no parse of this text could match."""
        words = set(_WORD.findall(text.lower().replace("\xad", "")))
        return not self.verb_forms.isdisjoint(words) and any(
            all(terms.may_occur(words) for terms in (pattern.verbs, pattern.subjects, pattern.objects))
            for pattern in self.patterns
        )

    def types_of(self, verb: Token, is_place: IsPlace) -> list[str]:
        if verb.lower_ not in self.verb_forms or verb.dep_ == "amod":  # "the captured town" reports no capture
            return []
        return list(dict.fromkeys(pattern.name for pattern in self.patterns if pattern.fits(verb, is_place)))


@lru_cache(maxsize=10_000)
def word_forms(word: str, part_of_speech: str) -> frozenset[str]:
    """Every form of a "VERB" or "NOUN" that is given in any form."""
    known = getAllLemmas(word, part_of_speech).get(part_of_speech, ())
    if part_of_speech == "VERB" and word in known:
        known = (word,)  # "wound" is no form of "wind" here
    forms = {word}
    for lemma in known or (word, *getLemma(word, part_of_speech)):
        inflected = getAllInflections(lemma, part_of_speech) or getAllInflectionsOOV(lemma, part_of_speech)
        forms.update([lemma], *inflected.values())
    return frozenset(forms)


def _read_term(text: str, part_of_speech: str) -> Term:
    head, _, particles = text.removeprefix("to ").partition(" ") if part_of_speech == "VERB" else (text, "", "")
    *before, last = _WORD.findall(head)
    return Term(tuple(before), word_forms(last, part_of_speech), tuple(_WORD.findall(particles)))


def _last_word(token: Token) -> str:
    return "".join(_WORD.findall(token.lower_)[-1:])  # "U.S." is one token of two words


def _has_particles(verb: Token, particles: Sequence[str]) -> bool:
    near = {token.lower_ for token in (*verb.rights, *verb.doc[verb.i + 1 : verb.i + 1 + len(particles)])}
    return near.issuperset(particles)


def _children(token: Token, *roles: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in roles]


def _is_passive(verb: Token) -> bool:
    if _children(verb, "auxpass", "nsubjpass", "agent"):
        return True
    if verb.tag_ != "VBN" or _children(verb, "dobj", "aux"):
        return False
    return verb.dep_ in ("acl", "advcl") or (verb.dep_ == "conj" and _is_passive(verb.head))


def _grammatical_subjects(verb: Token) -> list[Token]:
    own = _children(verb, "nsubj", "nsubjpass")
    if verb.dep_ in ("acl", "relcl") and all(token.lower_ in _RELATIVE for token in own):
        return [verb.head]
    if own or verb.dep_ not in ("conj", "xcomp", "advcl", "pcomp"):
        return own
    return _grammatical_subjects(verb.head.head if verb.dep_ == "pcomp" else verb.head)


def _subjects(verb: Token) -> list[Token]:
    """Who acts, in the passive too."""
    if _is_passive(verb):
        return [actor for by in _children(verb, "agent") for actor in _children(by, "pobj")]
    return _grammatical_subjects(verb)


def _objects(verb: Token, particles: Sequence[str]) -> list[Token]:
    objects = _children(verb, "dobj")
    objects += [noun for word in verb.rights if word.lower_ in particles for noun in _children(word, "pobj")]
    if _is_passive(verb):
        return objects + _grammatical_subjects(verb)
    if verb.dep_ == "relcl" and all(token.lower_ in _RELATIVE for token in objects):
        has_own_subject = any(token.lower_ not in _RELATIVE for token in _children(verb, "nsubj"))
        return [verb.head] if has_own_subject else []
    # "captured and burned the village"
    sharing = [other for other in _children(verb, "conj") if other.i == verb.i + 2]
    return objects or [noun for other in sharing for noun in _children(other, "dobj")]


def _widened(arguments: list[Token]) -> Iterator[Token]:
    """With the rest of a list, and what follows "of": "a wave of attacks and an offensive"."""
    for token in arguments:
        yield token
        after_of = [noun for word in token.rights if word.lower_ == "of" for noun in _children(word, "pobj")]
        yield from _widened(_children(token, "conj", "appos") + after_of)
