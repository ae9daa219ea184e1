"""Times user geolocation on generated users. They are for timing only, so no accuracy is reported."""

import argparse
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.generated_users import WORLD_USERS, timing_users, write_user_info
from benchmarks.site import Site
from modeling.user_geolocation.baselines import Reference
from modeling.user_geolocation.locator import Locator


def through_commands(users: int) -> dict[str, Any]:
    """Training includes freezing the snapshot, and scoring the tenth of the users who are the test."""
    with tempfile.TemporaryDirectory() as folder:
        site, path = Site(Path(folder, "home")), Path(folder, "users.gz")
        write_user_info(timing_users(users), path)
        steps = {"import": site.cost("import_posts", "World", path), "train": site.cost("train", "World", "locator")}
        return {"posts": site.rows("SELECT SUM(post_count) FROM user_geolocation_poster")[0][0], **steps}


def beside_the_reference(users: int) -> dict[str, Any]:
    training, figures = list(timing_users(users)), {}
    for model in (Locator, Reference):
        started = time.process_time()
        model.fit(training)
        figures[f"{model.__name__.lower()}_cpu_s"] = time.process_time() - started
    return figures | {"ratio": figures["reference_cpu_s"] / figures["locator_cpu_s"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("users", type=int, nargs="*", default=[WORLD_USERS // 10, WORLD_USERS])
    parser.add_argument("--reference", action="store_true", help="time training alone, beside the reference")
    options = parser.parse_args()
    for users in options.users:
        measure = beside_the_reference if options.reference else through_commands
        print(json.dumps({"users": users} | measure(users)), flush=True)


if __name__ == "__main__":
    main()
