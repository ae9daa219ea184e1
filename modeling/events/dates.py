"""An event's day: the story's, unless its own clause plainly names another."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from modeling.events.records import Event, Passage
from modeling.events.status import FUTURE, is_entailed
from modeling.text import Token

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "last night": -1}
_PART_OF_DAY = ("morning", "afternoon", "evening", "night")
_AHEAD = frozenset({"plan", "expect", "schedule", "due", "set", "go", "intend", "threaten", "vow", "prepare"})
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
# These make the day a limit, a habit, a name or another week's, which the story's date does not settle.
_NOT_PLAIN_BEFORE = re.compile(
    r"\b(?:since|until|till|by|before|after|from|through|between|for|of|every|each|a|one|the|first|second|"
    r"third|previous|following|black|good|bloody|easter|palm|ash|super|usa)(?: (?:early|late|last|next|this))? $"
)
_NOT_PLAIN_AFTER = re.compile(
    rf" (?:'s|(?:[,(] )?(?:the )?(?:{_MONTH}|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH})|(?:of )?(?:last|next) week|before)"
)


def dated(event: Event, passage: Passage) -> Event:
    day, words = _event_date(passage.doc[event.trigger.start], passage.date) if passage.date else (None, "")
    return event._replace(date=day, date_end=day, date_words=words)


def _event_date(verb: Token, story_date: date) -> tuple[date, str]:
    """The day, and the words that gave it, if any did."""
    for clause in _clauses(verb):
        for token in sorted(_own_words(clause), key=lambda token: abs(token.i - clause.i)):
            if found := _day(token, story_date, verb):
                return found
    return story_date, ""


def _clauses(verb: Token) -> Iterator[Token]:
    """The verb, then those that share its time: "stormed and took", "managed to take", "struck, killing"."""
    yield verb
    has_subject = any(child.dep_ in ("nsubj", "nsubjpass") for child in verb.children)
    is_result = verb.dep_ == "advcl" and verb.tag_ == "VBG" and verb.left_edge == verb and verb.i > verb.head.i
    is_part = verb.dep_ == "conj" or is_result or (verb.dep_ in ("xcomp", "advcl") and is_entailed(verb))
    if is_part and not has_subject:
        yield from _clauses(verb.head)


def _own_words(token: Token) -> Iterator[Token]:
    for child in token.children:
        if child.pos_ not in ("VERB", "AUX") and child.dep_ not in ("ccomp", "advcl", "relcl", "parataxis"):
            yield child
            yield from _own_words(child)


def _day(token: Token, story_date: date, verb: Token) -> tuple[date, str] | None:
    word, doc = token.lower_, token.doc
    if word not in _WEEKDAYS and word not in _DAYS_AWAY and word != "night":
        return None
    previous = doc[token.i - 1].lower_ if token.i else ""
    before = "".join(f"{each.lower_} " for each in doc[max(0, token.i - 2) : token.i])
    after = "".join(f" {each.lower_}" for each in doc[token.i + 1 : token.i + 6])
    names_something = token.dep_ in ("compound", "nsubj") and token.head.lower_ not in _PART_OF_DAY and previous != "on"
    if _NOT_PLAIN_BEFORE.search(before) or _NOT_PLAIN_AFTER.match(after) or names_something:
        return None
    if word in _WEEKDAYS:
        if previous in ("that", "and"):
            return None
        ahead = (_WEEKDAYS.index(word) - story_date.weekday()) % 7
        if previous == "last":
            days = ahead - 7
        elif previous == "next":
            days = ahead or 7
        else:
            days = ahead if not ahead or _lies_ahead(verb) else ahead - 7
    elif (phrase := f"{previous} {word}" if word == "night" else word) in _DAYS_AWAY:
        days = _DAYS_AWAY[phrase]
    else:
        return None
    if not 1 <= story_date.toordinal() + days <= date.max.toordinal():
        return None
    first = token.i - (previous in ("on", "last", "next"))
    return story_date + timedelta(days), doc[first : token.i + 1].text


def _lies_ahead(verb: Token) -> bool:
    auxiliaries = {child.lower_ for child in verb.children if child.dep_ == "aux"}
    if auxiliaries & FUTURE or (auxiliaries & {"would", "may", "might", "could"} and "have" not in auxiliaries):
        return True
    if "to" in auxiliaries:
        return verb.head.lemma_.lower() in _AHEAD or verb.head.lemma_ == "be"
    return verb.dep_ == "conj" and verb.tag_ == "VB" and _lies_ahead(verb.head)
