"""Import, labelling and export over HTTP with default settings, beside Label Studio on the same workload."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import labelling_workload as workload
from benchmarks.data import DATA
from benchmarks.labelling_workload import Json, TirelessAnnotator, labelling_phase, measured
from benchmarks.site import Site, Visitor, wait_for

LABEL_STUDIO_SCRIPT = DATA.parent / "bench" / "label_studio_bench.py"


def situate(home: Path, sentences: int, annotators: int, seconds: float) -> Json:
    records = json.loads(workload.corpus_json())
    upload = workload.upload_of(records, sentences)
    site = Site(home)
    with site.up() as link:
        lead = Visitor(site.url).sign_up(link, "lead")
        project = lead.new_project("Bench")
        visitors = [lead, *(lead.invite(project, f"annotator{number}") for number in range(1, annotators))]
        wait_for(lambda: lead.get(f"{site.url}/health/").ok)  # Label Studio, too, is timed once it has started
        result: Json = {}
        with measured(site) as result["import"]:
            result["import"]["sentences"] = workload.import_documents(lead, project, upload)["added"]["sentences"]
        team = [TirelessAnnotator(visitor, project, records) for visitor in visitors]
        result["solo"] = labelling_phase(site, team[:1], seconds)
        result["concurrent"] = labelling_phase(site, team, seconds)
        with measured(site) as result["export_all"]:
            exported = lead.call("GET", f"/api/projects/{project}/labels/").content
    counts = [len(json.loads(line)["answers"]) for line in exported.splitlines()]
    result["export_all"] |= {"bytes": len(exported), "sentences": len(counts), "answers": sum(counts)}
    errors = sum((annotator.errors for annotator in team), Counter())
    if difference := result["solo"]["cycles"] + result["concurrent"]["cycles"] - sum(counts):
        errors["acknowledged answers not exported once"] = abs(difference)
    holders = Counter(sentence for annotator in team for sentence in annotator.handed_out)
    return result | {"errors": errors, "duplicate_handouts": holders.total() - len(holders)}


def label_studio(executable: str, corpus: Path, **sizes: float) -> Json:
    corpus.write_bytes(workload.corpus_json())
    options = [f"--{name}={value}" for name, value in sizes.items()]
    command = [sys.executable, str(LABEL_STUDIO_SCRIPT), f"--label-studio={executable}", f"--corpus={corpus}", *options]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--label-studio", metavar="PATH", help="its executable; without it, only Situate is measured")
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--annotators", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=20, help="the length of each labelling phase")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    sizes = {name: getattr(options, name) for name in ("sentences", "annotators", "seconds")}
    with TemporaryDirectory() as folder:
        ours = situate(Path(folder, "home"), **sizes)
        result = {"errors": ours["errors"].total(), "duplicate_handouts": ours["duplicate_handouts"], "situate": ours}
        if options.label_studio:
            theirs = label_studio(options.label_studio, Path(folder, "corpus.json"), **sizes)
            ratios = {
                "answer_ratio": ours["concurrent"]["per_s"] / theirs["concurrent"]["per_s"],
                "import_ratio": theirs["import"]["wall_s"] / ours["import"]["wall_s"],
                "export_ratio": theirs["export_all"]["wall_s"] / ours["export_all"]["wall_s"],
            }
            result = {name: round(ratio, 2) for name, ratio in ratios.items()} | result | {"label_studio": theirs}
    workload.show(result, options.json)


if __name__ == "__main__":
    main()
