"""Which names in someone's posts give their place away, and what a model says once they are masked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from modeling.errors import SituateError
from modeling.places import spelling
from modeling.user_geolocation.features import HASHTAG, MAX_PHRASE_WORDS, MENTION
from modeling.user_geolocation.geolocator import Geolocator, PredictedHome
from modeling.user_geolocation.users import User

MASK = "███"
MAX_CHARACTERS = 20_000
MAX_NAMES = 300  # each costs a prediction
TELLING = 1.25  # how many times likelier a name alone must make the predicted place, in odds
_WORD = re.compile(r"\w+(?:['’]\w+)*")

Where = tuple[int, int, int]  # the number of a post, and a range of code points in it


def reveal(model: Geolocator, user: User) -> dict[str, Any]:
    """The prediction, the `names` behind it with the most telling first, and the prediction for the masked posts.

    Names are entities, place names, hashtags and mentions. Each is judged with all the others masked, since
    removing one of three names for the same city would change little. Its `effect` is the chance that it adds.
    """
    if sum(map(len, user.posts)) > MAX_CHARACTERS:
        raise SituateError(f"These posts are longer than the limit of {MAX_CHARACTERS:,} characters. Paste fewer.")
    if len(names := _names(model, user)) > MAX_NAMES:
        raise SituateError(f"These posts hold more than the limit of {MAX_NAMES} different names. Paste fewer.")

    def without(hidden: Iterable[tuple[str, str]]) -> User:
        return _masked_user(user, [where for name in hidden for where in names[name]])

    trials = [without(()), without(names), *(without(names.keys() - {name}) for name in names)]
    whole, *others = model.predict(trials)
    nameless, *alone = (float(other.distribution @ model.hit_rates[:, whole.region]) for other in others)
    effects = {
        name: chance - nameless
        for name, chance in zip(names, alone, strict=True)
        if chance * (1 - nameless) > TELLING * nameless * (1 - chance) and chance > nameless
    }
    hidden = without(effects)
    return {
        "prediction": _plain(whole),
        "names": [
            {"type": kind, "name": name, "effect": effect, "spans": [list(where) for where in names[kind, name]]}
            for (kind, name), effect in sorted(effects.items(), key=lambda pair: -pair[1])
        ],
        "masked_posts": hidden.posts,
        "masked_prediction": _plain(next(model.predict([hidden]))),
    }


def masked(posts: Sequence[str], ranges: Iterable[Where]) -> list[str]:
    """The ranges must not overlap. Every mask is as long as any other, so that it hides the name's length."""
    result = list(posts)
    for post, start, end in sorted(ranges, reverse=True):
        result[post] = result[post][:start] + MASK + result[post][end:]
    return result


def _masked_user(user: User, ranges: list[Where]) -> User:
    """Has no id, which a model could know from its network, and only the entities that are still there."""
    by_post, entities = defaultdict(list), []
    for post, start, end in ranges:
        by_post[post].append((start, end))
    for post, own in enumerate(user.entities):
        hidden = by_post[post]
        entities.append([
            entity._replace(start=entity.start + shift, end=entity.end + shift)
            for entity in own
            if not any(start < entity.end and entity.start < end for start, end in hidden)
            for shift in [sum(len(MASK) - (end - start) for start, end in hidden if end <= entity.start)]
        ])  # fmt: skip
    return User("", masked(user.posts, ranges), entities=entities)


def _names(model: Geolocator, user: User) -> dict[tuple[str, str], list[Where]]:
    """Every occurrence of each name, by its type and its name. Where two overlap, the one found first stays."""
    phrases = [list(_phrases(post)) for post in user.posts]
    entities = {spelling.key(name): kind for kind, name in user.names()}
    kinds = dict.fromkeys(model.place_names([key for own in phrases for _, _, key in own]), "GEO-LOC") | entities
    names = defaultdict(list)
    for number, post in enumerate(user.posts):
        tagged = user.entities[number] if user.entities else ()
        found = [
            *((*match.span(), "MENTION") for match in MENTION.finditer(post)),
            *tagged,
            *((*match.span(), "HASHTAG") for match in HASHTAG.finditer(post)),
            *((start, end, kinds[key]) for start, end, key in phrases[number] if key in kinds),
        ]
        taken: set[int] = set()
        for start, end, kind in found:
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                names[kind, " ".join(post[start:end].lower().split())].append((number, start, end))
    return dict(names)


def _phrases(post: str) -> Iterator[tuple[int, int, str]]:
    """The range and gazetteer key of every run of a few words, the longest first."""
    words = [match.span() for match in _WORD.finditer(post)]
    lengths = range(MAX_PHRASE_WORDS, 0, -1)
    ranges = [
        (first[0], last[1]) for length in lengths for first, last in zip(words, words[length - 1 :], strict=False)
    ]
    for (start, end), key in zip(ranges, spelling.keys(post[start:end] for start, end in ranges), strict=True):
        yield start, end, key


def _plain(prediction: PredictedHome) -> dict[str, Any]:
    regions = [{"region": region, "chance": chance} for region, chance in prediction.likeliest()]
    return {field: getattr(prediction, field) for field in ("lat", "lon", "region", "confidence")} | {
        "regions": regions
    }
