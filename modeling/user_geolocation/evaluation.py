"""How far predictions fall from true homes. Everything but `outcomes` returns plain data, ready for JSON."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

import numpy as np

from modeling.distance import NEAR_KM, kilometres
from modeling.progress import Progress, silent
from modeling.scores import RESAMPLES
from modeling.user_geolocation.cities import cities_near
from modeling.user_geolocation.geolocator import Geolocator
from modeling.user_geolocation.regions import Floats
from modeling.user_geolocation.users import USERS_AT_ONCE, User

METRICS = ("city", "country", "acc161", "median_km", "mean_km")


class Outcome(NamedTuple):
    user: str
    home_lat: float
    home_lon: float
    home_region: int
    lat: float
    lon: float
    region: int
    confidence: float
    km: float
    same_city: bool
    same_country: bool


def outcomes(model: Geolocator, users: Iterable[User], progress: Progress = silent) -> Iterator[Outcome]:
    centre_cities = cities_near(model.regions.centres)
    done = 0
    for batch in batched(users, USERS_AT_ONCE):
        homes = np.array([user.known_home() for user in batch])
        answers = list(model.predict(batch))
        km = kilometres(*homes.T, *model.regions.centres[[answer.region for answer in answers]].T)
        facts = homes.tolist(), model.regions.containing(homes).tolist(), cities_near(homes), km.tolist()
        for answer, home, home_region, city, error in zip(answers, *facts, strict=True):
            guess = centre_cities[answer.region]
            yield Outcome(
                answer.user, home[0], home[1], home_region, answer.lat, answer.lon, answer.region, answer.confidence,
                error, guess.number == city.number, guess.country == city.country,
            )  # fmt: skip
        done += len(batch)
        progress(f"Scored {done:,} users")


def summary(results: Sequence[Outcome], progress: Progress = silent) -> dict[str, Any]:
    """`n`, each of METRICS (accuracies from 0 to 1), and their 95% bootstrap `intervals`. With no users, all None."""
    return _estimates([results], [1], progress)


def paired_gain(first: Iterable[Outcome], second: Iterable[Outcome], progress: Progress = silent) -> dict[str, Any]:
    """Like `summary`, for the second model's figures minus the first's, on the users that both were scored on."""
    earlier = {result.user: result for result in first}
    later = [result for result in second if result.user in earlier]
    return _estimates([[earlier[result.user] for result in later], later], [-1, 1], progress)


def coverage_curve(results: Sequence[Outcome], points: int = 20) -> list[dict[str, float]]:
    """Accuracy when the model answers only for users at or above each confidence, which ties never straddle."""
    confidence, km = _column(results, "confidence"), _column(results, "km")
    shares = np.linspace(0, 1, points, endpoint=False)
    return [
        {"coverage": float(kept.mean()), "confidence": float(least), **_distances(km[kept])}
        for least in (np.unique(np.quantile(confidence, shares, method="inverted_cdf"))[::-1] if results else ())
        for kept in [confidence >= least]
    ]


def calibration_curve(results: Sequence[Outcome], bins: int = 10) -> list[dict[str, float]]:
    """Mean confidence against accuracy, in bands of confidence. They are equal for a calibrated model."""
    confidence, km = _column(results, "confidence"), _column(results, "km")
    bands = np.minimum(confidence * bins, bins - 1).astype(int)
    return [
        {"confidence": float(confidence[bands == band].mean()), **_distances(km[bands == band])}
        for band in np.unique(bands)
    ]


def errors_by_region(results: Iterable[Outcome]) -> list[dict[str, float]]:
    """A row for each region in which a scored user lives."""
    errors = defaultdict(list)
    for result in results:
        errors[result.home_region].append(result.km)
    return [{"region": region, **_distances(np.array(errors[region]))} for region in sorted(errors)]


def _column(results: Sequence[Outcome], name: str) -> Floats:
    return np.array([getattr(result, name) for result in results], float)


def _distances(km: Floats) -> dict[str, float]:
    return {"n": len(km), "acc161": float((km <= NEAR_KM).mean()), "median_km": float(np.median(km))}


class _Sample:
    """One model's results, ordered by error so that a resample's median needs no sorting."""

    def __init__(self, results: Sequence[Outcome]) -> None:
        km = _column(results, "km")
        self.averaged = np.array([_column(results, "same_city"), _column(results, "same_country"), km <= NEAR_KM, km])
        self.order = km.argsort()
        self.km = km[self.order]

    def metrics(self, draws: np.ndarray) -> Floats:
        """In the order of METRICS, when each user is drawn so many times."""
        size = len(draws)
        city, country, near, mean = self.averaged @ draws / size
        middle = np.searchsorted(draws[self.order].cumsum(), [(size - 1) // 2, size // 2], side="right")
        return np.array([city, country, near, self.km[middle].mean(), mean])


def _estimates(sides: list[Sequence[Outcome]], signs: list[int], progress: Progress) -> dict[str, Any]:
    if not (size := len(sides[0])):
        return {"n": 0, **dict.fromkeys(METRICS), "intervals": dict.fromkeys(METRICS)}
    samples, random = [_Sample(side) for side in sides], np.random.default_rng(0)

    def estimate(draws: np.ndarray) -> Floats:
        return np.dot(signs, [sample.metrics(draws) for sample in samples])

    resampled = []
    for done in range(RESAMPLES):
        resampled.append(estimate(np.bincount(random.integers(size, size=size), minlength=size)))
        if done % 100 == 0:
            progress("Estimating intervals", done / RESAMPLES)
    bounds = np.percentile(resampled, [2.5, 97.5], axis=0).T.tolist()
    values = estimate(np.ones(size, int)).tolist()
    return {"n": size, **dict(zip(METRICS, values, strict=True)), "intervals": dict(zip(METRICS, bounds, strict=True))}
