import csv
import io
import json
import random
import re
from datetime import UTC, datetime
from html import unescape

import pytest
from django.core.management import call_command

from annotation import comparisons
from annotation.comparisons import GoldComparison, against_gold, scores_on
from annotation.events import EventLabel
from annotation.gold import make_gold
from annotation.importing import import_labels
from annotation.models import Answer
from annotation.quality import report
from annotation.quality.sources import weak_sources
from annotation.quality.warnings import warnings_of
from modeling.scores import Score
from modeling.spans import Span
from tests import making
from tests.annotation.quality.cases import DISMISSED, HALF, NOWHERE, RIGHT, SAID, UNSURE, WRONG, gold, sentences


def figures(project):
    return {row["annotator"]: row for row in report.by_annotator(against_gold(project))}


@pytest.mark.parametrize(
    ("wanted", "given", "kind", "score"),
    [
        (RIGHT, [RIGHT], "check", Score(2, 0, 0, 1, 1)),
        (RIGHT, [HALF], "check", Score(1, 0, 1, 0, 1)),
        (RIGHT, [WRONG], "import", Score(0, 1, 2, 0, 1)),
        (RIGHT, [EventLabel.at(Span(0, 2), RIGHT.locations)], "check", Score(2, 0, 0, 1, 1)),
        (NOWHERE, [NOWHERE], "check", Score(0, 0, 0, 1, 1)),
        (RIGHT, [DISMISSED], "check", Score(0, 0, 2, 0, 1)),
        (NOWHERE, [DISMISSED], "check", Score(0, 0, 0, 0, 1)),
        (RIGHT, [SAID], "check", Score(0, 0, 2, 0, 1)),
        (RIGHT, [SAID], "import", None),
        (RIGHT, [UNSURE], "check", None),
        (DISMISSED, [RIGHT], "check", None),
        (RIGHT, [RIGHT], "practice", None),
    ],
)
def test_what_each_answer_scores(project, annotator, wanted, given, kind, score):
    [sentence] = gold(project, 1, label=wanted)
    making.answer(annotator, sentence, *given, kind=kind)
    item = sentence.gold_items.get()
    assert scores_on([item]) == ({annotator: {item.pk: score}} if score else {})


def test_verbs_are_scored_apart_from_locations(project, annotator):
    for sentence, label in zip(gold(project, 4), [RIGHT, WRONG, DISMISSED, UNSURE], strict=True):
        making.answer(annotator, sentence, label)
    making.answer(annotator, gold(project, 1, label=DISMISSED)[0], RIGHT)
    verbs = {"n": 4, "right": 0.5, "dismissed": 1, "invented": 1, "unsure": 1, "location_f1": 4 / 7}
    assert figures(project)["annotator"]["verbs"] == verbs


def test_an_edit_replaces_the_earlier_answer(project, annotator):
    [sentence] = gold(project, 1)
    making.answer(annotator, sentence, WRONG)
    making.answer(annotator, sentence, RIGHT)
    assert [figures(project)["annotator"][key] for key in ("f1", "n")] == [1, 1]


def test_nobody_is_scored_against_gold_made_from_their_answer(project, annotator, reviewer):
    [sentence] = sentences(project, 1)
    making.answer(reviewer, sentence, HALF)
    make_gold(sentence, "test", making.answer(annotator, sentence, RIGHT).pk)
    assert list(figures(project)) == ["reviewer"]


def test_only_pressing_enter_scores_no_better_than_the_comparison(project, annotator, lead, client_of):
    suggestions = [RIGHT] * 16 + [WRONG, None, None, None]
    for sentence, suggested in zip(gold(project, 20), suggestions, strict=True):
        making.answer(annotator, sentence, *filter(None, [suggested]), suggestion=suggested and [suggested.to_json()])
    row = figures(project)["annotator"]
    assert row["f1"] == row["accept_everything_f1"] > 0.85
    assert (row["right_without_help"], row["n_without_help"]) == (0, 4)
    assert "F1 by only pressing Enter" in client_of(lead).get("/projects/test/agreement/").text


def test_a_bounded_page_keeps_everyone_and_says_so(project, annotator, lead, client_of, monkeypatch):
    monkeypatch.setattr(comparisons, "MOST_ANSWERS", 6)
    made = gold(project, 10)
    making.answer(lead, made[0], RIGHT)
    for number, sentence in enumerate(made):
        making.answer(annotator, sentence, RIGHT if number >= 5 else WRONG)
    assert {name: (row["n"], row["f1"]) for name, row in figures(project).items()} == {
        "annotator": (5, 1),
        "lead": (1, 1),
    }
    assert "latest 5 answers" in client_of(lead).get("/projects/test/agreement/").text
    assert len(against_gold(project, complete=True).comparisons) == 11


def test_over_time_shows_a_drop(project, annotator):
    for number, sentence in enumerate(gold(project, 40)):
        making.answer(annotator, sentence, RIGHT if number < 20 else NOWHERE)
    assert [row["recall"] for row in report.over_time(against_gold(project))] == [1, 0]


def simulated(rng, error_rates, score):
    return [
        GoldComparison(n, n, member, datetime.now(UTC), source, n, RIGHT, None, None, False, outcome)
        for member in range(4)
        for number, (source, rate) in enumerate(error_rates.items())
        for n in range(40 * number, 40 * number + 40)
        for outcome in [score if rng.random() < rate else Score(2, 0, 0, 1, 1)]
    ]


@pytest.mark.parametrize(("error", "score"), [("missed", Score(0, 0, 2, 0, 1)), ("spurious", Score(2, 3, 0, 0, 1))])
def test_a_weak_source_is_found_and_false_alarms_are_rare(error, score):
    rng = random.Random(0)
    alike = dict.fromkeys("abcde", 0.25)
    assert sum(bool(weak_sources(simulated(rng, alike, score))) for _ in range(100)) <= 2
    found = weak_sources(simulated(rng, alike | {"c": 0.8}, score))
    assert [(weak.source, weak.error) for weak in found] == [("c", error)] * 4


def test_every_figure_links_to_its_sentences(project, annotator, reviewer, client_of):
    for source, label in (("wire", RIGHT), ("=<b>local</b>", NOWHERE), ("", HALF)):
        for sentence in gold(project, 8, source=source):
            making.answer(annotator, sentence, label, suggestion=[WRONG.to_json()])
    client = client_of(reviewer)
    for tab in ("", "sources/", "time/"):
        page = client.get(f"/projects/test/agreement/{tab}").text
        assert "<b>local" not in page
        links = re.findall(r'href="([^"]*comparisons/[^"]*)">([^<]*)', page)
        assert len(links) >= 5
        for url, text in links:
            behind = client.get(unescape(url))
            assert behind.status_code == 200
            if text.isdigit():
                assert behind.context["page"].paginator.count == int(text)
    query = {"annotator": annotator.pk, "source": "=<b>local</b>", "show": "missed"}
    download = client.get("/projects/test/agreement/comparisons/", query | {"download": "csv"})
    rows = list(csv.DictReader(io.StringIO(download.getvalue().decode("utf-8-sig"))))
    assert [(row["source"], row["gold"], row["answer"]) for row in rows] == [
        ("'=<b>local</b>", "Port Sudan", "no location")
    ] * 8
    assert len(client.get("/api/projects/test/agreement/comparisons/", query).json()) == 8


def test_the_command_and_the_api_agree(project, annotator, lead, client_of, capsys):
    for sentence, label in zip(gold(project, 2), [RIGHT, HALF], strict=True):
        making.answer(annotator, sentence, label, kind=Answer.Kind.IMPORT)
    call_command("agreement", "test", "--json")
    printed = json.loads(capsys.readouterr().out)["gold"]
    promised = {"annotator": "annotator", "precision": 1, "recall": 0.75, "f1": 6 / 7, "exact": 0.5, "n": 2}
    assert printed[0].items() >= promised.items()
    assert client_of(lead).get("/api/projects/test/agreement/").json()["gold"] == printed
    call_command("agreement", "test")
    assert re.search(r"annotator +1.000 +0.750 +0.857 +0.500 +2", capsys.readouterr().out)


def test_the_published_corpus(real_data, project, lead, client_of):
    import_labels(project, real_data / "event_location" / "labeled_text.jsonl.zip")
    row = figures(project)["RA"]
    measured = [row[metric] for metric in ("precision", "recall", "f1", "exact")]
    assert measured == pytest.approx([0.895, 0.651, 0.753, 0.749], abs=0.01)
    [notice] = warnings_of(project)
    assert "Masdar_RA" in notice.message
    assert notice.message in client_of(lead).get("/projects/test/agreement/").text
