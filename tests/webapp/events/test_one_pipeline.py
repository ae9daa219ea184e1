"""One event record and one pipeline, from a reader to the labelling page and the exports."""

from datetime import date

from annotation.importing import import_documents
from annotation.models import Preparation
from modeling.events import rule_reader
from modeling.events.reader import Reader
from modeling.events.records import Event, Status
from modeling.spans import Span
from tests.webapp.events.test_runs import lines
from webapp.events import runs
from webapp.suggestions import window
from webapp.training.linker.asking import try_sentence


class AirstrikeReader(Reader):
    """Reads "A Russian airstrike on ... killed six"."""

    def __init__(self, types):
        pass

    def read(self, passages):
        for passage in passages:
            at = passage.sentence.words.index("airstrike")
            roles = {"actors": (Span(at - 1, at),), "targets": (Span(at + 2, at + 4),), "killed": 6}
            passage.events.append(Event(Span(at, at + 1), type="attack", status=Status.HAPPENED, **roles))
            passage.names = []


def imported(project, folder, text):
    (folder / "story.csv").write_text(f'id,date,text\ns,2024-03-07,"{text}"\n')
    import_documents(project, folder / "story.csv")
    return folder / "story.csv"


def test_another_reader_gives_one_stored_event_with_a_noun_roles_and_two_places(
    project, run_jobs, api, tmp_path, monkeypatch
):
    text = "A Russian airstrike on two markets in Hama and Homs killed six."
    imported(project, tmp_path, text)
    monkeypatch.setattr(rule_reader, "RuleReader", AirstrikeReader)
    runs.start_extraction(project, ["attack"])
    assert run_jobs().result["counts"]["events"] == 1

    event = runs.current_run(project).events.get()
    assert [[text[start:end] for start, end in spans] for spans in (event.actors, event.targets)] == [
        ["Russian"],
        ["two markets"],
    ]
    assert (event.killed, event.injured, event.date, event.date_end) == (6, None, date(2024, 3, 7), date(2024, 3, 7))
    assert [mention.name for mention in event.places.order_by("pk")] == ["Hama", "Homs"]
    rows = [(row["verb"], row["place_text"], row["country"]) for row in api("get", "events/")]
    assert rows == [("airstrike", "Hama", "SY"), ("airstrike", "Homs", "SY")]


def test_a_suggestion_and_try_say_what_extraction_says(project, run_jobs, api, tmp_path):
    story = "After troops left Gao, rebels shelled Kidal. “We will return,” he said. JETS BOMB HOMS. they fled to hama."
    file = imported(project, tmp_path, story)
    window.keep_ahead()
    job = run_jobs()
    extracted = [
        (line["sentence"], line["verb"], [p["text"] for p in line["places"]]) for line in lines("extract", file)
    ]
    suggested, tried = [], []
    for preparation in Preparation.objects.order_by("pk"):
        text, quote = preparation.task.sentence.text, preparation.task.sentence.tokenised.quote
        suggested += [(text, quote(e["verb"]), [*map(quote, e["locations"])]) for e in preparation.suggestion]
        for event in try_sentence(job, None, text, None)["events"]:
            tried.append((text, text[slice(*event["verb"])], [text[start:end] for start, end in event["locations"]]))
    assert suggested == tried == extracted
    assert ("After troops left Gao, rebels shelled Kidal.", "shelled", ["Kidal"]) in extracted
