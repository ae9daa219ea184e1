"""Times reading, training and scoring on generated users. They are for timing only, so no accuracy is reported."""

import argparse
import json
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from modeling.user_geolocation.baselines import Reference
from modeling.user_geolocation.evaluation import outcomes, summary
from modeling.user_geolocation.locator import Locator
from modeling.user_geolocation.posts import read_users
from modeling.user_geolocation.synthetic import WORLD_USERS, timing_users, write_user_info
from modeling.user_geolocation.users import default_split


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--users", type=int, default=WORLD_USERS // 10, help=f"WORLD has {WORLD_USERS}; a tenth are test users"
    )
    parser.add_argument("--reference", action="store_true", help="also train the reference, on the same users")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    figures: dict[str, Any] = {}

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        cpu, wall = time.process_time(), time.perf_counter()
        yield
        figures[step] = {
            "cpu_seconds": round(time.process_time() - cpu, 1),
            "wall_seconds": round(time.perf_counter() - wall, 1),
            "peak_gb_so_far": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 2),
        }

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "users.gz")
        write_user_info(timing_users(arguments.users), path)
        with timed("read"):
            users = list(read_users(path))
    train, test = ([user for user in users if default_split(user.id) == split] for split in ("train", "test"))
    with timed("train_locator"):
        model = Locator.fit(train)
    with timed("score"):
        summary(list(outcomes(model, test)))
    if arguments.reference:
        with timed("train_reference"):
            Reference.fit(train)
        figures["speed_up"] = round(
            figures["train_reference"]["cpu_seconds"] / figures["train_locator"]["cpu_seconds"], 1
        )
    sizes = {
        "training_users": len(train),
        "posts": sum(len(user.posts) for user in users),
        "regions": len(model.regions),
    }
    print(json.dumps(sizes | figures, indent=None if arguments.json else 2))


if __name__ == "__main__":
    main()
