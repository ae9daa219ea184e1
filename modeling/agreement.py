"""Agreement beyond chance, from counts. A coefficient that the data leaves undefined is None, never 0 or 1."""

from collections import Counter
from collections.abc import Hashable, Mapping


def cohen_kappa[Value: Hashable](units: Mapping[tuple[Value, Value], int]) -> float | None:
    """`units` counts how often the first and the second annotator gave each pair of values."""
    firsts: Counter[Value] = Counter()
    seconds: Counter[Value] = Counter()
    for (first, second), count in units.items():
        firsts[first] += count
        seconds[second] += count
    size = firsts.total()
    differing = sum(count for (first, second), count in units.items() if first != second)
    by_chance = size**2 - sum(count * seconds[value] for value, count in firsts.items())
    return 1 - size * differing / by_chance if by_chance else None


def krippendorff_alpha[Value: Hashable](units: Mapping[tuple[Value, ...], int]) -> float | None:
    """Nominal alpha. `units` counts how often a unit got each tuple of values, from however many annotators."""
    totals: Counter[Value] = Counter()
    differing = 0.0
    for values, count in units.items():
        if len(values) > 1:
            given = Counter(values)
            differing += count * _differing_pairs(given) / (len(values) - 1)
            totals.update({value: count * times for value, times in given.items()})
    by_chance = _differing_pairs(totals)
    return 1 - (totals.total() - 1) * differing / by_chance if by_chance else None


def _differing_pairs[Value: Hashable](values: Counter[Value]) -> int:
    return values.total() ** 2 - sum(count**2 for count in values.values())
