"""Models, the baseline and the annotators side by side on the project's test gold."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.comparisons import scores_on
from annotation.models import GoldItem, Project
from modeling.linking.published import CITATION, TABLE_1
from modeling.linking.settings import TITLES
from modeling.scores import Score, intervals, total
from modeling.tables import SCORE_COLUMNS, Cell, Column, Table, score_cells
from webapp.training.comparison import Comparison, compare
from webapp.training.linker import data
from webapp.training.linker.items import digest_of, item_key, score_of
from webapp.training.live import live_version
from webapp.training.models import ModelVersion
from webapp.training.purposes import Row
from webapp.training.tables import INTERVALS
from webapp.training.versions import previously_live

Scores = Mapping[str, Score]  # by item key
SHARED = 0.9  # the share of test items that the main table keeps, when it leaves out those that an annotator lacks
MODEL_LABELLED = "The test gold is model-labelled."
PUBLISHED = Table(
    "published",
    "Published figures",
    [Column("Model"), *(Column(column.title, ".2f") for column in SCORE_COLUMNS[:4]), Column("Measured on")],
    TABLE_1,
    f"As published in {CITATION}. They were measured on other test sets, so they do not compare directly with yours.",
)


@dataclass(frozen=True)
class CurrentGold:
    project: Project

    @cached_property
    def items(self) -> dict[str, GoldItem]:
        gold = data.gold_for_testing(self.project).select_related("sentence")
        return {item_key(item.sentence.text, item.label.trigger, item.locations): item for item in gold}

    @cached_property
    def digest(self) -> str:
        return digest_of(self.items)

    @cached_property
    def annotators(self) -> dict[str, Scores]:
        """Those who answered most come first."""
        keys = {item.pk: key for key, item in self.items.items()}
        answered = sorted(scores_on(self.items.values()).items(), key=lambda pair: (-len(pair[1]), pair[0].name))
        return {f"Annotator: {who}": {keys[pk]: score for pk, score in scores.items()} for who, scores in answered}

    def tables(
        self, name: str, title: str, systems: Mapping[str, Scores], model_labelled: bool, note: str = ""
    ) -> list[Table]:
        """The last system is the one to judge. Annotators who answered few items get a table of their own."""
        *others, judged = systems
        everything = shared = set(systems[judged])
        rows = {other: systems[other] for other in others}
        partial = []
        for who, scores in self.annotators.items():
            if len(shared & scores.keys()) >= max(SHARED * len(everything), data.MIN_TO_SCORE):
                shared, rows[who] = shared & scores.keys(), scores
            elif len(theirs := everything & scores.keys()) >= data.MIN_TO_SCORE:
                partial.append([who, *_cells(scores, theirs), total(systems[judged][key] for key in theirs).f1])
        if shared == everything:
            scope = f"Every row is on the same {len(shared):,} test verbs."
        else:
            scope = (
                f"Every row is on the {len(shared):,} of {len(everything):,} test verbs that the annotators answered."
            )
        notes = [note, "Scores count location tokens; Exact counts whole answers.", INTERVALS]
        footnote = " ".join(filter(None, [*notes, MODEL_LABELLED * model_labelled]))
        body = [[Cell(who), *_cells(scores, shared)] for who, scores in rows.items()]
        last = [Cell(judged), *_cells(systems[judged], shared)]
        body.append([cell._replace(strong=True) for cell in last])
        tables = [Table(name, title, [Column("Labels by"), *SCORE_COLUMNS], body, f"{scope} {footnote}")]
        if partial:
            columns = [Column("Labels by"), *SCORE_COLUMNS, Column("Model’s F1", ".3f")]
            about = f"The last column is {judged} on the verbs of that row. {MODEL_LABELLED * model_labelled}".strip()
            tables.append(Table(f"{name}-annotators", "Annotators on part of the test set", columns, partial, about))
        return tables

    def version_tables(self, version: ModelVersion) -> list[Table]:
        rows = {str(version.serves.item(row)): row for row in version.results()}
        if not rows:
            return []
        columns = {TITLES["nearest"]: "nearest", "Starter": "starter", str(version): "predicted"}
        systems = {
            title: {key: score_of(row, column) for key, row in rows.items()}
            for title, column in columns.items()
            if all(column in row for row in rows.values())
        }
        return self.tables("results", "On the test set", systems, version.card["model_labelled"])


def shown_version(project: Project) -> ModelVersion | None:
    """The live one or, while the starter is live, the newest."""
    return live_version(project) or project.versions.filter(purpose="linker").first()


def against_rival(newest: ModelVersion) -> tuple[str, Comparison]:
    """The newest version against the model that it replaced, or failed to."""
    project = newest.project
    if rival := previously_live(project, "linker") if newest.is_live else live_version(project):
        return rival.label, compare(rival, newest)
    rows: Sequence[Row] = [row for row in newest.results() if "starter" in row]
    return "the starter", Comparison.of(newest.serves, [row | {"predicted": row["starter"]} for row in rows], rows)


def _cells(scores: Scores, keys: Collection[str]) -> list[Cell]:
    # Sorted, because the bootstrap's draws follow the order of the items.
    items = sorted(scores[key] for key in keys)
    return score_cells(total(items), intervals(Counter(items)))
