"""Finding the sources on which an annotator does far worse than on their others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.comparisons import GoldComparison, grouped, score_of
from modeling.scores import Score

FALSE_ALARM_RATE = 0.01  # for all annotators, sources and kinds of error together
SMALLEST_GAP = 0.15  # in recall or precision; less is not worth a lead's time, however certain
FEWEST_SENTENCES = 5


class WeakSource(NamedTuple):
    member_id: int
    source: str
    error: str  # the field of Score: "missed" or "spurious"
    rate: float  # of tokens
    rate_elsewhere: float
    sentences: int
    chance: float


def weak_sources(comparisons: Sequence[GoldComparison]) -> list[WeakSource]:
    """The most certain first. Sentences are the unit of the test, since the tokens of one go wrong together."""
    tested = [
        candidate
        for rows in grouped(comparisons, lambda row: row.member_id).values()
        for error in ("missed", "spurious")
        for candidate in _candidates(rows, error)
    ]
    weak = [candidate for candidate in tested if candidate.chance * len(tested) < FALSE_ALARM_RATE]
    return sorted(weak, key=lambda candidate: candidate.chance)


def _candidates(rows: Sequence[GoldComparison], error: str) -> Iterator[WeakSource]:
    at_risk = [row for row in rows if row.score.found or getattr(row.score, error)]
    sizes = Counter({row.sentence_id: row.source for row in at_risk}.values())
    faulty = Counter({row.sentence_id: row.source for row in at_risk if getattr(row.score, error)}.values())
    size, all_faulty, overall = sizes.total(), faulty.total(), score_of(at_risk)
    for source, here in grouped(at_risk, lambda row: row.source).items():
        if not source or min(sizes[source], size - sizes[source]) < FEWEST_SENTENCES:
            continue
        score = score_of(here)
        rest = Score(*(whole - part for whole, part in zip(overall, score, strict=True)))
        rate, elsewhere = _rate(score, error), _rate(rest, error)
        chance = 1.0
        if rate - elsewhere >= SMALLEST_GAP:
            from scipy.stats import fisher_exact  # most of a second to import, and seldom needed

            wrong = faulty[source], all_faulty - faulty[source]
            right = sizes[source] - wrong[0], size - sizes[source] - wrong[1]
            chance = float(fisher_exact([wrong, right], alternative="greater").pvalue)
        yield WeakSource(here[0].member_id, source, error, rate, elsewhere, sizes[source], chance)


def _rate(score: Score, error: str) -> float:
    errors: int = getattr(score, error)
    return errors / (errors + score.found)
