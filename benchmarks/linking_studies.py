"""Studies that leave gold alone: python -m benchmarks.linking_studies ablation|replay|spelling|corpus"""

import argparse
import random
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean, stdev
from typing import Any

import numpy as np

from benchmarks.linking_corpus import PARSES, Corpus, load_corpus, show
from modeling.linking.cards import STARTER, Card
from modeling.linking.examples import Example
from modeling.linking.experiments import ablation
from modeling.linking.loading import starter
from modeling.linking.predictions import score
from modeling.linking.published import CORPUS
from modeling.linking.settings import PRESETS
from modeling.linking.statistics import corpus_statistics
from modeling.linking.training import train
from modeling.spans import Tokenised

Rows = list[dict[str, Any]]

ROUNDS = (250, 500, 750, 1_000, 1_500)
ORDERS = ("random", "uncertainty")
SPELLINGS: dict[str, Callable[[str], str]] = {
    "as published": str,
    "Title Case": lambda word: word[0].upper() + word[1:],
    "UPPER CASE": str.upper,
    "lower case": str.lower,
}


def ablate(corpus: Corpus, seeds: int) -> Rows:
    found = ablation(corpus.train + corpus.dev, seeds, cache=PARSES)
    f1s = {title: [each.f1 or 0 for each in scores] for title, scores in found.items()}
    return [{"features": title, "f1": fmean(f1), "lowest": min(f1), "highest": max(f1)} for title, f1 in f1s.items()]


def label_in_order(corpus: Corpus, order: str, seed: int) -> list[float]:
    """Development F1 after each round. The starter has read this corpus, so every model starts from random weights."""
    flagged = Card.load(STARTER).flagged
    waiting, dev = ([each for each in part if each.group not in flagged] for part in (corpus.train, corpus.dev))
    random.Random(seed).shuffle(waiting)
    labelled: list[Example] = []
    scores = []
    for size in ROUNDS:
        labelled, waiting = labelled + waiting[: size - len(labelled)], waiting[size - len(labelled) :]
        linker = train(replace(PRESETS["bilstm"], seed=seed, screen=False), labelled, dev, cache=PARSES).linker
        scores.append(linker.card.dev_scores["f1"] or 0)
        if order == "uncertainty":
            confidences = [prediction.confidence for prediction in linker.predict_examples(waiting, PARSES)]
            waiting = [waiting[index] for index in np.argsort(confidences)]
    return scores


def replay(corpus: Corpus, seeds: int) -> Rows:
    return replay_rows({order: [label_in_order(corpus, order, seed) for seed in range(seeds)] for order in ORDERS})


def replay_rows(curves: dict[str, list[list[float]]]) -> Rows:
    means = {order: np.mean(runs, 0) for order, runs in curves.items()}
    best_so_far = np.maximum.accumulate(means["uncertainty"])
    return [
        {"labels": size}
        | {order: means[order][index] for order in ORDERS}
        | {f"{order}_sd": stdev(run[index] for run in curves[order]) for order in ORDERS}
        | {"labels_to_match_random": np.interp(means["random"][index], best_so_far, ROUNDS, right=np.nan).round()}
        for index, size in enumerate(ROUNDS)
    ]


def spelling(corpus: Corpus, seeds: int) -> Rows:
    def respelled(example: Example, change: Callable[[str], str]) -> Example:
        letters = list(example.sentence.text)
        for (start, end), word in zip(example.sentence.tokens, map(change, example.sentence.words), strict=True):
            if len(word) == end - start:
                letters[start:end] = word
        return example._replace(sentence=Tokenised("".join(letters), example.sentence.offsets))

    dev = starter().card.fair_dev(corpus.dev)
    return [
        {"spelling": name} | score(starter().predict_examples([respelled(each, change) for each in dev]), dev).summary()
        for name, change in SPELLINGS.items()
    ]


def describe(corpus: Corpus, seeds: int) -> Rows:
    found = corpus_statistics(corpus.train + corpus.dev, PARSES)
    return [{"statistic": name, "here": getattr(found, name), "published": value} for name, value in CORPUS.items()]


def main() -> None:
    studies = {"ablation": ablate, "replay": replay, "spelling": spelling, "corpus": describe}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    show(studies[options.study](load_corpus(), options.seeds), options.json)


if __name__ == "__main__":
    main()
