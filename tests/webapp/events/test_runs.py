import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotation.models import Task
from modeling import text
from tests import making
from webapp.events import documents, runs
from webapp.events.models import Event, Passage, Run
from webapp.jobs import control, runner
from webapp.jobs.models import Job

EVERYTHING = {"Mosul": 2, "Chad": 1, "Nairobi": 1}


def command(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def lines(*arguments):
    return [json.loads(line) for line in command(*arguments).splitlines()]


def run_one():
    job = Job.objects.filter(state=Job.State.QUEUED).last()
    runner.run(job.pk)
    return job


def test_the_map_counts_what_happened_and_says_what_it_leaves_off(run, api, on_map):
    assert on_map() == EVERYTHING
    assert api("get", "events/counts/")["left_off"] == {"unresolved": 2, "nowhere": 1, "unreal": 1}
    assert on_map(unreal=True) == EVERYTHING | {"Baghdad": 1}
    assert on_map(once=True) == EVERYTHING | {"Mosul": 1}
    assert on_map(type="attack", source="Wire") == {"Mosul": 1}
    assert on_map(since="2016-03-09") == {"Chad": 1}
    assert on_map(until="2016-03-08") == {"Mosul": 2}
    assert on_map(confidence=1) == {}
    timeline = api("get", "events/counts/")["timeline"]
    assert [(bar["since"], bar["events"]) for bar in timeline if bar["events"]] == [
        ("2016-03-08", 2),
        ("2016-04-03", 1),
    ]


def test_sentences_without_a_document_reach_the_map(project, run_jobs, api, on_map):
    making.sentence(project, "Police arrested two men in Nairobi, he said.", source="corpus")
    api("post", "extraction/", {}, 202)
    assert run_jobs().result["counts"] == {"stories": 1, "unread": 0, "events": 2, "nowhere": 1}
    assert on_map(type="arrest") == {"Nairobi": 1}


def test_a_cancelled_run_leaves_the_old_map_whole_and_is_cleared_away(run, project, api, on_map, monkeypatch):
    monkeypatch.setattr(documents, "PART_DOCUMENTS", 2)
    job = runs.start_extraction(project)
    run_one(), run_one()
    assert "running already" in api("post", "extraction/", {}, 400)["detail"]
    runs.forget_old_runs()
    assert Event.objects.exclude(run=run).exists()
    control.cancel(job)
    for _ in range(5):
        runs.forget_old_runs()
    assert on_map() == EVERYTHING
    assert list(Run.objects.all()) == [run]


def test_a_part_that_is_repeated_after_a_crash_is_stored_once(project, extract, run_jobs, on_map, monkeypatch):
    monkeypatch.setattr(documents, "PART_DOCUMENTS", 2)
    runs.start_extraction(project, ["all"])
    run_one()
    done = run_one()
    crashed = Job.objects.filter(state=Job.State.QUEUED).last()
    runs.extract_part(crashed, lambda *_: None, **crashed.arguments)  # its worker dies before the job ends
    runner.run(done.pk)  # a message that arrives twice
    assert run_jobs().parts.count() == 3
    assert on_map() == EVERYTHING


def test_a_replaced_run_is_kept_for_running_exports_and_then_deleted(run, extract, on_map):
    extract("protest")
    runs.forget_old_runs()
    assert on_map() == {"Chad": 1}
    assert run.events.exists()
    Run.objects.filter(pk=run.pk).update(replaced_at=timezone.now() - timedelta(hours=2))
    for _ in range(5):
        runs.forget_old_runs()
    assert Run.objects.count() == 1


def test_a_bad_document_is_reported_and_fails_no_other(extract, on_map, monkeypatch):
    tokenise = text.tokenise
    monkeypatch.setattr(text, "tokenise", lambda words: 1 / 0 if "Chad" in words else tokenise(words))
    assert "a4: ZeroDivisionError: division by zero" in extract("all").result["notes"]
    assert on_map() == {"Mosul": 2, "Nairobi": 1}
    monkeypatch.setattr(text, "tokenise", lambda words: 1 / 0)
    assert "No story could be read" in extract().message
    assert on_map() == {"Mosul": 2, "Nairobi": 1}


def test_erasing_a_document_erases_its_events(run, project, api, on_map):
    api("post", "event-samples/", {})
    project.documents.filter(key="a4").delete()
    assert "Chad" not in on_map()
    assert not Passage.objects.filter(text__contains="Chad").exists()
    assert api("get", "event-samples/")[0]["result"]["size"] == 3


def test_an_event_goes_to_the_front_of_the_labelling_queue(run, api):
    (event,) = api("get", "events/", {"type": "protest"})
    task = Task.objects.get(pk=api("post", f"events/{event['id']}/label/")["sentence"])
    assert task == Task.objects.order_by("priority").first()
    assert [task.sentence.tokenised.quote(verb) for verb in task.asked_triggers] == ["protested"]


def test_a_lead_defines_a_type_and_extracts_it(api, extract, on_map):
    assert len(api("get", "event-types/")) == 5
    market = {"name": "Market", "rules": [{"verbs": ["Bombed, shell"], "objects": ["markets"]}]}
    assert api("post", "event-types/", market)["rules"][0]["verbs"] == ["bombed", "shell"]
    assert "taken" in api("post", "event-types/", market | {"name": "market"}, 400)["detail"]
    assert "verbs" in api("post", "event-types/", {"name": "x", "rules": [{"verbs": []}, {}]}, 400)["detail"]
    extract("market")
    assert on_map(type="Market") == on_map() == {"Mosul": 2}
    for each in api("get", "event-types/"):
        api("delete", f"event-types/{each['id']}/")
    assert api("get", "event-types/") == []


def test_the_extract_command(project, stories_file, api):
    events = lines("extract", stories_file)
    assert {"wrote", "bombed"} <= {event["verb"] for event in events}
    first = events[0]
    assert (first["document"], first["sentence"]) == ("a1", "Jets bombed a market in Mosul on Tuesday.")
    assert (first["date"], first["date_from"], first["model"]) == ("2016-03-08", "sentence", "starter")
    assert [(place["text"], round(place["lat"]), round(place["lon"])) for place in first["places"]] == [
        ("Mosul", 36, 43)
    ]
    (unknown,) = next(event for event in events if event["document"] == "a3")["places"]
    assert (unknown["text"], unknown["lat"], unknown["lon"]) == ("Zzyrtaq", None, None)

    api("post", "places/corrections/", {"name": "Zzyrtaq", "lat": 35, "lon": 44})
    assert len(lines("extract", stories_file, "--project", project.slug)) == len(events)
    attacks = lines("extract", stories_file, "--project", project.slug, "--type", "attack")
    assert [round(event["places"][0]["lat"]) for event in attacks] == [36, 36, 35, 35]


def test_the_geocode_command(db, tmp_path):
    file = tmp_path / "names.jsonl"
    asked = [
        {"text": "Floods hit Chad", "places": [[11, 15]], "note": "kept"},
        {"text": "Fire in Paris, TX", "places": [[8, 13]]},
        {"text": "Troops left Zzyrtaq for Mosul", "places": [[12, 19], [24, 29]]},
    ]
    file.write_text("\n".join(map(json.dumps, asked)))
    chad, paris, troops = lines("geocode", file)
    assert (chad["note"], chad["resolved"][0]["precision"]) == ("kept", "country")
    assert round(paris["resolved"][0]["lon"]) == -96
    assert [place and place["name"] for place in troops["resolved"]] == [None, "Mosul"]

    file.write_text(json.dumps({"text": "Tripoli", "places": [[0, 7]]}))
    assert [lines("geocode", file, "--country", c)[0]["resolved"][0]["country"] for c in ("ly", "LB")] == ["LY", "LB"]
    file.write_text(json.dumps(asked[0]) + '\n{"text": "Gao", "places": [[0, 9]]}')
    with pytest.raises(CommandError, match=r"line 2.*outside"):
        command("geocode", file)


def test_the_import_gazetteer_command(project, tmp_path, extract, on_map):
    (tmp_path / "mine.csv").write_text("name,lat,lon\nZzyrtaq,35.5,43.2\n")
    assert "Added 1 place " in command("import_gazetteer", tmp_path / "mine.csv")
    assert "Nothing changed" in command("import_gazetteer", tmp_path / "mine.csv")
    extract("attack")
    assert on_map()["Zzyrtaq"] == 2
    command("import_gazetteer", "--remove", command("import_gazetteer", "--list").split()[0])
    assert command("import_gazetteer", "--list") == ""
    assert on_map()["Zzyrtaq"] == 2
