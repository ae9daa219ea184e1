"""The web server's CPU time per answer in a small and a large project, each half labelled by one annotator."""

import argparse
import json
import statistics
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.labelling_workload import TirelessAnnotator, corpus_json, labelling_phase, show
from benchmarks.site import Site, Visitor

TURNS, ANSWERS = 3, 140


@contextmanager
def half_labelled(sentences: int) -> Iterator[tuple[Site, dict[str, TirelessAnnotator]]]:
    records = json.loads(corpus_json())
    with TemporaryDirectory() as home, (site := Site(Path(home))).up() as link:
        lead = Visitor(site.url).sign_up(link, "lead")
        project = lead.new_project("Scale")
        lead.call("PATCH", f"/api/projects/{project}/settings/", json={"answers_per_sentence": 2})
        visitors = {name: lead.invite(project, name) for name in ("ahead", "behind")}
        site.command("shell", "-c", f"from benchmarks.labelling_fill import fill; fill('ahead', {sentences})")
        team = {name: TirelessAnnotator(visitor, project, records) for name, visitor in visitors.items()}
        for annotator in team.values():
            annotator.work(most=20)  # warms the server, and finds each one's place in the queue
        yield site, team


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 1_000_000])
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    small, large = options.sizes
    costs: dict[str, dict[int, list[float]]] = {name: {small: [], large: []} for name in ("ahead", "behind")}
    with ExitStack() as stack:
        sites = {size: stack.enter_context(half_labelled(size)) for size in (small, large)}
        for name in [*costs] * TURNS:  # in turns, so that a busy machine slows both alike
            for size, (site, team) in sites.items():
                costs[name][size].append(labelling_phase(site, [team[name]], 600, ANSWERS)["web_cpu_ms_per_cycle"])
        errors = sum(annotator.errors.total() for _, team in sites.values() for annotator in team.values())
    medians = {name: {size: statistics.median(ms) for size, ms in turns.items()} for name, turns in costs.items()}
    ratios = {name: round(ms[large] / ms[small], 2) for name, ms in medians.items()}
    show({"cost_ratio": ratios, "web_cpu_ms_per_answer": medians, "errors": errors}, options.json)


if __name__ == "__main__":
    main()
