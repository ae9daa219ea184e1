"""Answers a second from 50 annotators on PostgreSQL with Redis, beside 8 and 50 on SQLite."""

import argparse
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import labelling_workload as workload
from benchmarks import servers
from benchmarks.labelling_workload import Json, TirelessAnnotator, labelling_phase
from benchmarks.site import Site, Visitor


def measure(environment: dict[str, str], sizes: list[int], sentences: int, seconds: float) -> list[Json]:
    records = json.loads(workload.corpus_json())
    with TemporaryDirectory() as folder:
        site = Site(Path(folder), environment)
        with site.up() as link:
            lead = Visitor(site.url).sign_up(link, "lead")
            project = lead.new_project("Bench")
            workload.import_documents(lead, project, workload.upload_of(records, sentences))
            team = [
                TirelessAnnotator(lead.invite(project, f"annotator{n}"), project, records) for n in range(max(sizes))
            ]
            return [
                labelling_phase(site, team[:size], seconds, most=sentences)
                | {"errors": sum((annotator.errors for annotator in team), Counter()).total()}
                for size in sizes
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    result = {"sqlite": measure({}, [8, 50], options.sentences, options.seconds)}
    with servers.postgresql() as (database_url, _), servers.redis() as (broker_url, _):
        environment = {"DATABASE_URL": database_url, "CELERY_BROKER_URL": broker_url}
        result["postgresql"] = measure(environment, [50], options.sentences, options.seconds)
    workload.show(result, as_json=True)


if __name__ == "__main__":
    main()
