"""Table 1 on the corpus's gold set: python -m benchmarks.linking [MODEL ...] [--seeds 3] [--keep FOLDER]"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.linking_corpus import PARSES, Corpus, load_corpus, show, show_epochs, timed
from modeling.linking.calibration import calibration_error
from modeling.linking.linker import Linker, questions
from modeling.linking.loading import starter
from modeling.linking.noise import opinions, rank_suspects
from modeling.linking.predictions import item_scores
from modeling.linking.settings import PRESETS
from modeling.linking.training import train
from modeling.scores import intervals, score_item, total

DEFAULT = ["annotator", "nearest", "profile", "cnn", "paper", "bilstm", "starter"]
QUEUE = 50


def measure(linker: Linker, corpus: Corpus) -> dict[str, Any]:
    gold = linker.card.unseen(corpus.gold)
    predictions = linker.predict_examples(gold, PARSES)
    items = item_scores(predictions, gold)
    wrong = {answer for answer, right in corpus.against_gold if not score_item(answer.locations, right.locations).exact}
    answers = linker.card.unseen([answer for answer, _ in corpus.against_gold])
    queue = rank_suspects(answers, opinions(linker, questions([each[:2] for each in answers], PARSES), answers))[:QUEUE]
    return total(items).summary() | {
        "f1_interval": "{:.3f}-{:.3f}".format(*intervals(Counter(items))["f1"] or ()),
        "dev_f1": linker.card.dev_scores["f1"],
        "calibration_error": calibration_error(predictions, gold),
        f"wrong_in_top_{QUEUE}": sum(suspect.example in wrong for suspect in queue) / QUEUE,
        "flagged": sorted(map(" on ".join, linker.card.flagged)),
    }


def rows(name: str, corpus: Corpus, seeds: int, encoder: str, keep: Path | None) -> Iterator[dict[str, Any]]:
    if name == "annotator":
        for annotator in sorted({answer.annotator for answer, _ in corpus.against_gold}):
            pairs = [(answer, right) for answer, right in corpus.against_gold if answer.annotator == annotator]
            yield {"model": annotator} | total(score_item(a.locations, b.locations) for a, b in pairs).summary()
    elif name == "starter":
        yield {"model": name} | measure(starter(), corpus)
    else:
        for seed in range(seeds):
            with timed() as times:
                settings = replace(PRESETS[name], seed=seed, encoder=encoder)
                linker = train(settings, corpus.train, corpus.dev, cache=PARSES, progress=show_epochs).linker
            if keep:
                linker.save(keep / f"{name}-{seed}")
            yield {"model": name, "seed": seed} | measure(linker, corpus) | times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=DEFAULT, help=f"{', '.join(DEFAULT)} and encoder")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--encoder", default=PRESETS["encoder"].encoder)
    parser.add_argument("--keep", type=Path, help="save each model in this folder")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    corpus = load_corpus()
    found = (rows(name, corpus, options.seeds, options.encoder, options.keep) for name in options.models)
    show(list(chain.from_iterable(found)), options.json)


if __name__ == "__main__":
    main()
