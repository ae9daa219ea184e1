"""What a lead means by "protest" or "offensive": verbs, and what their subjects and objects must be."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from modeling.errors import SituateError

ANY_PLACE = "<place>"
ALL = "all"
MOST_RULES = 20
MOST_TERMS = 300
_TERM = re.compile(r"\w{1,40}(?:[ \-'.]{1,2}\w{1,40}){0,4}\.?")


class Rule(NamedTuple):
    """One of the verbs, with one of the subjects and one of the objects where any are given."""

    verbs: tuple[str, ...]
    subjects: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()

    @classmethod
    def checked(cls, verbs: Iterable[str], subjects: Iterable[str] = (), objects: Iterable[str] = ()) -> Rule:
        """From terms as people type them: each item may hold several, between commas or on lines."""
        rule = cls(_terms(verbs), _terms(subjects), _terms(objects))
        if not rule.verbs or ANY_PLACE in rule.verbs:
            raise SituateError("Each rule needs a verb, such as “launch”.")
        return rule


class EventType(NamedTuple):
    """Any one of its rules is enough."""

    name: str
    rules: tuple[Rule, ...]

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> EventType:
        if not 0 < len(value["rules"]) <= MOST_RULES:
            raise SituateError(f"An event type needs from 1 to {MOST_RULES} rules, each with a verb.")
        return cls(value["name"], tuple(Rule.checked(**rule) for rule in value["rules"]))

    def to_json(self) -> dict[str, Any]:
        rules = [{part: list(terms) for part, terms in rule._asdict().items()} for rule in self.rules]
        return {"name": self.name, "rules": rules}


def starter_types() -> list[EventType]:
    types = tomllib.loads(Path(__file__).with_name("starter_types.toml").read_text("utf-8"))
    return [EventType.from_json({"name": name, "rules": rules}) for name, rules in types.items()]


def chosen(types: list[EventType], names: Iterable[str]) -> list[EventType]:
    """The types of these names, in any case and spacing. The name `all` stands for every one."""
    by_name = {plain_name(each.name): each for each in types}
    picked: list[EventType] = []
    for name in names:
        if plain_name(name) in by_name:
            picked.append(by_name[plain_name(name)])
        elif plain_name(name) == ALL and types:
            picked += types
        else:
            known = ", ".join(f"“{each.name}”" for each in types) or "none yet"
            raise SituateError(f"There is no event type “{name[:60]}”. The types are: {known}.")
    return list(dict.fromkeys(picked))


def plain_name(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name.strip().casefold()))


def _terms(items: Iterable[str]) -> tuple[str, ...]:
    pieces = (piece for item in items for piece in re.split(r"[,;\n]", item.lower().replace("’", "'")))
    terms = tuple(dict.fromkeys(filter(None, (" ".join(piece.split()).strip("\"'“”‘") for piece in pieces))))
    if len(terms) > MOST_TERMS:
        raise SituateError(f"A list may have {MOST_TERMS} terms. Split this type in two.")
    for term in terms:
        if term != ANY_PLACE and not _TERM.fullmatch(term):
            raise SituateError(
                f"“{term[:60]}” is not a word or a short phrase. Separate terms with commas. "
                "Wildcards are not needed, since every form of a word matches."
            )
    return terms
