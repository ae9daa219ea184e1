"""Accuracy, calibration and speed of place resolution. `--fit` first refits the resolver's weights."""

import argparse
import json
import tempfile
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import DATA
from benchmarks.place_corpora import HALVES, RIGHT_WITHIN_KM, PlacedDocument, stories
from benchmarks.place_fitting import PlaceOutcome, fit_and_save
from modeling.places import spelling
from modeling.places.gazetteer import Gazetteer
from modeling.places.importing import import_places
from modeling.places.resolver import MIN_CONFIDENCE, Resolver
from modeling.spans import Span

NEWS = ("LGL", "GeoWebNews")
_CONFIDENCE_BANDS = (0, 0.5, 0.7, 0.9, 0.97, 1.01)


def names_given(setting: str, resolver: Resolver, half: str) -> dict[str, Any]:
    outcomes, covered, by_population = [], [], []
    corpus = setting.split(",")[0]
    for story in stories(corpus, half):
        spans = [toponym.span for toponym in story.toponyms]
        candidates = {
            span: passage.names[position].places
            for passage, positions in resolver.passages(story.text, spans)
            for span, position in positions.items()
        }
        for toponym, result in zip(story.toponyms, resolver.resolve(story.text, spans), strict=True):
            outcomes.append(PlaceOutcome(setting, story, toponym, result))
            covered.append(any(toponym.is_within(RIGHT_WITHIN_KM[corpus], p) for p in candidates.get(toponym.span, ())))
            matches = resolver.gazetteer.named(spelling.key(story.text[slice(*toponym.span)]), resolver.countries)
            places = [match.place for match in matches if not resolver.countries or match.place.country == "SY"]
            biggest = max(places, key=lambda place: place.population, default=None)
            by_population.append(toponym.is_within(RIGHT_WITHIN_KM[corpus], biggest))
    return scores(outcomes) | {"coverage": _percent(covered), "largest_namesake": _percent(by_population)}


def scores(outcomes: Sequence[PlaceOutcome]) -> dict[str, Any]:
    """An unresolved name counts as wrong in `right`."""
    confidence = np.array([each.result.confidence if each.result else -1 for each in outcomes])
    is_right, answered = np.array([each.is_right for each in outcomes]), confidence >= MIN_CONFIDENCE
    same_id = np.array([bool(each.result and each.result.place.number == each.toponym.number) for each in outcomes])
    bands = [
        {"from": low, "n": int(inside.sum()), "said": _percent(confidence[inside]), "right": _percent(is_right[inside])}
        for low, high in pairwise(_CONFIDENCE_BANDS)
        if (inside := (low <= confidence) & (confidence < high)).any()
    ]
    error = sum(band["n"] * abs(band["said"] - band["right"]) for band in bands) / sum(band["n"] for band in bands)
    return {
        "n": len(outcomes),
        "right": _percent(is_right & answered),
        "right_or_same_id": _percent((is_right | same_id) & answered),
        "answered": _percent(answered),
        "answers_right": _percent(is_right[answered]),
        "right_if_always_guessing": _percent(is_right),
        "calibration_error": round(error, 1),
        "calibration": bands,
    }


def from_raw_text(corpus: str, gazetteer: Gazetteer, half: str) -> dict[str, Any]:
    """spaCy finds the names. One counts as right if it overlaps an annotated name and is placed within 161 km."""
    from modeling.text import PLACE_LABELS, pipeline

    nlp, corpus_stories = pipeline(), stories(corpus, half)
    start = time.process_time()
    found = [
        [Span(entity.start_char, entity.end_char) for entity in doc.ents if entity.label_ in PLACE_LABELS]
        for doc in nlp.pipe((story.text for story in corpus_stories), batch_size=16)
    ]
    parsing = time.process_time() - start
    resolver = Resolver(gazetteer)
    first, again = (_seconds(resolver, corpus_stories, found) for _ in range(2))
    recognised, recalled, answers = [], [], []
    for story, spans in zip(corpus_stories, found, strict=True):
        placed = [(span, r.place) for span, r in zip(spans, resolver.resolve(story.text, spans), strict=True) if r]
        hits = {
            (toponym, span)
            for toponym in story.toponyms
            for span, place in placed
            if span.overlaps(toponym.span) and toponym.is_within(RIGHT_WITHIN_KM[corpus], place)
        }
        recognised += [any(map(toponym.span.overlaps, spans)) for toponym in story.toponyms]
        recalled += [any(hit == toponym for hit, _ in hits) for toponym in story.toponyms]
        answers += [any(hit == span for _, hit in hits) for span, _ in placed]
    return {
        "names_recognised": _percent(recognised),
        "recall": _percent(recalled),
        "precision": _percent(answers),
        "stories_per_cpu_second": round(len(found) / first),
        "stories_per_cpu_second_with_names_seen": round(len(found) / again),
        "times_faster_than_parsing": round(parsing / first, 1),
        "times_faster_than_parsing_with_names_seen": round(parsing / again, 1),
    }


def _seconds(resolver: Resolver, corpus_stories: list[PlacedDocument], found: list[list[Span]]) -> float:
    start = time.process_time()
    for story, spans in zip(corpus_stories, found, strict=True):
        resolver.resolve(story.text, spans)
    return time.process_time() - start


def _percent(values: Any) -> float:
    return round(100 * float(np.mean(values)), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="refit, and print cross-validated development figures")
    parser.add_argument("--half", choices=HALVES, default="reporting")
    parser.add_argument("--names-given", action="store_true", help="leave out the slower test from raw text")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        import_places(DATA / "syria" / "SY.txt", Path(folder))
        builtin, with_syria = Gazetteer(), Gazetteer(Path(folder))
        if options.fit:
            outcomes = fit_and_save(builtin, with_syria)
            settings = dict.fromkeys(each.setting for each in outcomes)
            report = {name: scores([each for each in outcomes if each.setting == name]) for name in settings}
        else:
            resolvers = {corpus: Resolver(builtin, min_confidence=0) for corpus in NEWS} | {
                "Syria": Resolver(with_syria, ["SY"], min_confidence=0),
                "Syria, no focus": Resolver(with_syria, min_confidence=0),
                "Syria, built-in places": Resolver(builtin, ["SY"], min_confidence=0),
            }
            report = {name: names_given(name, resolver, options.half) for name, resolver in resolvers.items()}
            for corpus in () if options.names_given else NEWS:
                report[f"{corpus}, from raw text"] = from_raw_text(corpus, builtin, options.half)
    if options.json:
        print(json.dumps(report, indent=1))
    else:
        for name, figures in report.items():
            print(name, *(f"  {figure.replace('_', ' ')}: {value}" for figure, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
