"""Trains the tagger on WNUT-16, and scores and times it on the test file."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

from benchmarks.data import DATA
from modeling.entities.conll import read_conll
from modeling.entities.settings import DEFAULTS, TaggerSettings
from modeling.entities.tagger import Tagger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=DEFAULTS.encoder)
    parser.add_argument("--epochs", type=int, default=DEFAULTS.epochs)
    parser.add_argument("--save", type=Path, help="a folder to keep the tagger in")
    parser.add_argument("--load", type=Path, help="score this saved tagger instead of training one")
    parser.add_argument("--no-test", action="store_true", help="leave the test file alone, while choosing settings")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    train, dev, test = (DATA / "wnut16" / f"{split}.conll" for split in ("train", "dev", "test"))

    figures: dict[str, Any] = {}
    if arguments.load:
        tagger = Tagger.load(arguments.load)
    else:
        cpu, wall = time.process_time(), time.perf_counter()
        tagger = Tagger.fit(read_conll(train), read_conll(dev), TaggerSettings(arguments.encoder, arguments.epochs))
        figures["training"] = {"cpu_seconds": time.process_time() - cpu, "wall_seconds": time.perf_counter() - wall}
    if arguments.save:
        tagger.save(arguments.save)
    figures["history"] = tagger.history
    if not arguments.no_test:
        posts = list(read_conll(test))
        cpu = time.process_time()
        figures["test"] = tagger.evaluate(posts)
        figures["posts_per_cpu_second"] = len(posts) / (time.process_time() - cpu)
    print(json.dumps(figures, indent=None if arguments.json else 2))


if __name__ == "__main__":
    main()
