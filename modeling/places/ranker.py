"""Weighs all the names of a passage together, in rounds: each round sees what the last one thought of the others."""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.distance import EARTH_RADIUS_KM
from modeling.places.candidates import Candidates, Level
from modeling.places.evidence import NAME_EVIDENCE
from modeling.platt import scaled

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ROUNDS = 3
RELATIONS = ("same place", "within 40 km", "within 150 km", "same province", "in province", "holds", "same country")
CONTEXT_EVIDENCE = {
    **{f"{relation}, {how}": 0.3 for how in ("likely", "possible") for relation in RELATIONS},
    "share of same country": 1.0,
    "small and abroad": -0.5,
    "small and far from the rest": -0.5,
    "country among countries": 0.5,
    "capital among countries": 0.5,
    "large among local": 0.0,
    "none, with context": 0.0,
}
_NEAR, _NEARBY = (math.cos(km / EARTH_RADIUS_KM) for km in (40, 150))
_LARGE, _CAPITAL, _COUNTRY = map(list(NAME_EVIDENCE).index, ("large", "capital", "country"))

CONFIDENCE_EDGE = 1e-4
Floats = NDArray[np.floating]


class Weights(NamedTuple):
    rounds: list[Floats]  # the first has no weights for context
    calibration: Sequence[float]  # the slope and intercept that turn the ranker's log-odds into observed ones

    def calibrated(self, chance: float) -> float:
        return round(float(scaled(chance, self.calibration, CONFIDENCE_EDGE)), 4)


@cache
def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    names = [*NAME_EVIDENCE, *CONTEXT_EVIDENCE]
    rounds = [np.array([weights[name] for name in names[: len(weights)]], np.float32) for weights in stored["rounds"]]
    return Weights(rounds, stored["calibration"])


class CandidateTable:
    """The candidates of several names, one after another in flat arrays."""

    def __init__(self, names: Sequence[Candidates], cores: Sequence[str], counts: Sequence[int]) -> None:
        self.names, self.counts = names, counts  # how often each is mentioned
        sizes = [len(name.evidence) for name in names]
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.owner = np.repeat(np.arange(len(names)), sizes)
        self.evidence = np.concatenate([name.evidence for name in names])
        position = np.concatenate([name.position for name in names])
        number, country, province, level = np.concatenate([name.codes for name in names]).T
        self._is_none, self._is_local = level == Level.NONE, level == Level.LOCAL
        # A name is no evidence for itself, even where it is written in two ways.
        core = np.array([cores.index(each) for each in cores])[self.owner]
        others = (core[:, None] != core) & ~self._is_none & ~self._is_none[:, None]
        same_place = number[:, None] == number
        same_country = (country[:, None] == country) & others
        same_province = (province[:, None] == province) & others & ~same_place
        local = self._is_local[:, None] & self._is_local & others & ~same_place
        closeness = position @ position.T
        is_province = level == Level.PROVINCE
        holds = (same_province & is_province[:, None]) | (
            same_country & (level == Level.COUNTRY)[:, None] & ~same_place
        )
        self._relations = np.stack(
            [
                same_place & others, local & (closeness > _NEAR), local & (closeness > _NEARBY), same_province & local,
                same_province & is_province, holds, same_country,
            ]
        )  # fmt: skip

    def probabilities(self, rounds: Sequence[Floats]) -> Floats:
        """The chance of each candidate, summing to 1 over each name's."""
        chances = self.softmax(self.evidence @ rounds[0])
        for weights in rounds[1:]:
            chances = self.softmax(self.with_context(chances) @ weights)
        return chances

    def with_context(self, chances: Floats) -> Floats:
        """The evidence, with how each candidate relates to what the other names probably mean."""
        # For each relation, candidate and other name: the chance that the other name means something so related.
        related = np.add.reduceat(self._relations * chances.astype(np.float32), self.starts, axis=2)
        likely = related.sum(axis=2)
        # Namesakes that are each unlikely alone, but lie together, are rarely a coincidence.
        possible = np.log1p(np.log1p(50 * related).sum(axis=2))
        placed = 1 - chances[self._is_none]
        placed_others = (placed.sum() - placed)[self.owner]
        local = np.add.reduceat(chances * self._is_local, self.starts)
        small = self._is_local & (self.evidence[:, _LARGE] == 0)
        countries = np.add.reduceat(chances * self.evidence[:, _COUNTRY], self.starts)
        other_countries = np.log1p((countries.sum() - countries)[self.owner])
        villages = np.add.reduceat(chances * small, self.starts)
        context = [
            likely[-1] / (0.5 + placed_others),
            small * np.log1p(placed_others) * np.exp(-2 * likely[-1]),
            small * np.log1p((local.sum() - local)[self.owner]) * np.exp(-2 * (likely[2] + likely[3] + likely[4])),
            self.evidence[:, _COUNTRY] * other_countries,
            self.evidence[:, _CAPITAL] * other_countries,
            self.evidence[:, _LARGE] * np.log1p((villages.sum() - villages)[self.owner]) * np.exp(-likely[-1]),
            self._is_none * np.log1p(placed_others),
        ]
        return np.hstack([self.evidence, np.vstack([np.log1p(likely), possible, *context]).T])

    def softmax(self, scores: Floats) -> Floats:
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owner])
        return odds / np.add.reduceat(odds, self.starts)[self.owner]
