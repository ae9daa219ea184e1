"""What a model has to beat: the most common place, and bag-of-words logistic regression (Rahimi et al. 2015)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, product
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_expit, softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from modeling.distance import NEAR_KM, kilometres
from modeling.errors import SituateError
from modeling.progress import Progress, portion, silent
from modeling.user_geolocation.cities import cities_near
from modeling.user_geolocation.geolocator import DEFAULTS, Answers, Geolocator, GeolocatorSettings
from modeling.user_geolocation.regions import Floats, Integers, Regions, usual_size
from modeling.user_geolocation.users import USERS_AT_ONCE, Point, User

EPOCHS = 5
USERS_PER_STEP = 5_000
MAX_WORDS = 100_000
WORD = r"(?<!@)\b\w\w+"  # leaves out @mentions


@dataclass
class CommonPlace(Geolocator):
    """Always answers with the city in which most training users live. Its one region holds everybody."""

    kind = "common_place"
    city: str

    @classmethod
    def fit(cls, users: Iterable[User], settings: GeolocatorSettings = DEFAULTS, progress: Progress = silent) -> Self:
        homes: list[Point] = []
        for _ in _read(users, homes, progress):
            pass
        points = np.array(homes)
        regions, _ = Regions.divide(points, len(points))
        city = Counter(cities_near(points)).most_common(1)[0][0]
        regions.centres[0] = city.lat, city.lon
        hit_rate = (kilometres(city.lat, city.lon, *points.T) <= NEAR_KM).mean()
        return cls(settings, regions, np.array([[hit_rate]]), city.name)

    def answer(self, users: Sequence[User]) -> Answers:
        return Answers(np.ones((len(users), 1)), [0] * len(users), [self.hit_rates[0, 0]] * len(users))


@dataclass
class Reference(Geolocator):
    """`TfidfVectorizer` and `SGDClassifier` over k-d regions. Its confidence is the classifier's own, uncalibrated."""

    kind = "reference"
    words: list[str]
    idf: Floats
    weights: Floats  # words by regions
    intercepts: Floats

    @classmethod
    def fit(cls, users: Iterable[User], settings: GeolocatorSettings = DEFAULTS, progress: Progress = silent) -> Self:
        homes: list[Point] = []
        vectoriser = _vectoriser()
        try:
            matrix = vectoriser.fit_transform(map(_document, _read(users, homes, progress)))
        except ValueError as error:
            Regions.divide(np.array(homes), len(homes))  # too few users is the likelier cause, and has its own message
            raise NoWordsError("No word is shared by two training users, so there is nothing to learn.") from error
        points = np.array(homes)
        size = settings.region_size or max(usual_size(len(points)), min(50, len(points) // 8))
        regions, labels = Regions.divide(points, size)
        weights, intercepts = _regression(matrix, labels, settings.seed, portion(progress, 0.1, 1))
        words = vectoriser.get_feature_names_out().tolist()
        return cls(settings, regions, regions.hit_rates(points, labels), words, vectoriser.idf_, weights, intercepts)

    def answer(self, users: Sequence[User]) -> Answers:
        scores = self._vectoriser.transform(map(_document, users)) @ self.weights + self.intercepts
        distributions = softmax(log_expit(scores), axis=1)
        regions = distributions.argmax(axis=1)
        return Answers(distributions, regions, (distributions * self.hit_rates.T[regions]).sum(axis=1).clip(0, 1))

    @cached_property
    def _vectoriser(self) -> TfidfVectorizer:
        vectoriser = _vectoriser(self.words)
        vectoriser.idf_ = self.idf
        return vectoriser


class NoWordsError(SituateError):
    pass


def _vectoriser(words: list[str] | None = None) -> TfidfVectorizer:
    return TfidfVectorizer(
        token_pattern=WORD, min_df=2, max_features=MAX_WORDS, sublinear_tf=True, vocabulary=words, dtype=np.float32
    )


def _document(user: User) -> str:
    return "\n".join(user.posts)


def _read(users: Iterable[User], homes: list[Point], progress: Progress) -> Iterator[User]:
    """Passes the users on, and adds their homes to `homes`."""
    for batch in batched(users, USERS_AT_ONCE):
        homes.extend(user.known_home() for user in batch)
        progress(f"Read {len(homes):,} users")
        yield from batch


def _regression(matrix: csr_array, labels: Integers, seed: int, progress: Progress) -> tuple[Floats, Floats]:
    classes = np.unique(labels)
    if len(classes) == 1:
        return np.zeros((matrix.shape[1], 1), np.float32), np.zeros(1, np.float32)
    classifier = SGDClassifier(loss="log_loss", alpha=min(1e-4, 0.1 / len(labels)), random_state=seed)
    order = np.random.default_rng(seed).permutation(len(labels))
    steps = list(product(range(EPOCHS), np.array_split(order, -(-len(order) // USERS_PER_STEP))))
    for step, (epoch, rows) in enumerate(steps):
        progress(f"Epoch {epoch + 1} of {EPOCHS}", step / len(steps))
        classifier.partial_fit(matrix[rows], labels[rows], classes)
    weights, intercepts = classifier.coef_, classifier.intercept_
    if len(classes) == 2:  # scikit-learn keeps only the second class's row
        weights, intercepts = np.vstack([-weights, weights]), np.hstack([-intercepts, intercepts])
    return np.ascontiguousarray(weights.T), intercepts
