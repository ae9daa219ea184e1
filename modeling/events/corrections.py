"""Where an event is, once reviewers have had their say."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from modeling.places import spelling
from modeling.places.gazetteer import MAX_NAME_CHARACTERS
from modeling.places.place import Place, most_specific

ANY_GUESS = 0
# By the name's `name_key` and the number of the place that the resolver took it for. None says "not a place".
Corrections = Mapping[tuple[str, int], Place | None]


class Settled(NamedTuple):
    place: Place | None
    is_corrected: bool
    is_kept: bool  # false for a repeat, for what is not a place, and for a place that contains another of the event's


def settle(names: Iterable[tuple[str, Place | None]], corrections: Corrections) -> list[Settled]:
    """For the keys of one event's place names, each with the resolver's guess."""
    settled = []
    for key, guess in names:
        scopes = [(key, guess.number if guess else ANY_GUESS), (key, ANY_GUESS)]
        scope = next((scope for scope in scopes if scope in corrections), None)
        settled.append(Settled(corrections[scope] if scope else guess, bool(scope), False))
    places = [position for position, each in enumerate(settled) if each.place or not each.is_corrected]
    kept = {places[index] for index in most_specific([settled[position].place for position in places])}
    return [each._replace(is_kept=position in kept) for position, each in enumerate(settled)]


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """What the mentions of one name share, whatever their case, accents and punctuation."""
    return (spelling.key(name) or name.strip())[:MAX_NAME_CHARACTERS]


def joint_confidence(link: Any, guess: Any, is_corrected: bool) -> Any:
    """The chance that the event is at this name, and the name at this place. For numbers or database expressions."""
    return link if is_corrected else link * guess
