import random

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.quality import pairs
from annotation.quality.pairs import between_annotators
from modeling.spans import covered
from tests import making
from tests.annotation.quality.cases import DISMISSED, HALF, NOWHERE, RIGHT, SAID, UNSURE, WRONG, sentences


def test_kappa_and_alpha_are_the_libraries_on_the_same_tokens(project, annotator, reviewer, lead):
    rng, people = random.Random(1), [annotator, reviewer, lead]
    locations, verbs = [[], [], []], [[], [], []]
    for sentence in sentences(project, 25):
        tokens = range(len(sentence.tokenised))
        for person, own_locations, own_verbs in zip(people, locations, verbs, strict=True):
            label = rng.choice([RIGHT, RIGHT, HALF, WRONG, NOWHERE, DISMISSED])
            making.answer(person, sentence, label)
            own_locations += [np.nan if label is DISMISSED else n in covered(label.locations) for n in tokens]
            own_verbs += [label is not DISMISSED and n in covered([label.trigger]) for n in tokens]
    between = between_annotators(project)
    for name, marks in (("locations", locations), ("verbs", verbs)):
        table = np.array(marks, dtype=float)
        alpha = krippendorff.alpha(table, level_of_measurement="nominal")
        assert getattr(between.overall, name).alpha == pytest.approx(alpha)
        both = table[:2, ~np.isnan(table[:2]).any(axis=0)]
        assert getattr(between.pair(reviewer, annotator), name).kappa == pytest.approx(cohen_kappa_score(*both))


def test_no_sentence_in_common_is_not_enough_data(project, annotator, reviewer, lead, client_of):
    for sentence in sentences(project, 6):
        making.answer(annotator, sentence, RIGHT)
    made = sentences(project, 6)
    for sentence in made:
        making.answer(reviewer, sentence, RIGHT)
    client = client_of(lead)
    assert "Not enough data" in client.get("/projects/test/agreement/pairs/").text
    figures = client.get("/api/projects/test/agreement/pairs/").json()
    assert figures["pairs"][0]["locations"] == {"sentences": 0, "identical": None, "kappa": None}
    assert figures["overall"]["locations"]["alpha"] is None

    for sentence in made:
        making.answer(lead, sentence, RIGHT)
    matrix = client.get("/projects/test/agreement/pairs/").context["tables"][1]
    assert [[cell.text for cell in row] for row in matrix.shown_rows][1] == ["lead", "Not enough data", "", "1.000"]


@pytest.mark.parametrize("fields", [{"suggestion": [RIGHT.to_json()]}, {"suggestion": []}, {"kind": "practice"}])
def test_only_unaided_answers_count(project, annotator, reviewer, fields):
    for sentence in sentences(project, 6):
        making.answer(annotator, sentence, RIGHT)
        making.answer(reviewer, sentence, RIGHT, **fields)
    assert between_annotators(project).pairs == {}


@pytest.mark.parametrize(
    ("first", "second", "kind", "verbs", "locations"),
    [
        ([RIGHT, SAID], [RIGHT], "task", (1, 0), (1, 1)),
        ([RIGHT, SAID], [RIGHT], "import", (0, 0), (1, 1)),
        ([RIGHT, SAID], [WRONG, SAID], "task", (1, 1), (1, 0)),
        ([RIGHT], [UNSURE], "task", (1, 1), (0, 0)),
    ],
)
def test_what_counts_as_shared_and_as_agreed(project, annotator, reviewer, first, second, kind, verbs, locations):
    [sentence] = sentences(project, 1)
    making.answer(annotator, sentence, *first, kind=kind)
    making.answer(reviewer, sentence, *second, kind=kind)
    tally = between_annotators(project).overall
    assert [(aspect.sentences, aspect.agreed) for aspect in (tally.verbs, tally.locations)] == [verbs, locations]


def test_the_sentences_behind_a_bounded_kappa(project, annotator, reviewer, client_of, monkeypatch):
    monkeypatch.setattr(pairs, "MOST_PAIRS", 6)
    for number, sentence in enumerate(sentences(project, 8)):
        making.answer(annotator, sentence, RIGHT)
        making.answer(reviewer, sentence, RIGHT if number % 2 else WRONG)
    client, pair = client_of(reviewer), {"first": annotator.pk, "second": reviewer.pk}
    assert "the 6 shared sentences that were imported last" in client.get("/projects/test/agreement/pairs/").text
    assert between_annotators(project, complete=True).overall.locations.sentences == 8
    page = client.get("/projects/test/agreement/pairs/comparisons/", pair)
    assert [agrees for _, agrees, _ in page.context["rows"]] == [False] * 3 + [True] * 3
    rows = client.get("/api/projects/test/agreement/pairs/comparisons/", pair | {"show": "differing"}).json()
    assert [row["answer"] for row in rows] == ["Port Sudan", "Cairo"] * 3
    download = client.get("/projects/test/agreement/pairs/comparisons/", {"download": "csv"})
    assert len(download.getvalue().splitlines()) == 1 + 12
