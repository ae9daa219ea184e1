"""The description of a corpus in section 4 of Halterman 2019."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from modeling.linking.examples import Example
from modeling.linking.parses import parse_all
from modeling.progress import Progress, silent


class Statistics(NamedTuple):
    """The floats are shares, but for `verbs_per_sentence`. They are None where there is nothing to count."""

    sentences: int
    events: int
    locations: int
    by_source: dict[str, int]  # events
    by_annotator: dict[str, int]
    no_location: float | None  # of events
    one_location: float | None
    several_locations: float | None
    one_token: float | None  # of locations
    two_tokens: float | None
    more_tokens: float | None
    verbs_per_sentence: float | None  # as spaCy finds them, without "to be" and auxiliaries
    one_verb: float | None  # of sentences
    five_or_more_verbs: float | None


def corpus_statistics(
    examples: Sequence[Example], cache: Path | None = None, progress: Progress = silent
) -> Statistics:
    sentences = list(dict.fromkeys(example.sentence for example in examples))
    triggers = [int(parse["is_event"].sum()) for parse in parse_all(sentences, cache, progress)]
    counts = [len(example.locations) for example in examples]
    widths = [end - start for example in examples for start, end in example.locations]
    return Statistics(
        sentences=len(sentences),
        events=len(examples),
        locations=len(widths),
        by_source=dict(Counter(example.source for example in examples).most_common()),
        by_annotator=dict(Counter(example.annotator for example in examples).most_common()),
        no_location=_mean(count == 0 for count in counts),
        one_location=_mean(count == 1 for count in counts),
        several_locations=_mean(count > 1 for count in counts),
        one_token=_mean(width == 1 for width in widths),
        two_tokens=_mean(width == 2 for width in widths),
        more_tokens=_mean(width > 2 for width in widths),
        verbs_per_sentence=_mean(triggers),
        one_verb=_mean(count == 1 for count in triggers),
        five_or_more_verbs=_mean(count >= 5 for count in triggers),
    )


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return fmean(found) if found else None
