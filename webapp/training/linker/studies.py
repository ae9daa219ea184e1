"""The paper's experiments on a project's own labels: starting them, and showing what they stored."""

from collections.abc import Callable
from statistics import fmean, stdev
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.models import Project
from modeling.errors import SituateError
from modeling.linking.published import CITATION, CORPUS
from modeling.linking.settings import MIN_EXAMPLES_FROM_SCRATCH, TITLES
from modeling.scores import Score
from modeling.tables import Column, Table
from webapp.charts import Chart, LineChart, SpreadChart
from webapp.jobs import control
from webapp.jobs.models import Job
from webapp.training.linker import data
from webapp.training.linker.standings import MODEL_LABELLED, PUBLISHED, CurrentGold
from webapp.training.models import Study
from webapp.training.purposes import purposes
from webapp.training.tables import INTERVALS, metric_cells, metric_columns

JOB = "run_experiment"
SHARES = {
    "no_location": "Events with no location",
    "one_location": "Events with one location",
    "several_locations": "Events with several locations",
    "one_token": "Locations of one token",
    "two_tokens": "Locations of two tokens",
    "more_tokens": "Locations of three or more tokens",
    "one_verb": "Sentences with one verb",
    "five_or_more_verbs": "Sentences with five or more verbs",
}


class Findings(NamedTuple):
    tables: list[Table]
    charts: tuple[Chart, ...] = ()
    summary: str = ""
    published: Table | None = None


class Experiment(NamedTuple):
    title: str
    about: str
    present: Callable[[Project, dict[str, Any]], Findings]
    needs_test: bool = False
    fewest_labels: int = MIN_EXAMPLES_FROM_SCRATCH


def start_study(project: Project, name: str, epochs: int | None = None) -> Job:
    if obstacle := obstacle_to(project, name):
        raise SituateError(obstacle)
    return control.start(project, EXPERIMENTS[name].title, JOB, name=name, epochs=epochs)


def obstacle_to(project: Project, name: str) -> str:
    experiment = EXPERIMENTS[name]
    if (labels := data.settled(project)[: experiment.fewest_labels].count()) < experiment.fewest_labels:
        return (
            f"This needs {experiment.fewest_labels} or more labelled verbs, and there are {labels}. Label some first."
        )
    return data.obstacle_to_testing(project) if experiment.needs_test else ""


def study_jobs(project: Project, name: str) -> QuerySet[Job]:
    return project.jobs.filter(name=JOB, arguments__name=name)


def findings(study: Study) -> Findings:
    return EXPERIMENTS[study.name].present(study.project, study.result)


def _table_1(project: Project, result: dict[str, Any]) -> Findings:
    systems = {
        TITLES[run["kind"]]: {key: Score(*score) for key, score in zip(result["items"], run["scores"], strict=True)}
        for run in result["runs"]
    }
    note = f"Each model was trained once, from random weights, on {result['examples']:,} verbs.{_shortened(result)}"
    tables = CurrentGold(project).tables("table-1", "Table 1", systems, result["model_labelled"], note)
    return Findings(tables, published=PUBLISHED)


def _curve(project: Project, result: dict[str, Any]) -> Findings:
    linker, points = purposes()["linker"], result["points"]
    lines = {
        title: [(point["examples"], point[key]) for point in points if point[key] is not None]
        for key, title in {"f1": "F1", "exact": "Exact"}.items()
    }
    note = f"The BiLSTM from random weights.{_shortened(result)} {MODEL_LABELLED * result['model_labelled']}".strip()
    chart = LineChart("learning-curve", "Test score by labels", "Training verbs", "Score", lines, True, note=note)
    columns = [Column("Training verbs", ","), *metric_columns(linker)]
    rows = [[point["examples"], *metric_cells(linker, point)] for point in points]
    table = Table("learning-curve-scores", "Learning curve", columns, rows, f"{note} {INTERVALS}")
    return Findings([table], (chart,), result["outlook"])


def _ablation(project: Project, result: dict[str, Any]) -> Findings:
    runs = {title: values for title, values in result["runs"] if values}
    if not runs:
        return Findings([], summary="No held-out verb has a location, so there is no F1. Label more located events.")
    full = fmean(next(iter(runs.values())))
    rows = [
        [title, fmean(values), stdev(values) if len(values) > 1 else None, fmean(values) - full, len(values)]
        for title, values in runs.items()
    ]
    figures = Column("Mean F1", ".3f"), Column("Standard deviation", ".3f"), Column("Change", "+.3f")
    note = (
        f"The BiLSTM as published, scored on a different random tenth of the labels in each split.{_shortened(result)}"
    )
    table = Table("ablation-scores", "Ablation", [Column("Features"), *figures, Column("Splits", "d")], rows, note)
    chart = SpreadChart("ablation", "F1 by features", "Token F1", runs, note="A dot per split, and a bar at the mean.")
    return Findings([table], (chart,))


def _corpus(project: Project, result: dict[str, Any]) -> Findings:
    def described(figures: dict[str, Any]) -> list[list[Any]]:
        shares = [[f"{title} (%)", figures[key] and 100 * figures[key]] for key, title in SHARES.items()]
        return [*shares, ["Verbs per sentence", figures["verbs_per_sentence"]]]

    columns = [Column("Measure"), Column("Value", ".1f")]
    tables = [Table("corpus", "This project’s labels", columns, described(result))] + [
        Table(f"by-{whose}", f"By {whose}", [Column(whose.capitalize()), Column("Events", ",")], result[f"by_{whose}"])
        for whose in ("source", "annotator")
    ]
    note = f"As published in {CITATION}, for the paper’s own corpus."
    summary = "{events:,} settled events in {sentences:,} sentences, with {locations:,} locations.".format(**result)
    return Findings(tables, (), summary, Table("published", "Published figures", columns, described(CORPUS), note))


def _shortened(result: dict[str, Any]) -> str:
    return f" Epochs were set to {result['epochs']}." if result["epochs"] else ""


EXPERIMENTS = {
    "table-1": Experiment(
        "Table 1",
        "Trains both baselines and three networks from random weights, and scores them beside your annotators.",
        _table_1,
        needs_test=True,
    ),
    "learning-curve": Experiment(
        "Learning curve",
        "Would more labels help? Trains on a sixteenth of your labels, then an eighth, and so on.",
        _curve,
        needs_test=True,
        fewest_labels=2 * MIN_EXAMPLES_FROM_SCRATCH,
    ),
    "ablation": Experiment(
        "Ablation",
        "Which features matter? Trains the published BiLSTM without each one, on three splits: 27 trainings.",
        _ablation,
    ),
    "corpus": Experiment(
        "Corpus statistics",
        "How many locations your events have, how long they are, and how many verbs a sentence has.",
        _corpus,
        fewest_labels=1,
    ),
}
