"""Figures as printed in Halterman 2019. They were measured on other test sets, so show them apart from Situate's."""

from typing import NamedTuple

CITATION = "Andrew Halterman, “Geolocating Political Events in Text”, 2019"
_OWN = "the paper's own split of its corpus"


class Published(NamedTuple):
    model: str
    precision: float
    recall: float
    f1: float
    exact: float | None
    measured_on: str


TABLE_1 = (
    Published("Nearest place", 0.29, 0.25, 0.27, 0.28, _OWN),
    Published("Profile (Imani et al. 2017)", 0.54, 0.29, 0.37, 0.51, _OWN),
    Published("PropBank (Palmer et al. 2005)", 0.61, 0.39, 0.47, None, "PropBank's ArgM-LOC label"),
    Published("Residual CNN", 0.70, 0.54, 0.61, None, _OWN),
    Published("Chung et al. 2017", 0.74, 0.62, 0.62, None, "48 OntoNotes documents; per location, best of each column"),
    Published("Annotator", 0.88, 0.65, 0.74, 0.73, "the paper's 500 gold sentences"),
    Published("BiLSTM", 0.85, 0.83, 0.84, 0.77, _OWN),
)

# Section 4, under the names of `statistics.Statistics`.
CORPUS = {
    "no_location": 0.47,
    "one_location": 0.49,
    "several_locations": 0.03,
    "one_token": 0.69,
    "two_tokens": 0.19,
    "more_tokens": 0.12,
    "verbs_per_sentence": 3.6,
    "one_verb": 0.09,
    "five_or_more_verbs": 0.21,
}
