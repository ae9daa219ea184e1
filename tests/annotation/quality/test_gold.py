from annotation.comparisons import against_gold
from annotation.labels import decide
from annotation.models import Assignment
from tests import making
from tests.annotation.quality.cases import RIGHT, SAID, UNSURE, WRONG, gold, sentences

API = "/api/projects/test"


def post(client, path, method="post", **data):
    return getattr(client, method)(API + path, data, content_type="application/json")


def counts(client):
    return {row["use"]: row["sentences"] for row in client.get(f"{API}/gold/").json()["uses"]}


def test_one_click_gives_practice_and_checks(project, lead, client_of):
    gold(project, 20, "test")
    client = client_of(lead)
    assert "Move 2 to practice, 5 to checks" in client.get("/projects/test/gold/").text
    for _ in range(2):
        client.post("/projects/test/gold/", {"action": "share"})
    assert counts(client) == {"practice": 2, "check": 5, "test": 13}


def test_moving_gold(project, lead, client_of):
    gold(project, 5, "test")
    client = client_of(lead)
    client.post("/projects/test/gold/", {"action": "move", "sentences": 2, "from_use": "test", "to_use": "check"})
    refused = post(client, "/gold/moves/", sentences=4, from_use="test", to_use="practice")
    assert refused.json()["detail"] == "“Model test” has 3 sentences, not 4."
    assert counts(client) == {"practice": 0, "check": 2, "test": 3}


def test_gold_from_an_answer_and_back(project, lead, annotator, client_of):
    [sentence, other] = sentences(project, 2)
    answer, foreign = making.answer(annotator, sentence, UNSURE, SAID), making.answer(annotator, other, RIGHT)
    client, path = client_of(lead), f"/sentences/{sentence.pk}/gold/"
    assert post(client, path, "put", answer=foreign.pk).status_code == 400
    page = client.post(f"/projects/test{path}", {"answer": answer.pk, "use": "check"}, follow=True)
    assert "annotator, who is not scored against it" in page.text
    assert [(item.label, item.use) for item in sentence.gold_items.all()] == [(SAID, "check")]
    assert post(client, path, "patch", use="practice").json()["sentence"]["gold_use"] == "practice"
    assert client.delete(API + path).json()["sentence"]["gold_use"] is None


def test_gold_from_a_settled_dispute_scores_neither_side(project, lead, annotator, reviewer, client_of):
    [sentence] = sentences(project, 1)
    making.answer(annotator, sentence, RIGHT)
    making.answer(reviewer, sentence, WRONG)
    client, path = client_of(lead), f"/sentences/{sentence.pk}/gold/"
    assert "Settle the sentence first" in post(client, path, "put").json()["detail"]
    decide(lead, sentence, [RIGHT])
    assert post(client, path, "put").json()["sentence"]["events"] == [RIGHT.to_json()]
    assert against_gold(project).comparisons == []


def test_the_sample_is_of_labelled_sentences_that_are_not_gold(project, lead, annotator, client_of):
    labelled = sentences(project, 3)
    sentences(project, 2)
    for sentence in labelled + gold(project, 1):
        making.answer(annotator, sentence, RIGHT)
    client = client_of(lead)
    assert post(client, "/gold/relabelling/", annotator=lead.pk, sentences=2).json()["relabelling"]["waiting"] == {
        "lead": 2
    }
    page = client.post("/projects/test/gold/", {"action": "sample", "annotator": lead.pk, "sentences": 9}, follow=True)
    assert "lead has 3 left to relabel" in page.text
    assert set(Assignment.objects.values_list("task", flat=True)) == {sentence.pk for sentence in labelled}
    assert post(client, "/gold/relabelling/", annotator=lead.pk, sentences=1).status_code == 400


def test_relabelling_keeps_what_agrees(project, lead, annotator, client_of):
    agreed, own, differing, own_differing, unsure, overruled = made = sentences(project, 6)
    firsts = [RIGHT, RIGHT, WRONG, WRONG, UNSURE, RIGHT]
    for sentence, label in zip(made, firsts, strict=True):
        making.answer(lead if sentence in (own, own_differing) else annotator, sentence, label)
        making.answer(lead, sentence, UNSURE if sentence == unsure else RIGHT, SAID, kind="relabel")
    decide(lead, overruled, [WRONG])
    client = client_of(lead)
    assert "2 relabelled sentences agree, and 4 do not" in client.get("/projects/test/gold/").text
    post(client, "/gold/relabelling/keep/", use="check")
    kept = {item.sentence: (item.label, item.use) for item in project.gold_items.all()}
    assert kept == {agreed: (RIGHT, "check"), own: (RIGHT, "check")}
    assert against_gold(project).comparisons == []
    assert differing.resolutions.filter(state="disputed").exists()
