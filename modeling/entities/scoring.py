"""Entity scores as in CoNLL and WNUT: an entity is right only if its words and its type both are."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from modeling.entities.labels import OTHER, TYPES, Range
from modeling.scores import Score, intervals, total


def entity_scores(answers: Iterable[Collection[Range]], gold: Iterable[Collection[Range]]) -> dict[str, Any]:
    """Precision, recall and F1 over all posts, their 95% bootstrap `intervals`, and a row for each of the `types`."""
    pairs = [(set(given), set(wanted)) for given, wanted in zip(answers, gold, strict=True)]
    posts = [post_score(*pair) for pair in pairs]
    rows = []
    for kind in (*TYPES, OTHER):
        score = total(post_score(*({each for each in side if each[2] == kind} for side in pair)) for pair in pairs)
        ratios = {metric: getattr(score, metric) for metric in ("precision", "recall", "f1")}
        rows.append({"type": kind, "entities": score.found + score.missed, **ratios})
    bounds = {metric: interval and list(interval) for metric, interval in intervals(Counter(posts)).items()}
    return total(posts).summary() | {"intervals": bounds, "types": rows}


def post_score(given: set[Range], wanted: set[Range]) -> Score:
    return Score(len(given & wanted), len(given - wanted), len(wanted - given), int(given == wanted), 1)
