"""The default model: evidence weighed on held-out users, and the answer with the least expected error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import log_softmax, softmax

from modeling.distance import NEAR_KM, kilometres
from modeling.platt import UNCHANGED, fitted_line, scaled
from modeling.progress import Progress, portion, silent
from modeling.user_geolocation.evidence import HomeEvidence
from modeling.user_geolocation.features import Phrases, Rows, hashed, keys_of, narrowed, own_handle
from modeling.user_geolocation.geolocator import DEFAULTS, Answers, Geolocator, GeolocatorSettings
from modeling.user_geolocation.place_names import place_names
from modeling.user_geolocation.regions import Floats, Integers, Regions, usual_size
from modeling.user_geolocation.users import USERS_AT_ONCE, Point, User

MAX_WORDS = 300_000
FOLDS = 5
HELD_OUT_USERS = 4_000  # plenty for the six weights and two calibration numbers that are learnt from them
CONFIDENCE_EDGE = 1e-3
DISTANCE_COST = 0.25  # of an answer e times as far away, where missing by more than 161 km costs 1
TELLING_NAME = 1.0  # the log-likelihood ratio from which a gazetteer name is taken for one


@dataclass
class Locator(Geolocator):
    kind = "locator"
    phrases: list[str]  # gazetteer names of several words
    word_keys: Integers
    handle_keys: Integers
    own_keys: Integers  # the handles of the training users themselves
    evidence: HomeEvidence
    weights: Floats
    costs: Floats  # entry (r, a) is the mean cost of answering a for a user of region r
    calibration: Floats  # slope and intercept, on log odds

    @classmethod
    def fit(cls, users: Iterable[User], settings: GeolocatorSettings = DEFAULTS, progress: Progress = silent) -> Self:
        names = place_names()
        blocks, homes, own_keys = _read(users, _as_words(names.names), settings.mentions, progress)
        regions, labels = Regions.divide(homes, settings.region_size or usual_size(len(homes)))
        nearby, residents = names.residents(homes, labels, regions)
        name_keys = keys_of(nearby)
        word_keys = np.union1d(_shared_words(blocks), name_keys)
        handle_keys = np.unique(np.concatenate([block.handles.indices for block in blocks]))
        rows = _joined(blocks, word_keys, handle_keys, portion(progress, 0.3, 0.35))
        residents = narrowed(_one_each(name_keys), word_keys).T.tocsr() @ residents

        folds = _folds(labels, settings.seed)
        scores = []
        for number, fold in enumerate(folds):
            step = portion(progress, *(0.35 + 0.65 * np.array([number, number + 1]) / (len(folds) + 1)))
            rest = np.setdiff1d(np.arange(len(labels)), fold)
            evidence = HomeEvidence.fit(rows.take(rest), labels[rest], regions, residents, step)
            scores.append(evidence.scores(rows.take(fold), regions))
        held_out, held_out_scores = np.concatenate(folds), np.concatenate(scores)
        last_step = portion(progress, 1 - 0.65 / (len(folds) + 1), 1)
        model = cls(
            settings,
            regions,
            regions.hit_rates(homes, labels),
            [name for name in nearby if " " in name],
            word_keys,
            handle_keys,
            own_keys,
            HomeEvidence.fit(rows, labels, regions, residents, last_step),
            _weights(held_out_scores, labels[held_out], regions),
            np.array([_cost(km).mean(axis=0) for km in regions.errors(homes, labels)], np.float32),
            np.array(UNCHANGED),
        )
        _, answers, confidences = model._decide(held_out_scores)
        hits = kilometres(*homes[held_out].T, *regions.centres[answers].T) <= NEAR_KM
        model.calibration = np.array(fitted_line(confidences, hits, CONFIDENCE_EDGE))
        return model

    def answer(self, users: Sequence[User]) -> Answers:
        # A training user's own handle would vote for their known home, whoever bears that id now.
        was_trained_on = np.isin(keys_of([*map(own_handle, users)]), self.own_keys)
        users = [replace(u, id="", handle="") if known else u for u, known in zip(users, was_trained_on, strict=True)]
        words, handles = hashed(users, self._phrases, self.settings.mentions)
        rows = Rows(narrowed(words, self.word_keys), narrowed(handles, self.handle_keys))
        return Answers(*self._decide(self.evidence.scores(rows, self.regions)))

    def place_names(self, names: Sequence[str]) -> set[str]:
        ratios = narrowed(_one_each(keys_of(names)), self.word_keys) @ self.evidence.place_names
        return {names[row] for row in (ratios > TELLING_NAME).nonzero()[0]}

    def _decide(self, scores: Floats) -> tuple[Floats, Integers, Floats]:
        distributions = softmax(scores @ self.weights + np.log(self.regions.shares), axis=1)
        answers = (distributions @ self.costs).argmin(axis=1)
        near = (distributions * self.hit_rates.T[answers]).sum(axis=1)
        return distributions, answers, scaled(near, self.calibration, CONFIDENCE_EDGE)

    @cached_property
    def _phrases(self) -> Phrases:
        return _as_words(self.phrases)


def _as_words(names: Iterable[str]) -> Phrases:
    return {tuple(name.split()) for name in names if " " in name}


def _one_each(keys: Integers) -> csr_array:
    """A hashed row for each key."""
    ones = np.ones(len(keys), np.float32)
    return csr_array((ones, keys, np.arange(len(keys) + 1, dtype=np.int32)), shape=(len(keys), 2**31 - 1))


def _read(
    users: Iterable[User], phrases: Phrases, mentions: bool, progress: Progress
) -> tuple[list[Rows], Floats, Integers]:
    blocks, own_keys = [], [keys_of([])]
    homes: list[Point] = []
    for batch in batched(users, USERS_AT_ONCE):
        homes.extend(user.known_home() for user in batch)
        blocks.append(hashed(batch, phrases, mentions))
        own_keys.append(keys_of([*map(own_handle, batch)] if mentions else []))
        progress(f"Read {len(homes):,} users")
    return blocks, np.array(homes), np.unique(np.concatenate(own_keys))


def _shared_words(blocks: list[Rows]) -> Integers:
    keys, users = np.unique(np.concatenate([block.words.indices for block in blocks]), return_counts=True)
    commonest = np.argsort(-users, kind="stable")[:MAX_WORDS]
    return keys[commonest[users[commonest] > 1]]


def _joined(blocks: list[Rows], word_keys: Integers, handle_keys: Integers, progress: Progress) -> Rows:
    """Empties `blocks`, so that the corpus is not in memory twice."""
    for number, (words, handles) in enumerate(blocks):
        blocks[number] = Rows(narrowed(words, word_keys), narrowed(handles, handle_keys))
        progress("Counting words", number / len(blocks))
    rows = Rows(*(vstack(part, format="csr") for part in zip(*blocks, strict=True)))
    blocks.clear()
    return rows


def _folds(labels: Integers, seed: int) -> list[Integers]:
    """Each takes its share of every region: otherwise a region's absence from training would give its users away."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    by_region = shuffled[np.argsort(labels[shuffled], kind="stable")]
    count = max(FOLDS, len(labels) // HELD_OUT_USERS)
    needed = -(-HELD_OUT_USERS * count // len(labels))
    return [by_region[start::count] for start in range(min(count, needed))]


def _weights(scores: Floats, labels: Integers, regions: Regions) -> Floats:
    """A conditional logit: the weights under which the held-out users' true regions are likeliest."""
    scales = scores.std(axis=1).mean(axis=0) + 1e-3
    scaled = scores / scales
    users, prior = np.arange(len(labels)), np.log(regions.shares)
    at_home = scaled[users, labels].sum(axis=0)
    scaled = scaled.reshape(-1, len(scales))

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax((scaled @ weights.astype(np.float32)).reshape(len(labels), -1) + prior, axis=1)
        gradient = np.exp(logs).ravel() @ scaled - at_home + 2 * weights
        return (weights @ weights - logs[users, labels].sum(dtype=float)) / len(labels), gradient / len(labels)

    bounds = [(0, None)] * len(scales)
    best = minimize(loss, np.zeros(len(scales)), jac=True, bounds=bounds, options={"maxiter": 30, "ftol": 1e-5})
    return (best.x / scales).astype(np.float32)


def _cost(km: Floats) -> Floats:
    return (km > NEAR_KM) + DISTANCE_COST * np.log(km + 30)
