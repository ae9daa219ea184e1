"""Four kinds of evidence about where a user lives. Each gives every region a score, and the locator weighs them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from modeling.progress import Progress, portion
from modeling.user_geolocation.features import Rows, by_entry, present, refilled
from modeling.user_geolocation.regions import Floats, Integers, Regions

# Chosen by cross-validation on GeoText's training users.
DIALECT_SCALES_KM = (50, 600)
DIALECT_RANK = 32
RIDGE_PENALTY = 3.0
LOCAL_SCALE_KM = 100
LOCAL_SURPRISE = 7.0  # the log-likelihood ratio at which a word is as likely to be local as not
LOCAL_PRIOR_USERS = 5.0
NAME_SCALE_KM = 60
NAME_TRUST = 0.5  # the share of a place name's uses that come from near the place, before any are seen
NAME_USERS_PER_RESIDENT = 4.0  # a name used more widely than this, like Hope, is mostly an ordinary word
NAME_PRIOR_USERS = 4.0
MENTION_SCALES_KM = (15, 100)
MENTION_DAMPING = 1.5  # a friend of two says more than a celebrity

RIDGE_STEPS = 12
USERS_PER_BLOCK = 50_000
WORDS_PER_BLOCK = 4_000


@dataclass
class Dialect:
    """Ridge regression from tf-idf to targets that fall off with distance, so that near regions share what they learn.

    The targets are smooth, so a few components hold them, and the cost does not grow with the number of regions.
    """

    idf: Floats
    weights: Floats  # words by components
    offsets: Floats
    maps: Floats  # for each scale, components by regions

    @classmethod
    def fit(cls, words: csr_array, labels: Integers, regions: Regions, progress: Progress) -> Self:
        targets = np.array([regions.spread(scale) for scale in DIALECT_SCALES_KM])
        targets -= targets.mean(axis=1, keepdims=True)
        alike = np.hstack([target / (target.std() + 1e-9) for target in targets])
        basis = np.linalg.eigh(alike @ alike.T)[1][:, -DIALECT_RANK:]
        users = np.bincount(words.indices, minlength=words.shape[1])
        idf = (np.log((1 + len(labels)) / (1 + users)) + 1).astype(np.float32) * (users > 0)
        blocks = [
            (_tf_idf(words[start : start + USERS_PER_BLOCK], idf), basis[labels[start : start + USERS_PER_BLOCK]])
            for start in range(0, len(labels), USERS_PER_BLOCK)
        ]
        return cls(idf, *_ridge(blocks, progress), basis.T @ targets)

    def scores(self, words: csr_array) -> list[Floats]:
        return list((_tf_idf(words, self.idf) @ self.weights + self.offsets) @ self.maps)


@dataclass
class HomeEvidence:
    dialect: Dialect
    local_words: csr_array  # words by regions
    usual_local_score: Floats  # regions with many local words would otherwise attract everyone
    place_names: csr_array  # words by regions
    contacts: csr_array  # handles by regions

    @classmethod
    def fit(cls, rows: Rows, labels: Integers, regions: Regions, residents: csr_array, progress: Progress) -> Self:
        """`residents` holds, for each word that names places, how many users of each region should live in them."""
        dialect = Dialect.fit(rows.words, labels, regions, portion(progress, 0, 0.7))
        counts = _users_by_region(rows.words, labels, regions)
        local_words = _local_words(counts, regions, portion(progress, 0.7, 1))
        contacts = _users_by_region(rows.handles, labels, regions)
        contacts.data /= by_entry(contacts, contacts.sum(axis=1)) ** MENTION_DAMPING
        usual = counts.sum(axis=1) @ local_words / len(labels)
        return cls(dialect, local_words, usual, _place_names(counts, residents, regions), contacts)

    def scores(self, rows: Rows, regions: Regions) -> Floats:
        """Of shape (users, regions, scores)."""
        words = present(rows.words)
        votes = present(rows.handles) @ self.contacts
        scores = [
            *self.dialect.scores(rows.words),
            (words @ self.local_words).toarray() - self.usual_local_score,
            (words @ self.place_names).toarray(),
            *(np.log1p(votes @ regions.spread(scale)) for scale in MENTION_SCALES_KM),
        ]
        return np.stack(scores, axis=-1, dtype=np.float32)


def _users_by_region(matrix: csr_array, labels: Integers, regions: Regions) -> csr_array:
    members = csr_array(
        (np.ones(len(labels), np.float32), (labels, np.arange(len(labels), dtype=np.int32))),
        shape=(len(regions), len(labels)),
    )
    return (members @ present(matrix)).T.tocsr()


def _local_words(counts: csr_array, regions: Regions, progress: Progress) -> csr_array:
    """How much more each word is used around each region, for words that cluster somewhere beyond chance."""
    around = np.exp(-(np.minimum(regions.distances / LOCAL_SCALE_KM, 5) ** 2))
    share = regions.shares @ around
    blocks = [csr_array((0, len(regions)), dtype=np.float32)]
    for start in range(0, counts.shape[0], WORDS_PER_BLOCK):
        progress("Finding local words", start / counts.shape[0])
        block = counts[start : start + WORDS_PER_BLOCK]
        users = block.sum(axis=1)[:, None]
        seen = block @ around
        expected = np.maximum(users * share, 1e-9)
        excess = np.maximum(seen, expected)
        surprise = (excess * np.log(excess / expected) - excess + expected).max(axis=1, keepdims=True)
        lift = np.log((seen / share + LOCAL_PRIOR_USERS) / (users + LOCAL_PRIOR_USERS))
        lift *= expit(surprise - LOCAL_SURPRISE)
        blocks.append(csr_array(lift * (lift > 0.05)))
    return vstack(blocks, format="csr")


def _place_names(counts: csr_array, residents: csr_array, regions: Regions) -> csr_array:
    """The log-likelihood ratio of each gazetteer name, as a mixture of locals and people who merely use the word."""
    users, living_there = counts.sum(axis=1), residents.sum(axis=1)
    shares = refilled(residents, residents.data / by_entry(residents, living_there))
    lift = shares @ csr_array(regions.spread(NAME_SCALE_KM))
    trust = NAME_TRUST * np.minimum(1, NAME_USERS_PER_RESIDENT * living_there / np.maximum(users, 1e-9))

    def odds_of_local() -> Floats:
        return lift.data * by_entry(lift, trust / (1 - trust))

    # One step of expectation-maximisation corrects the trust by where the name's training users do live.
    locals_seen = (counts * refilled(lift, 1 - 1 / (1 + odds_of_local()))).sum(axis=1)
    trust = (NAME_PRIOR_USERS * trust + locals_seen) / (NAME_PRIOR_USERS + users)
    return refilled(lift, np.log1p(odds_of_local()))


def _tf_idf(words: csr_array, idf: Floats) -> csr_array:
    values = (1 + np.log(words.data)) * idf[words.indices]
    lengths = np.sqrt(refilled(words, values**2).sum(axis=1))
    return refilled(words, values / by_entry(words, np.maximum(lengths, 1e-9)))


def _ridge(blocks: list[tuple[csr_array, Floats]], progress: Progress) -> tuple[Floats, Floats]:
    """Weights and intercepts for all targets at once. scikit-learn would pass over the matrix once for each."""
    users = sum(len(targets) for _, targets in blocks)
    mean_row = sum(matrix.sum(axis=0) for matrix, _ in blocks) / np.float32(users)
    mean_target = sum(targets.sum(axis=0) for _, targets in blocks) / np.float32(users)
    diagonal: Any = sum((matrix**2).sum(axis=0) for matrix, _ in blocks) + RIDGE_PENALTY
    wanted: Any = sum(matrix.T @ (targets - mean_target) for matrix, targets in blocks)
    passes = 0

    def normal_equations(flat: Floats) -> Floats:
        nonlocal passes
        weights = flat.reshape(wanted.shape)
        result, centre = RIDGE_PENALTY * weights, mean_row @ weights
        for matrix, _ in blocks:
            progress("Learning regional vocabulary", passes / (RIDGE_STEPS * len(blocks)))
            result += matrix.T @ (matrix @ weights - centre)
            passes += 1
        return result.ravel()

    size = (wanted.size, wanted.size)
    operator = LinearOperator(size, normal_equations, dtype=np.float32)
    scaling = LinearOperator(size, lambda flat: flat.reshape(wanted.shape) / diagonal[:, None], dtype=np.float32)
    weights = cg(operator, wanted.ravel(), rtol=0.01, maxiter=RIDGE_STEPS, M=scaling)[0].reshape(wanted.shape)
    return weights, mean_target - mean_row @ weights
