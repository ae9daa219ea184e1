"""What the words in and around a place name say: its core, its kind, and the larger places that hold it."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import chain, dropwhile
from typing import NamedTuple

from modeling.places import spelling
from modeling.places.place import Precision


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KINDS = {
    word: precision
    for precision, words in {
        Precision.NEIGHBOURHOOD: "neighbourhood neighborhood neighbourhoods neighborhoods quarter",
        Precision.TOWN: "city cities town towns village villages hamlet suburb capital township twp",
        Precision.DISTRICT: "county counties co parish parishes",
        Precision.PROVINCE: "province provinces governorate governorates state oblast region countryside",
    }.items()
    for word in words.split()
}
_VAGUE_KINDS = _words(
    "district districts prefecture area municipality borough republic territory island outskirts camp"
)
_DIRECTIONS = _words(
    "north south east west northern southern eastern western central northeast northwest southeast southwest "
    "northeastern northwestern southeastern southwestern greater downtown metro upper lower old"
)
_FILLERS = _words("the of near vicinity in at a an and")
_PARTICLES = _words("al el ad ar as ash at az an ed ez es de la le los las van")
# A street or river usually lies far from the town that it is named after; a hospital or airport does not.
_NAMED_AFTER = _words(
    "street st road rd avenue ave boulevard blvd drive lane highway square river creek lake mount mountain mountains "
    "valley bay sea ocean gulf hotel embassy consulate church theatre theater park fort"
)
_LONG_THINGS = _words("road highway river valley mountains sea street")
_PARTS_OF_TOWNS = _words(
    "neighbourhood neighborhood quarter district street square hospital school mosque market downtown"
)
_SITES = _PARTS_OF_TOWNS - {"district", "downtown"} | _words(
    "st road rd avenue ave boulevard blvd drive lane place park gardens estate bridge station hall court courthouse "
    "centre center college academy institute university campus library museum theatre theater cinema stadium arena "
    "church chapel cathedral basilica temple hotel palace castle tower building house mall clinic prison jail factory "
    "embassy consulate complex club cemetery barracks pier plaza terrace crescent restaurant cafe pub inn resort zoo "
    "synagogue gallery headquarters studio studios farm farms"
)
_COMMON_NOUNS = _words(
    "home house base border centre center coast country field front port school market hospital street road camp "
    "airport university college bank church mosque park prison station police army union office hall"
)
_SHORT_DIRECTIONS = {"n": "north", "s": "south", "e": "east", "w": "west"}

_KIND = "|".join(sorted([*_KINDS, *_VAGUE_KINDS, "port", "stronghold"], key=lambda word: (-len(word), word)))
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-ſḀ-ỿ][\w.'’`]*"
_NAME = rf"(?:[ae][a-z]-)?{_CAPITALISED}(?:[ -](?:(?:[ae][a-z]|of|and)[ -])?{_CAPITALISED}){{0,3}}"
_SEPARATOR = re.compile(r"[,;()\[\]]|\s(?:in|near|outside|(?:north|south|east|west)\w* of)\s|(?<=[a-z]) (?=[A-Z]{2}$)")
_KIND_OF = re.compile(rf"(?P<outer>.*?)\b(?P<kind>{_KIND}) of (?P<inner>.+)")
_POSSESSED = re.compile(r"(?P<outer>.+?)['’]s (?P<inner>.+)")
_OUTER_AFTER = re.compile(rf"(?: (?:{_KIND}))?(?:, ?| ?\(|,? in (?:the )?(?:[a-z]+ern |central )?)(?P<outer>{_NAME})")
_OUTER_BEFORE = re.compile(rf"(?P<outer>{_NAME})(?:(?:['’]s)?(?: [a-z-]+)? (?:{_KIND}) of|['’]s(?: [a-z]+ern)?) $")
_KIND_BEFORE = re.compile(r"(\w+) of (?:the )?$")
_KIND_AFTER = re.compile(r"(?:(?:,? and|,) [A-Z]\w+)*(?= counties| provinces) (\w+)| (\w+)")
_TOWN_OF = re.compile(rf" (?:town|village|city)s? of {_NAME}")
_LIST_GOES_ON = re.compile(rf"(?:,| and| or) {_NAME}")
_AFTER_PREPOSITION = re.compile(rf"\b(?:[Ii]n|near|from|outside|across|of|to) (?:the )?(?:[a-z]+ern )?({_NAME})")
_LIKE_A_DEMONYM = re.compile(r"\b(?:(?:North|South) )?[A-Z][a-z]+(?:an|ese|i|sh|ch)\b")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3})\.|['’]s\b| and ")
_DATELINE = re.compile(r"\s*([A-Z][A-Z.' -]+[A-Z])(?:,| ?[-–—(:])")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3})[.!?]\s+|\n")
_SETTING = re.compile(rf",?\s*(?:[a-z]+ )?[Ii]n (?:the )?(?:[a-z]+ern |central )?({_NAME})")
_CODE_AFTER = re.compile(r"(?:, ?| )([A-Za-z]{2})(?![\w'’-])")
_TWO_LETTER_WORDS = _PARTICLES | _words("am be by co do go he hi id if in is it me my no of oh ok on or so to up us we")
_REACH = 60


class Route(Enum):
    """How a candidate was reached from a name."""

    WHOLE = "whole"  # but for lower-case words, as in northern Idlib
    TRIMMED = "trimmed"  # Borno State
    STEM = "stem"  # Londoners
    UNDIRECTED = "undirected"  # West Chester, which need not be near Chester
    PART = "part"  # Manila Cathedral
    AROUND = "around"  # Sukkari neighbourhood, Aleppo
    LISTED_UNDER = "listed under"  # Sukkari (Aleppo)


class Name(NamedTuple):
    readings: tuple[tuple[str, Route], ...]  # keys to try in turn
    core: str  # the key whose other spellings are worth trying
    guesses: tuple[tuple[str, Route], ...]  # keys to try together, if no reading is known
    kind: Precision | None
    outer: tuple[str, ...]  # keys of what the name itself says that it lies in
    is_initials: bool
    is_lower_case: bool
    is_part_of_town: bool
    is_ordinary_word: bool
    is_site: bool  # the name of a building or street


def read_name(text: str) -> Name:
    text = re.sub(r"['’]s$", "", " ".join(text.split()))
    parts = [part.strip() for part in _SEPARATOR.split(text) if part.strip()]
    # In "a village near Aleppo", the first part names nothing.
    head, *outer = list(dropwhile(lambda part: part.islower(), parts)) or parts or [""]
    whole, said = [text, head], ""
    if inverted := _KIND_OF.fullmatch(head) or _POSSESSED.fullmatch(head):
        said = inverted.groupdict().get("kind", "")
        if (
            all(map(_is_generic, spelling.key(inverted["inner"]).split())) or inverted["inner"].islower()
        ):  # Aleppo's outskirts
            head = inverted["outer"]
        else:
            head, outer = inverted["inner"], [inverted["outer"], *outer]
    words = spelling.key(head).split()
    proper = _trimmed(spelling.key(_without_lower_case_edges(head)).split(), _FILLERS - _PARTICLES)
    core = _trimmed(proper, {*_KINDS, *_VAGUE_KINDS, "of"})
    dropped = [said, *(word for word in words if word not in core)]
    kind = next((_KINDS[word] for word in dropped if word in _KINDS), None)
    if _LONG_THINGS.intersection(dropped):  # the Aleppo road is not in Aleppo
        proper = core = words
    readings = [(key, Route.WHOLE) for key in spelling.keys(whole)]
    readings += [(" ".join(proper), Route.WHOLE), (" ".join(core), Route.TRIMMED)]
    if len(core) > 1 and core[0] in _SHORT_DIRECTIONS:
        readings.append((" ".join([_SHORT_DIRECTIONS[core[0]], *core[1:]]), Route.TRIMMED))
    is_lower_case = text.islower()
    if is_lower_case and all(_is_generic(word) for word in words):
        readings, core = [], []
    return Name(
        _first_of_each(readings),
        " ".join(core),
        _first_of_each(_guesses(core)),
        kind,
        tuple(filter(None, map(_outer_key, outer))),
        bool(re.fullmatch(r"[A-Z. &]{2,4}|[\w. ]{2,7}\.", head)),
        is_lower_case,
        bool(_PARTS_OF_TOWNS.intersection(words)),
        len(words) == 1 and _is_generic(words[0]),
        len(words) > 1 and not is_lower_case and bool(_SITES.intersection(words[1:])) and not head.endswith("road"),
    )


def read_surroundings(text: str, start: int, end: int) -> tuple[Precision | None, list[str]]:
    """The kind of place that the text calls a name, and phrases beside it that may name what it lies in."""
    before, after = " ".join(f"{text[max(0, start - _REACH) : start]}|".split())[:-1], text[end : end + _REACH]
    kind, outer = None, []
    if said := _KIND_AFTER.match(after):
        word = said[1] or said[2]
        # "Kansas City" and "Ohio State" are other names, and "Iraq's capital" is another place.
        kind = _KINDS.get(word.lower()) if word.islower() or word in ("County", "Province") else None
        kind = None if word in ("capital", "cities", "towns", "villages", "suburb") else kind
        if _TOWN_OF.match(after):
            kind = Precision.PROVINCE  # the Aleppo town of Manbij
        elif kind == Precision.NEIGHBOURHOOD:
            kind = None
    if following := _OUTER_AFTER.match(after):
        words = following["outer"].split()
        outer += [" ".join(words[:count]) for count in range(len(words), 0, -1)]
    if before.endswith((" of ", "s ", "ern ")):
        if said := _KIND_BEFORE.search(before):
            kind = kind or (_KINDS.get(said[1].lower()) if said[1].lower() != "capital" else None)
        if preceding := _OUTER_BEFORE.search(before):
            words = re.sub(r"['’]s$", "", preceding["outer"]).split()
            outer += [" ".join(words[count:]) for count in range(len(words))]
    return kind, outer


def possible_names(text: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of phrases that may be places, without parsing, and whether only a demonym would do."""
    for match in chain(filter(None, [_DATELINE.match(text)]), _AFTER_PREPOSITION.finditer(text)):
        phrase = _SENTENCE_END.split(match[1])[0]
        yield match.start(1), match.start(1) + len(phrase), False
    for match in _LIKE_A_DEMONYM.finditer(text):
        yield *match.span(), True


def sentence_around(text: str, start: int, end: int) -> str:
    before, after = text[max(0, start - 4 * _REACH) : start], text[end : end + 4 * _REACH]
    return _SENTENCE_BREAK.split(before)[-1] + text[start:end] + _SENTENCE_BREAK.split(after)[0]


def stated_settings(text: str, start: int, end: int) -> list[str]:
    """The story's dateline, and the names after "in" that open this name's sentence or closely follow the name."""
    opening = _SENTENCE_BREAK.split(text[max(0, start - 4 * _REACH) : start])[-1]
    found = [_DATELINE.match(text), _SETTING.match(opening), _SETTING.match(text, end, end + _REACH)]
    return [_SENTENCE_END.split(match[1])[0] for match in found if match]


def state_code_after(text: str, end: int) -> str:
    """As people type it: Paris TX; Paris, Tx; paris, tx."""
    found = _CODE_AFTER.match(text, end)
    return found[1].upper() if found and found[1].lower() not in _TWO_LETTER_WORDS else ""


def continues_a_list(text: str, end: int) -> bool:
    return bool(_LIST_GOES_ON.match(text, end, end + _REACH))


def _guesses(words: list[str]) -> list[tuple[str, Route]]:
    if not words or len(words) > 8:
        return []
    key = " ".join(words)
    stems = {key[: found.start()] for ending in ("i?ans?", "ns?", "is?", "ers?", "ese", "ites?", "s")
             if (found := re.search(f"(?<=...){ending}$", key))}  # fmt: skip
    guesses = [(stem + ending, Route.STEM) for stem in sorted(stems) for ending in ("", "a", "e", "o", "ia", "y")]
    guesses.append((" ".join(_trimmed(words, _DIRECTIONS | {"of"})), Route.UNDIRECTED))
    for length in () if _NAMED_AFTER.intersection(words) else range(min(3, len(words) - 1), 0, -1):
        parts = (words[start : start + length] for start in range(len(words) - length + 1))
        guesses += [(" ".join(part), Route.PART) for part in parts if not all(map(_is_generic, part))]
    return [(guess, route) for guess, route in guesses if guess != key]


def _is_generic(word: str) -> bool:
    groups = (_KINDS, _VAGUE_KINDS, _DIRECTIONS, _FILLERS, _PARTICLES, _NAMED_AFTER, _COMMON_NOUNS)
    return any(word in group for group in groups)


def _first_of_each(readings: list[tuple[str, Route]]) -> tuple[tuple[str, Route], ...]:
    first: dict[str, Route] = {}
    for key, route in readings:
        first.setdefault(key, route)
    return tuple((key, route) for key, route in first.items() if key)


def _outer_key(text: str) -> str:
    words = spelling.key(_without_lower_case_edges(text)).split()
    return " ".join(_trimmed(words, {*_KINDS, "the"} - {"county", "co"}))


def _trimmed(words: list[str], unwanted: set[str] | frozenset[str]) -> list[str]:
    kept = [position for position, word in enumerate(words) if word not in unwanted]
    return words[kept[0] : kept[-1] + 1] if kept else []


def _without_lower_case_edges(text: str) -> str:
    """`rebel-held eastern al-Bab village` is `al-Bab`."""
    words = text.split()
    capitalised = [position for position, word in enumerate(words) if not word.islower() and not word.isdecimal()]
    if not capitalised:
        return " ".join(_trimmed(words, _DIRECTIONS | _FILLERS))
    start = capitalised[0]
    return " ".join(words[start - (start > 0 and words[start - 1] in _PARTICLES - _FILLERS) : capitalised[-1] + 1])
