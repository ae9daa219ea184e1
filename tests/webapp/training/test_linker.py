"""Real, small trainings, and the pages and commands that use them."""

import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.gold import set_gold
from modeling.linking.loading import starter
from tests import making
from webapp.storage import project_folder
from webapp.training import erasure, files
from webapp.training.linker import studies
from webapp.training.live import label_of, linker_for, live_version


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def train(project, kind="bilstm"):
    return json.loads(command("train", project.slug, kind, "--epochs=1", "--json"))


def table(client, url, name):
    text = client.get(url, {"download": f"{name}.csv"}).getvalue().decode("utf-8-sig")
    return {row[0]: row for row in csv.reader(io.StringIO(text))}


def test_training_through_to_results_errors_and_roll_back(labelled, lead, client_of, run_jobs):
    client, slug = client_of(lead), labelled.slug
    page, api = reverse("models", args=[slug]), reverse("api_versions", args=[slug])
    assert linker_for(labelled) is starter()
    assert (
        "Training: BiLSTM"
        in client.post(reverse("retrain", args=[slug]), {"kind": "bilstm", "epochs": 4}, follow=True).text
    )
    assert [point["epoch"] for point in run_jobs().points] == [1, 2]  # fine-tuning takes half
    first = live_version(labelled)
    assert (label_of(first), first.scores["n"], first.card["fine_tuned"]) == ("version 1", 20, True)
    assert linker_for(labelled) is linker_for(labelled) is not starter()
    assert not any(linker_for(labelled).card.has_learned(item.sentence.text) for item in labelled.gold_items.all())

    rows = {row["Labels by"]: row for row in client.get(f"{api}{first.pk}/results/").json()[0]["rows"]}
    assert list(rows) == ["Nearest place", "Starter", "Annotator: Ann", "BiLSTM, version 1"]
    assert {row["Verbs"] for row in rows.values()} == {20}
    assert (rows["Annotator: Ann"]["Recall"], rows["Annotator: Ann"]["Exact"]) == (11 / 13, 18 / 20)
    assert list(table(client, page, "results"))[1:] == list(rows)
    assert "the starter" in client.get(page).text

    second = train(labelled, "paper")  # one epoch from random weights
    assert second["is_live"] and "It did worse than version 1" in second["verdict"]
    assert "Version 2 is worse than version 1." in client.get(page).text
    compared = client.get(f"{api}{second['id']}/against/{first.pk}/").json()
    assert compared["gain"]["f1"] == pytest.approx(second["scores"]["f1"] - first.scores["f1"])
    changes = client.get(reverse("compare_versions", args=[slug]), {"old": first.pk, "new": second["id"]}).text
    assert changes.count('class="sentence"') == compared["changed"] > 0

    errors = client.get(f"{api}{second['id']}/errors/").json()["errors"]
    assert len(errors) == round(20 * (1 - second["scores"]["exact"]))
    browser = reverse("model_errors", args=[slug])
    assert f"{len(errors)} wrong answers" in client.get(browser, {"source": "wire"}).text
    assert "No such errors" in client.get(browser, {"kind": "missed", "locations": "No location"}).text
    assert table(client, reverse("model_groups", args=[slug]), "groups")["Ann"][1] == "wire"

    assert client.post(f"{api}{second['id']}/roll-back/").json()["live"]["number"] == 1
    assert client.post(f"{api}{first.pk}/roll-back/").json() == {"live": None}
    assert linker_for(labelled) is starter()


def test_gold_made_later_is_scored_without_what_the_model_learned(labelled, lead, client_of, run_jobs):
    client, page = client_of(lead), reverse("models", args=[labelled.slug])
    gold = {item.sentence_id: [item.label] for item in labelled.gold_items.all()}
    set_gold(labelled, gold, "check")
    version = train(labelled)
    assert (version["is_live"], version["scores"]) == (True, None)
    assert "There is no test set" in client.get(page).text

    learned = {item.sentence_id: [item.label] for item in labelled.resolutions.order_by("-sentence")[:5]}
    set_gold(labelled, gold | learned, "test")
    assert "test gold has changed" in client.get(page).text
    client.post(reverse("score_versions", args=[labelled.slug]))
    assert run_jobs().result["notes"] == ["5 test verbs do not count for version 1, which saw them."]
    assert live_version(labelled).scores["n"] == 20
    assert "test gold has changed" not in client.get(page).text

    (live_version(labelled).folder / "results.jsonl").write_text("{")
    assert "missing or damaged" in client.get(page).text


def test_erasing_sentences_from_a_linker(labelled):
    train(labelled)
    texts = [labelled.sentences.first().text, labelled.sentences.last().text]
    found = erasure.erase(labelled, "linker", erasure.sentence_subjects(texts))
    assert len(found.learned) == len(found.scored) == 1
    stored = b"".join(path.read_bytes() for path in files.files_in(project_folder(labelled.pk)))
    assert not any(text.encode() in stored for text in texts)
    assert live_version(labelled).scores["n"] == 19


def test_annotators_with_few_answers_get_their_own_table(labelled, annotator, lead, client_of):
    for item in labelled.gold_items.all()[:12]:
        making.answer(annotator, item.sentence, item.label)
    url = reverse("api_model_results", args=[labelled.slug, train(labelled, "paper")["id"]])
    main, partial = client_of(lead).get(url).json()
    assert {row["Verbs"] for row in main["rows"]} == {20}
    assert [(row["Labels by"], row["F1"], row["Verbs"]) for row in partial["rows"]] == [("Annotator: annotator", 1, 12)]


@pytest.mark.parametrize(
    ("name", "download", "rows"),
    [("table-1", "table-1", 6), ("learning-curve", "learning-curve-scores", 2), ("corpus", "corpus", 9)],
)
def test_an_experiment_is_stored_and_shown(labelled, lead, client_of, run_jobs, name, download, rows):
    project = labelled
    client, page = client_of(lead), reverse("model_study", args=[project.slug, name])
    api = reverse("api_model_study", args=[project.slug, name])
    assert client.get(api).status_code == 404
    assert client.post(api, {"epochs": 1}, "application/json").status_code == 202
    assert run_jobs().state == "done"
    assert "Run again" in client.get(page).text
    assert len(table(client, page, download)) - 1 == len(client.get(api).json()["tables"][0]["rows"]) == rows
    assert not project.versions.exists()


def test_the_ablation_is_drawn_with_its_spread(project, lead, client_of):
    runs = [["All features", [0.8, 0.9]], ["Word vectors only", [0.5, 0.7]]]
    study = project.studies.create(name="ablation", result={"runs": runs, "epochs": None})
    assert studies.findings(study).tables[0].rows[1][1:4] == pytest.approx([0.6, 0.02**0.5, -0.25])
    chart = client_of(lead).get(reverse("model_study", args=[project.slug, "ablation"]), {"download": "ablation.svg"})
    assert b"Word vectors only" in chart.getvalue()


def test_link_adds_locations_and_keeps_the_rest(tmp_path):
    text = "🔥 Rebels  attacked a market in Aleppo."
    row = {"id": 10**30, "text": text, "verb": [10, 18]}
    path = tmp_path / "in.jsonl"
    path.write_text(json.dumps(row, ensure_ascii=False) + "\r\n", encoding="utf-16")
    linked = json.loads(command("link", path))
    assert row.items() <= linked.items()
    assert [text[start:end] for start, end in linked["locations"]] == ["Aleppo"]


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"text": "Jets hit Gao"}', 'needs "text" and "verb"'), ('{"text": "Jets", "verb": [5, 8]}', "lies outside")],
)
def test_link_names_a_bad_line_and_prints_nothing(tmp_path, line, message):
    path, output = tmp_path / "in.jsonl", io.StringIO()
    path.write_text('{"text": "Jets hit Gao", "verb": [5, 8]}\n' + line)
    with pytest.raises(CommandError, match=f"line 2.*{message}"):
        call_command("link", str(path), stdout=output)
    assert output.getvalue() == ""
