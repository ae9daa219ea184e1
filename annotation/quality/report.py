"""The figures of the agreement page as plain data, which the API and the command give as they are."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from annotation.comparisons import AgainstGold, GoldComparison, grouped, is_event, score_of
from annotation.quality.pairs import Aspect, Between
from annotation.quality.sources import weak_sources
from modeling.scores import METRICS, intervals, total

Json = dict[str, Any]
MOST_INTERVALS = 40  # by source; each costs a thousand resamples
MOST_PERIODS = 8
SMALLEST_PERIOD = 20  # verbs


def by_annotator(scored: AgainstGold) -> list[Json]:
    return [
        _who(scored, rows) | _scores(rows, with_intervals=True) | _help(rows) | _verbs(rows)
        for rows in _annotators(scored)
    ]


def by_source(scored: AgainstGold) -> list[Json]:
    """Those called out first, then the largest."""
    weak = {(weak.member_id, weak.source) for weak in weak_sources(scored.comparisons)}
    groups = grouped(scored.comparisons, lambda row: (row.member_id, row.source))
    order = sorted(groups, key=lambda key: (key not in weak, -len(groups[key]), key))
    return [
        _who(scored, groups[key])
        | {"source": key[1], "is_weak": key in weak}
        | _scores(groups[key], with_intervals=rank < MOST_INTERVALS)
        for rank, key in enumerate(order)
    ]


def over_time(scored: AgainstGold) -> list[Json]:
    """Equal runs of each annotator's gold verbs, which show a drift within an afternoon as well as over months."""
    return [
        _who(scored, rows)
        | {"period": number, "first_at": period[0].answered_at, "last_at": period[-1].answered_at}
        | _scores(period, with_intervals=False)
        for rows in _annotators(scored)
        for number, period in enumerate(periods(rows), 1)
    ]


def periods(rows: Sequence[GoldComparison]) -> list[Sequence[GoldComparison]]:
    count = min(max(len(rows) // SMALLEST_PERIOD, 1), MOST_PERIODS)
    return [rows[len(rows) * number // count : len(rows) * (number + 1) // count] for number in range(count)]


def gold_report(scored: AgainstGold) -> Json:
    return {
        "gold": by_annotator(scored),
        "by_source": by_source(scored),
        "over_time": over_time(scored),
        "latest_answers": scored.latest_each,
    }


def pairs_report(between: Between) -> Json:
    pairs = [
        {"first": first.name, "first_id": first.pk, "second": second.name, "second_id": second.pk}
        | {
            name: _aspect(aspect) | {"kappa": aspect.kappa}
            for name, aspect in vars(between.pair(first, second)).items()
        }
        for first, second in combinations(between.members, 2)
    ]
    overall = {name: _aspect(aspect) | {"alpha": aspect.alpha} for name, aspect in vars(between.overall).items()}
    return {"overall": overall, "pairs": pairs, "last_sentences": between.last_sentences}


def _annotators(scored: AgainstGold) -> list[list[GoldComparison]]:
    groups = grouped(scored.comparisons, lambda row: row.member_id)
    return [groups[pk] for pk in scored.members if pk in groups]


def _who(scored: AgainstGold, rows: Sequence[GoldComparison]) -> Json:
    member = scored.members[rows[0].member_id]
    return {"annotator": member.name, "annotator_id": member.pk, "model_labelled": member.is_model}


def _scores(rows: Sequence[GoldComparison], *, with_intervals: bool) -> Json:
    score = score_of(rows)
    ranges = intervals(Counter(row.score for row in rows if row.score.n)) if with_intervals else dict.fromkeys(METRICS)
    counts = {"found": score.found, "spurious": score.spurious, "missed": score.missed}
    return {**score.summary(), **counts, "intervals": ranges}


def _help(rows: Sequence[GoldComparison]) -> Json:
    telling = [row.is_right for row in rows if row.is_telling]
    was_aided = any(row.was_aided for row in rows)
    return {
        "accept_everything_f1": total(row.score_by_accepting for row in rows).f1 if was_aided else None,
        "right_without_help": _share(telling),
        "n_without_help": len(telling),
    }


def _verbs(rows: Sequence[GoldComparison]) -> Json:
    sure = [row for row in rows if not row.is_unsure]
    wrong = Counter(is_event(row.gold) for row in sure if not row.verb_is_right)
    verbs = {
        "n": len(sure),
        "right": _share([row.verb_is_right for row in sure]),
        "dismissed": wrong[True],
        "invented": wrong[False],
        "unsure": len(rows) - len(sure),
        "location_f1": score_of(row for row in sure if row.verb_is_right).f1,
    }
    return {"verbs": verbs}


def _aspect(aspect: Aspect) -> Json:
    return {"sentences": aspect.sentences, "identical": aspect.identical}


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
