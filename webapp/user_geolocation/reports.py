"""The tables and charts of user geolocation."""

from collections.abc import Sequence
from typing import Any

from annotation.models import Project
from modeling.tables import Cell, Column, Table
from modeling.user_geolocation.evaluation import calibration_curve, coverage_curve
from modeling.user_geolocation.published import PUBLISHED
from webapp.charts import LineChart
from webapp.training.models import ModelVersion
from webapp.training.purposes import Row, purposes
from webapp.training.tables import INTERVALS, metric_cells, metric_columns
from webapp.user_geolocation.locator_purpose import SYNTHETIC, outcomes_of

SPREAD_COLUMNS = {
    "city_entropy": Column("City entropy", ".2f"),
    "country_entropy": Column("Country entropy", ".2f"),
    "pairwise_km": Column("Pairwise km", ",.0f"),
    "stability": Column("Stability", ".2f"),
}


def metrics(project: Project, live: ModelVersion) -> Table:
    """The baseline, the live model, and the newest model of each other kind that learned from the same data."""
    locating = live.serves
    others = project.versions.filter(snapshot__digest=live.snapshot.digest).exclude(kind=live.kind).order_by("number")
    rows: list[list[Any]] = [
        [f"Most common place ({live.card['common_place']})", *metric_cells(locating, live.scores["common_place"])],
        *([str(other), *metric_cells(locating, other.scores)] for other in {v.kind: v for v in others}.values()),
        [Cell(f"{live} (live)", strong=True), *metric_cells(locating, live.scores, strong=True)],
    ]
    note = f"Acc@161 is the share of users placed within 161 km of home. {INTERVALS}"
    columns = [Column("Model"), *metric_columns(locating)]
    return Table("user-geolocation", "On the test users", columns, rows, _marked(note, live.card))


def curves(version: ModelVersion) -> list[LineChart]:
    results = outcomes_of(version.results())
    coverage = [(100 * point["coverage"], 100 * point["acc161"]) for point in coverage_curve(results)]
    calibration = [(100 * point["confidence"], 100 * point["acc161"]) for point in calibration_curve(results)]
    return [
        LineChart(
            "coverage",
            "Accuracy against coverage",
            "Users answered, most confident first (%)",
            "Acc@161 (%)",
            {"Model": coverage},
            note=_marked("How accurate the model is if it answers only when it is confident.", version.card),
        ),
        LineChart(
            "calibration",
            "Calibration",
            "Confidence (%)",
            "Acc@161 (%)",
            {"Model": calibration, "Perfect": [(0, 0), (100, 100)]},
            note=_marked("On the diagonal, a confidence of 60% is right six times in ten.", version.card),
        ),
    ]


def tagger_types(version: ModelVersion) -> Table:
    columns = [
        Column("Type"),
        *(Column(title, ".3f") for title in ("Precision", "Recall", "F1")),
        Column("Entities", ","),
    ]
    rows = [[row[key] for key in ("type", "precision", "recall", "f1", "entities")] for row in version.scores["types"]]
    note = "An entity is right only if its words and its type both are."
    return Table("entity-types", f"The live tagger, {version.label}, by type", columns, rows, note)


def paper(study: Row) -> dict[str, Any]:
    source = "the reference posts" if study["places_from"] == "reference" else "other training users’ homes"
    figure = study["figure1"]
    lines = {
        curve["type"]: [(km, 100 * share) for km, share in zip(figure["km"], curve["accuracy"], strict=True) if km]
        for curve in figure["curves"]
        if curve["answered"]
    }
    return {
        "usage": _usage("table-1", study["table1"], _marked("Among the training users.", study)),
        "spread": _spread(
            "table-2",
            study["table2"],
            _marked(
                "Means over the entities that at least five training users mention, best mean rank first. Low entropy "
                "and distance, and high stability under randomised L1 logistic regression, give a place away.",
                study,
            ),
        ),
        "votes": LineChart(
            "figure-1",
            "Figure 1. Acc@K of each type’s majority vote",
            "K (km)",
            "Test users within K (%)",
            lines,
            log_x=True,
            note=_marked("A user who mentions no entity of a type counts as missed.", study),
        ),
        "methods": _methods(
            "table-4", study["table4"], _marked(f"Entities’ places come from {source}. {INTERVALS}", study)
        ),
    }


def published() -> list[Table]:
    return [
        _usage("published-table-1", PUBLISHED["table1"], PUBLISHED["source"]),
        _spread("published-table-2", PUBLISHED["table2"], PUBLISHED["source"]),
        _methods("published-table-4", PUBLISHED["table4"], PUBLISHED["source"]),
    ]


def findings(study: Row) -> list[tuple[str, str, str]]:
    """Each of the paper's claims, whether it holds on these users, and the evidence."""
    top, claimed = study["top_types"], PUBLISHED["top_types"]
    shared = len(set(top) & set(claimed))
    ranking = {3: "Replicates", 0: "Does not replicate"}.get(shared, "Partly replicates") if top else "Too little data"
    found = [
        (
            f"{', '.join(claimed)} are the most telling types.",
            ranking,
            f"Here: {', '.join(top) or 'none is common enough'}.",
        )
    ]
    gains = {row["method"]: row["gain"] for row in study["table4"]}
    for claim, method, sign in [
        ("Entities alone do worse than all words.", "Only NE", -1),
        ("Removing entities lowers accuracy.", "Baseline without NE", -1),
        ("Adding the top three types’ places raises accuracy.", "Entity places, top three types", 1),
    ]:
        if not gains[method]["n"]:
            found.append((claim, "Too little data", ""))
            continue
        gain, (low, high) = gains[method]["acc161"], gains[method]["intervals"]["acc161"]
        verdict = "No clear effect" if low <= 0 <= high else "Replicates" if low * sign > 0 else "Does not replicate"
        found.append(
            (claim, verdict, f"Acc@161 changes by {100 * gain:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f}).")
        )
    return found


def _marked(note: str, facts: Row) -> str:
    """A download must carry the warning too."""
    return f"{note} {SYNTHETIC}" if facts["synthetic"] else note


def _usage(name: str, rows: Sequence[Row], note: str) -> Table:
    columns = [Column("Type"), Column("Users", ".0%")]
    return Table(name, "Table 1. Users who mention each type", columns, [[r["type"], r["share"]] for r in rows], note)


def _spread(name: str, rows: Sequence[Row], note: str) -> Table:
    shown = SPREAD_COLUMNS | ({"entities": Column("Entities", ",")} if "entities" in rows[0] else {})
    cells = [[row["type"], *(row[key] for key in shown)] for row in rows]
    return Table(name, "Table 2. How widely each type is spread", [Column("Type"), *shown.values()], cells, note)


def _methods(name: str, rows: Sequence[Row], note: str) -> Table:
    locating = purposes()["locator"]
    width = None if "n" in rows[0] else -1  # published rows have no count of users
    cells: list[list[Any]] = [[row["method"], *metric_cells(locating, row)[:width]] for row in rows]
    columns = [Column("Method"), *metric_columns(locating)[:width]]
    return Table(name, "Table 4. Geolocation with and without entities", columns, cells, note)
