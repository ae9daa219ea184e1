"""Fits the resolver's weights to the development halves: `python -m benchmarks.places --fit`."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from benchmarks.place_corpora import RIGHT_WITHIN_KM, PlacedDocument, Toponym, stories
from benchmarks.place_generation import Generator
from modeling.distance import kilometres
from modeling.places.candidates import Candidates
from modeling.places.evidence import NAME_EVIDENCE
from modeling.places.gazetteer import Gazetteer
from modeling.places.ranker import (
    CONFIDENCE_EDGE,
    CONTEXT_EVIDENCE,
    ROUNDS,
    WEIGHTS_FILE,
    CandidateTable,
    Floats,
    Weights,
)
from modeling.places.resolver import Resolved, Resolver, choose
from modeling.platt import fitted_line

FOLDS = 4
# What a user or a text states outright must win, however rarely the corpora put it to the test.
_PROMISED = (
    "user's own",
    "inside outer",
    "outside outer",
    "large and in focus",
    "kind agrees",
    "kind differs",
    "capital",
)
_PULL_TO_EXPECTED = np.array([100 if name in _PROMISED else 1 for name in [*NAME_EVIDENCE, *CONTEXT_EVIDENCE]])
_UNCALIBRATED = (1.0, 0.0)


class PlaceExample(NamedTuple):
    setting: str
    story: PlacedDocument
    passage: CandidateTable
    toponyms: list[tuple[int, Toponym]]  # each with the position of its name in the passage
    right: NDArray[np.bool_]  # for each candidate
    weight: Floats  # for each name


class PlaceOutcome(NamedTuple):
    setting: str
    story: PlacedDocument
    toponym: Toponym
    result: Resolved | None

    @property
    def is_right(self) -> bool:
        return self.toponym.is_within(
            RIGHT_WITHIN_KM.get(self.setting.split(",")[0], 25), self.result and self.result.place
        )


def fit_and_save(builtin: Gazetteer, with_syria: Gazetteer) -> list[PlaceOutcome]:
    """Returns the cross-validated outcomes, which are the figures to develop by."""
    examples = list(_examples(builtin, with_syria))
    outcomes = []
    for fold in range(FOLDS):
        rounds = _fit([each for each in examples if _fold(each) != fold])
        outcomes += [outcome for each in examples if _fold(each) == fold for outcome in _outcomes(each, rounds)]
    calibration = _calibration(outcomes)
    names = [*NAME_EVIDENCE, *CONTEXT_EVIDENCE]
    named = [dict(zip(names, weights.round(3).tolist(), strict=False)) for weights in _fit(examples)]
    WEIGHTS_FILE.write_text(json.dumps({"rounds": named, "calibration": calibration}, indent=1) + "\n")
    return [each._replace(result=each.result and _calibrated(each.result, calibration)) for each in outcomes]


def _examples(builtin: Gazetteer, with_syria: Gazetteer) -> Iterator[PlaceExample]:
    """Each corpus as it is, and in the other settings that users will have."""
    unfitted = Weights([], _UNCALIBRATED)
    plain = Resolver(builtin, weights=unfitted)
    syrian = Resolver(with_syria, ["SY"], weights=unfitted)
    focused = cache(lambda country: Resolver(builtin, [country], weights=unfitted))
    for corpus in ("LGL", "GeoWebNews"):
        for story in filter(lambda story: story.toponyms, stories(corpus, "development")):
            yield from _example(corpus, plain, story, 1)
            yield from _example(f"{corpus}, one name", plain, story._replace(toponyms=story.toponyms[-1:]), 0.5)
            lat, lon = [each.lat for each in story.toponyms], [each.lon for each in story.toponyms]
            (country, _), *_ = Counter(city.country for city in builtin.nearest_cities(lat, lon)).most_common()
            yield from _example(f"{corpus}, own country in focus", focused(country), story, 0.2)
            # News about any country also names the world's capitals and powers.
            places = [builtin.get(f"geonames:{each.number}") for each in story.toponyms]
            famous = [each for each, p in zip(story.toponyms, places, strict=True) if p and p.population > 500_000]
            yield from _example(f"{corpus}, Syria in focus", syrian, story._replace(toponyms=famous), 0.2)
    for story, country in Generator(builtin).stories():
        yield from _example("Generated, world", plain, story, 0.4)
        if zlib.crc32(story.id.encode()) % 3 == 0:
            yield from _example("Generated, own country in focus", focused(country), story, 0.4)
    unfocused = Resolver(with_syria, weights=unfitted)
    sparse = Resolver(builtin, ["SY"], weights=unfitted)
    incidents = stories("Syria", "development")
    repeats = Counter(story.id for story in incidents)
    for story in incidents:
        weight = repeats[story.id] ** -0.75
        yield from _example("Syria", syrian, story, weight)
        yield from _example("Syria, no focus", unfocused, story, 0.3 * weight)
        yield from _example("Syria, built-in places", sparse, story, 0.3 * weight)
        yield from _example("Syria, built-in places, no focus", plain, story, 0.2 * weight)


def _example(setting: str, resolver: Resolver, story: PlacedDocument, weight: float) -> Iterator[PlaceExample]:
    for passage, positions in resolver.passages(story.text, [each.span for each in story.toponyms]):
        toponyms = [(positions[each.span], each) for each in story.toponyms if each.span in positions]
        first = dict(reversed(toponyms))
        limit = 10 if setting.startswith("Syria") else 50
        right = np.concatenate(
            [_right(name, first.get(position), limit) for position, name in enumerate(passage.names)]
        )
        counts = np.bincount([position for position, _ in toponyms], minlength=len(passage.names))
        yield PlaceExample(setting, story, passage, toponyms, right, weight * counts**0.25)


def _right(name: Candidates, toponym: Toponym | None, limit_km: float) -> list[bool]:
    """The very place if it is a candidate, or else any that is close, or else none."""
    if toponym is None:  # only context, which has no weight
        return [True] * len(name.evidence)
    right = [place.number == toponym.number for place in name.places]
    if not any(right):
        for position, place in enumerate(name.places):
            slack = place.radius_km if place.precision in ("country", "region") and toponym.number else 0
            right[position] = float(kilometres(place.lat, place.lon, toponym.lat, toponym.lon)) <= limit_km + slack
    return [*right, not any(right)]


def _fit(examples: Sequence[PlaceExample]) -> list[Floats]:
    right = np.concatenate([each.right for each in examples])
    weight = np.concatenate([each.weight for each in examples])
    sizes = [len(name.evidence) for each in examples for name in each.passage.names]
    expected = np.array([*NAME_EVIDENCE.values(), *CONTEXT_EVIDENCE.values()])
    evidence: list[Floats] = [each.passage.evidence for each in examples]
    rounds: list[Floats] = []
    for _ in range(ROUNDS):
        if rounds:
            evidence = [
                each.passage.with_context(each.passage.softmax(seen @ rounds[-1]))
                for each, seen in zip(examples, evidence, strict=True)
            ]
        rows = np.concatenate(evidence, dtype=float)
        rounds.append(_most_likely(rows, sizes, right, weight, expected[: rows.shape[1]]))
    return rounds


def _most_likely(evidence: Floats, sizes: list[int], right: NDArray[np.bool_], weight: Floats, start: Floats) -> Floats:
    """The weights of a conditional logit that give the most chance to each name's right candidates."""
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    pull = _PULL_TO_EXPECTED[: len(start)]

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = evidence @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds * (weight / total)[owner] - odds * right * (weight / good)[owner]
        drift = weights - start
        value = weight @ np.log(total / good) + pull * drift @ drift / 2
        return float(value), slope @ evidence + pull * drift

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 30}).x


def _outcomes(example: PlaceExample, rounds: list[Floats]) -> Iterator[PlaceOutcome]:
    passage, weights = example.passage, Weights(rounds, _UNCALIBRATED)
    chances = passage.probabilities(rounds)
    for position, toponym in example.toponyms:
        result = choose(passage, position, chances, weights)
        yield PlaceOutcome(example.setting, example.story, toponym, result)


def _calibration(outcomes: list[PlaceOutcome]) -> list[float]:
    answered = [(each.result.confidence, each.is_right) for each in outcomes if each.result and "," not in each.setting]
    chances, right = zip(*answered, strict=True)
    return [round(value, 3) for value in fitted_line(chances, right, CONFIDENCE_EDGE)]


def _calibrated(result: Resolved, calibration: Sequence[float]) -> Resolved:
    return result._replace(confidence=Weights([], calibration).calibrated(result.confidence))


def _fold(example: PlaceExample) -> int:
    return zlib.crc32(example.story.id.encode()) % FOLDS
