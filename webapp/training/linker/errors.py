"""The error browser: a version's wrong answers on the test set, by kind and by slice."""

from collections import Counter
from collections.abc import Mapping
from urllib.parse import urlencode

from modeling.linking.mistakes import FACETS, Kind, sliced_scores
from modeling.tables import SCORE_COLUMNS, Column, Table, score_cells
from webapp.training.linker.items import Answered
from webapp.training.linker.standings import MODEL_LABELLED
from webapp.training.models import ModelVersion


class Errors:
    def __init__(self, version: ModelVersion, filters: Mapping[str, str]) -> None:
        self.version = version
        self.everything = [Answered.of(row) for row in version.results()]
        self.kind = filters.get("kind", "")
        self.slices = {name: filters[name] for name in FACETS if filters.get(name)}
        self.in_slices = [
            item
            for item in self.everything
            if item.mistakes and all(FACETS[name].of(item.example) == value for name, value in self.slices.items())
        ]

    def chosen(self) -> list[Answered]:
        """The surest first, since those are the likeliest to show a fault in the gold."""
        items = [item for item in self.in_slices if not self.kind or self.kind in _kinds(item)]
        return sorted(items, key=lambda item: -item.confidence)

    def counts(self) -> list[tuple[str, str, int]]:
        """The value, title and number of answers of each kind. An answer may be wrong in several ways."""
        counts = Counter(kind for item in self.in_slices for kind in _kinds(item))
        return [("", "All", len(self.in_slices)), *((kind.value, kind.label, counts[kind]) for kind in Kind)]

    def choices(self) -> list[tuple[str, str, list[str], str]]:
        """The name, title, slices and chosen slice of each facet."""
        found = []
        for name, facet in FACETS.items():
            present = {facet.of(item.example) for item in self.everything}
            slices = [value for value in facet.order or sorted(present) if value in present]
            found.append((name, facet.title, slices, self.slices.get(name, "")))
        return found

    def tables(self) -> list[Table]:
        predicted, examples = [item.predicted for item in self.everything], [item.example for item in self.everything]
        return [
            Table(
                f"by-{name}",
                f"By {facet.title.lower()}",
                [Column(facet.title), *SCORE_COLUMNS],
                [
                    [value, *score_cells(score, url="?" + urlencode({"version": self.version.pk, name: value}))]
                    for value, score in sliced_scores(facet, predicted, examples).items()
                ],
                MODEL_LABELLED * self.version.card["model_labelled"],
            )
            for name, facet in FACETS.items()
        ]


def _kinds(item: Answered) -> set[Kind]:
    return {mistake.kind for mistake in item.mistakes}
