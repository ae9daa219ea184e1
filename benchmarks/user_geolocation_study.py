"""The tables of Salehi et al. 2017 on GeoText. Nearly all the time goes to tagging."""

import argparse
import json
import time
from pathlib import Path

from benchmarks.user_geolocation import geotext, line
from modeling.entities.labels import Entity
from modeling.entities.stand_in import StandIn
from modeling.entities.tagger import Tagger
from modeling.user_geolocation.evaluation import outcomes, summary
from modeling.user_geolocation.locator import Locator
from modeling.user_geolocation.study import study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tagger", type=Path, help="the folder from `benchmarks.entities --save`; else spaCy stands in"
    )
    parser.add_argument("--posts", type=int, help="use only each user's first so many posts")
    parser.add_argument("--tags", type=Path, help="a JSON file in which to keep this tagger's entities between runs")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    train, test = geotext("train"), geotext("test")
    for user in train + test:
        user.posts = user.posts[: arguments.posts]

    tags = json.loads(arguments.tags.read_bytes()) if arguments.tags and arguments.tags.exists() else {}
    speed = None
    if new := sorted({post for user in train + test for post in user.posts} - tags.keys()):
        tagger = Tagger.load(arguments.tagger) if arguments.tagger else StandIn()
        cpu = time.process_time()
        tags.update(zip(new, tagger.tag(new), strict=True))
        speed = len(new) / (time.process_time() - cpu)
        if arguments.tags:
            arguments.tags.write_text(json.dumps(tags))
    for user in train + test:
        user.entities = [[Entity(*entity) for entity in tags[post]] for post in user.posts]

    tables = study(train, test)
    tables["table4"].append({"method": "Locator", **summary(list(outcomes(Locator.fit(train), test)))})
    if arguments.json:
        print(json.dumps(tables | {"posts_tagged_per_cpu_second": speed}))
        return
    for row in tables["table1"] + tables["table2"]:
        print(*(f"{key} {value:.3f}" if isinstance(value, float) else f"{key} {value}" for key, value in row.items()))
    print(*(line(row["method"], row) for row in tables["table4"]), sep="\n")


if __name__ == "__main__":
    main()
