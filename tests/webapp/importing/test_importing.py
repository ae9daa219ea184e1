import io
import json
import tracemalloc
from datetime import date

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from annotation.events import EventLabel, Verdict
from annotation.exporting import export_labels
from annotation.gold import set_gold
from annotation.importing import import_documents, import_labels
from annotation.importing.tokens import BulkTokeniser
from annotation.labels import decide
from annotation.models import Answer, Project, Resolution
from annotation.models.texts import pack_offsets
from annotation.projects import create_project
from modeling.text import tokenise
from tests import making

TEXT = "Troops entered and searched Goma."


@pytest.fixture
def path(tmp_path):
    def write(*records, name="file.jsonl"):
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
        return tmp_path / name

    return write


def line(text=TEXT, verb="entered", *places, by="ana", **fields):
    def span(words):
        return [text.rindex(words), text.rindex(words) + len(words)]

    return {
        "text": text,
        "answers": [{"annotator": by, "events": [{"verb": span(verb), "locations": [*map(span, places)]}], **fields}],
    }


def exported(project, **options):
    return [json.loads(row) for row in b"".join(export_labels(project, **options)).splitlines()]


def reasons(imported):
    return " ".join(imported.report.findings)


@pytest.mark.parametrize(
    ("text", "verb", "place"),
    [
        ("🔥🇸🇾 Jets hit Idlib", "hit", "Idlib"),
        ("Update:\r\n\r\nRebels took Gao", "took", "Gao"),
        (" Ships left Port  Sudan\n", "left", "Port  Sudan"),
        ("Homs said that shells hit Homs", "hit", "Homs"),
        ("Shells hit Homs/Hama", "hit", "Ham"),
    ],
)
def test_text_and_position_are_kept_exactly(project, path, text, verb, place):
    import_labels(project, path(line(text, verb, place)))
    [row] = exported(project)
    assert row["text"] == text
    assert row["answers"][0]["events"][0]["locations"] == [[text.rindex(place), text.rindex(place) + len(place)]]


@pytest.fixture
def labelled(project, path, reviewer):
    """Documents, revisions, a dispute, a decision with a late answer, a flag and gold."""
    story = {"id": "s1", "date": "2016-03-25", "source": "AP", "page": 3, "text": f"{TEXT} Talks ended. Gao fell."}
    import_documents(project, path(story, {"text": "Nobody read this."}))
    goma, talks, gao, _ = project.sentences.order_by("pk")
    ana, ben, cat = (making.member(project, name) for name in ("ana", "ben", "cat"))
    entered, searched = making.label(goma, "entered", "Goma"), making.label(goma, "searched", "Goma")
    making.answer(ana, goma, EventLabel.at(entered.trigger, verdict=Verdict.UNSURE))
    making.answer(ben, goma, entered, making.label(goma, "searched"), suggestion=[entered.to_json()], seconds=2.5)
    making.answer(ana, goma, entered, searched)
    decide(reviewer, goma, [searched])
    making.answer(cat, goma, entered)
    goma.flags.create(project=project, member=cat, note="Which Goma?")
    making.answer(ana, talks, making.label(talks, "ended"))
    making.answer(ben, talks, EventLabel.at(making.label(talks, "ended").trigger, verdict=Verdict.NOT_EVENT))
    set_gold(project, {gao.pk: [making.label(gao, "fell", "Gao")]}, "check")
    making.answer(ben, gao, kind=Answer.Kind.CHECK)
    return project


def test_export_import_export_differs_in_nothing(labelled, path):
    copy = create_project("Copy")
    import_labels(copy, path(*exported(labelled)))
    assert exported(copy) == exported(labelled)
    assert exported(copy)[0]["decisions"][0]["late"] == ["cat"]
    assert exported(copy, resolved=True) == exported(labelled, resolved=True)
    assert copy.documents.values_list("key", "date", "columns").first() == ("s1", date(2016, 3, 25), {"page": 3})
    assert list(copy.tasks.order_by("pk").values_list("free_slots", flat=True)) == [0, 0, 0, 1]


@pytest.mark.parametrize("format", ["situate", "prodigy", "label-studio", "doccano"])
def test_a_projects_own_export_adds_nothing_to_it(labelled, tmp_path, format):
    before = exported(labelled)
    (tmp_path / "export").write_bytes(b"".join(export_labels(labelled, format)))
    imported = import_labels(labelled, tmp_path / "export")
    assert (imported.added.total(), reasons(imported), exported(labelled)) == (0, "", before)


def test_the_resolved_export_leaves_out_disputes(labelled):
    goma, gao = exported(labelled, resolved=True, labelled_only=True)
    assert [(a["annotator"], [e["locations"] for e in a["events"]]) for a in goma["answers"]] == [
        ("resolved", [[[28, 32]], [[28, 32]]])
    ]
    assert (gao["answers"], gao["gold"]["use"]) == ([], "check")


def test_a_file_never_overrules_work_done_here(labelled, path):
    before = exported(labelled)
    gold = {"text": "Gao fell.", "gold": {"events": [{"verb": [4, 8], "locations": []}]}}
    imported = import_labels(labelled, path(line(by="ana"), gold))
    assert (imported.report.count("left out"), exported(labelled)) == (2, before)


def test_a_later_file_revises_an_imported_answer(project, path):
    import_labels(project, path(line(TEXT, "entered"), line(TEXT, "searched", "Goma")))
    import_labels(project, path(line(TEXT, "entered", "Goma")))
    [row] = exported(project)
    assert [event["verdict"] for event in row["answers"][0]["events"]] == ["located", "located"]
    assert [event["verdict"] for event in row["earlier_answers"][0]["events"]] == ["no_location", "located"]


def test_a_models_labels_never_pass_as_a_persons(project, path):
    import_labels(project, path(line(), line("Gao fell.", "fell", model_labelled=True)))
    assert dict(project.members.values_list("name", "is_model")) == {"ana": False, "model: ana": True}
    assert exported(project, resolved=True)[1]["answers"][0]["model_labelled"]


def test_labels_as_gold_keep_only_what_is_agreed(project, path):
    file = path(line(TEXT, "entered", "Goma"), line(TEXT, "entered", by="ben"), line(TEXT, "searched", "Goma"))
    imported = import_labels(project, file, as_gold="practice")
    assert list(project.gold_items.values_list("trigger_start", "use")) == [(3, "practice")]
    assert "disagree" in reasons(imported)
    assert not Resolution.objects.exists()


def test_a_span_inside_a_stored_token_is_widened_and_reported(project, path):
    making.sentence(project, TEXT)
    assert "widened" in reasons(import_labels(project, path(line(TEXT, "entered", "Gom"))))
    assert exported(project)[0]["answers"][0]["events"][0]["locations"] == [[28, 32]]


def test_documents_are_split_tokenised_and_queued_once(project, path):
    stories = [{"id": 1, "text": "Gao fell. Mr. Ba left.\n\n* * *", "n": 10**30}, {"id": 2, "text": "Gao fell."}]
    imported = import_documents(project, path(*stories, stories[0], {"id": 3, "text": ""}))
    assert imported.summary == "Added 2 documents and 2 sentences from 3 records. Skipped 1 repeated document."
    assert imported.report.to_json()[0]["places"] == ["file.jsonl, line 4"]
    second = project.sentences.order_by("pk")[1]
    assert (second.tokenised.words, second.start, second.story) == (["Mr.", "Ba", "left", "."], 10, "1")
    assert project.tasks.count() == 2


@given(
    st.lists(st.lists(st.sampled_from([*" \n\u00a0.-'(🔥", "Gao", "U.S.", "don't", "3km"])).map("".join), max_size=4)
)
def test_tokenising_in_bulk_gives_the_same_tokens(texts):
    tokeniser = BulkTokeniser()
    tokeniser.packed_offsets(texts[:1])
    assert tokeniser.packed_offsets(texts) == [pack_offsets(tokenise(text).offsets) for text in texts]


def test_a_file_too_large_to_keep_is_read_again(project, path, monkeypatch):
    monkeypatch.setattr("annotation.importing.documents._BYTES_KEPT", 1_200)
    assert import_documents(project, path(*({"text": f"Story {n}."} for n in range(5)))).added["documents"] == 5


def test_the_same_documents_under_another_name_double_nothing(project, path):
    stories = [{"text": "Gao fell.", "date": "2016-03-04"}, {"text": "Gao fell.", "date": "2016-03-05"}]
    stories.append(stories[0] | {"page": 3})
    assert import_documents(project, path(*stories)).added["documents"] == 3
    assert import_documents(project, path(*reversed(stories), name="copy.jsonl")).added.total() == 0


def test_a_stopped_import_is_finished_by_running_it_again(project, path, monkeypatch):
    monkeypatch.setattr("annotation.importing.documents._BATCH_DOCUMENTS", 2_000)

    def stop_halfway(message, fraction=None):
        if message.startswith("Storing document 2,001"):
            raise KeyboardInterrupt

    file = path(*({"text": f"Story {number}."} for number in range(2_100)))
    with pytest.raises(KeyboardInterrupt):
        import_documents(project, file, progress=stop_halfway)
    assert import_documents(project, file).added == {"documents": 100, "sentences": 100}
    assert project.tasks.count() == 2_100


def test_the_memory_of_an_export_does_not_grow_with_the_project(project, path):
    def peak(sentences):
        import_documents(project, path(*({"text": f"Story {number}."} for number in range(sentences))))
        tracemalloc.start()
        lines = sum(chunk.count(b"\n") for chunk in export_labels(project))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert lines == sentences
        return most

    assert 1.3 * peak(4_000) > peak(12_000)


def command(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def test_the_commands(db, path):
    assert "Added 1 sentence and 1 answer" in command("import_labels", "New", path(line(TEXT, "entered", "Goma")))
    table = path({"words": "Gao fell.", "date": "3/4/2016"})
    report = command("import_documents", "New", table, "--text-column=words", "--date-order=day-first", "--json")
    assert json.loads(report)["added"]["documents"] == 1
    labelled, bare = map(json.loads, command("export_labels", "New").splitlines())
    assert labelled["answers"][0]["events"][0] == {"verb": [7, 14], "verdict": "located", "locations": [[28, 32]]}
    assert (bare["answers"], bare["document"]["date"]) == ([], "2016-04-03")


@pytest.mark.parametrize("name", ["import_labels", "import_documents"])
def test_a_fault_in_the_last_line_changes_nothing(db, path, name):
    file = path(*(line(f"{TEXT} {number}") for number in range(2_100)), {"answers": []})
    with pytest.raises(CommandError, match=r"file\.jsonl, line 2101"):
        command(name, "New", file)
    assert not Project.objects.exists()
