import copy
import csv
import io
import json
import random
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.events import EventLabel, Verdict
from annotation.exporting import export_labels
from annotation.formats import FileAnswer, FileDecision, FileFlag, LabelledSentence, read_labels, write_labels
from annotation.gold import make_gold
from annotation.importing import import_labels
from annotation.projects import create_project
from modeling.errors import SituateError
from modeling.files import Document
from modeling.spans import Span
from tests import making

FORMATS = ["situate", "prodigy", "label-studio", "doccano"]
WORDS = ["Homs", "took", "🔥🇸🇾", "Ségou", "東京", '"', "\\n", "=1", "e\u0301", "{{x}}"]
NOON = datetime(2016, 3, 25, 12, tzinfo=UTC)
HIT = EventLabel.at(Span(5, 8), [Span(9, 14)])
WHOLE = LabelledSentence(
    "Jets hit Idlib",
    (0, 4, 5, 8, 9, 14),
    "AP",
    "story 1",
    answers=(FileAnswer("=ana", (HIT,), True, "check", NOON, 2.5, ()),),
    gold=(HIT,),
    gold_use="check",
    earlier_answers=(FileAnswer("=ana", (EventLabel.at(Span(5, 8), verdict=Verdict.UNSURE),)),),
    decisions=(FileDecision("ben", (HIT,), NOON, ("=ana",)),),
    flags=(FileFlag("ben", "Which Idlib?", False, NOON),),
    document=Document("story 1", "News: Jets hit Idlib", date(2016, 3, 25), "AP", {"page": 3}),
    start=6,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("labels") / "labels"


@st.composite
def sentences(draw):
    text, tokens = draw(st.sampled_from(["", " "])), []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6)):
        tokens.append(Span(len(text), len(text) + len(word)))
        text += word + draw(st.sampled_from([" ", "  ", "", "\r\n\r\n", "\u00a0"]))
    spans = [Span(first.start, last.end) for first in tokens for last in tokens if first <= last]

    def events(verdicts):
        return tuple(
            EventLabel.at(verb, draw(st.sets(st.sampled_from(spans), min_size=1, max_size=2)))
            if (verdict := draw(st.sampled_from(verdicts))) == Verdict.LOCATED
            else EventLabel.at(verb, verdict=verdict)
            for verb in sorted(draw(st.sets(st.sampled_from(tokens), max_size=3)))
        )

    names = draw(st.lists(st.sampled_from(["ana", "Žofia", "b@example.org"]), unique=True))
    gold = events([Verdict.LOCATED, Verdict.NO_LOCATION, Verdict.NOT_EVENT])
    return LabelledSentence(
        text,
        tuple(edge for token in tokens for edge in token),
        *draw(st.tuples(st.sampled_from(["", "AP"]), st.sampled_from(["", "story 1"]))),
        answers=tuple(FileAnswer(name, events(list(Verdict)), draw(st.booleans())) for name in names),
        gold=gold,
        gold_use=draw(st.sampled_from(["test", "practice"])) if gold else "test",
    )


def labels(sentence):
    return sentence.text, sentence.source, sentence.story, sentence.answers, sentence.gold, sentence.gold_use


@pytest.mark.parametrize("format", FORMATS)
@given(written=st.lists(sentences(), min_size=1, max_size=3, unique_by=lambda sentence: sentence.text))
def test_labels_survive_every_format(path, format, written):
    path.write_bytes(b"".join(write_labels(written, format)))
    file = read_labels(path)
    assert [*map(labels, file.sentences)] == [*map(labels, written)]
    assert file.report.to_json() == []


def test_situates_format_keeps_everything(path):
    following = LabelledSentence("Idlib", (0, 5), document=WHOLE.document, start=15)
    path.write_bytes(b"".join(write_labels([WHOLE, following])))
    read = [replace(s, offsets=tuple(s.offsets), position=WHOLE.position) for s in read_labels(path).sentences]
    assert read == [WHOLE, following]
    assert path.read_text().count("News:") == 1


def test_csv_has_a_row_for_each_label():
    answer, gold = csv.DictReader(io.StringIO(b"".join(write_labels([WHOLE], "csv")).decode("utf-8-sig")))
    assert (answer["annotator"], answer["model_labelled"], answer["date"]) == ("'=ana", "yes", "2016-03-25")
    assert (gold["gold_use"], gold["verb"], gold["locations"]) == ("check", "hit", "Idlib")


def test_a_long_array_is_still_json():
    assert len(json.loads(b"".join(write_labels([WHOLE] * 1001, "label-studio")))) == 1001
    assert json.loads(b"".join(write_labels([], "label-studio"))) == []


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@pytest.mark.parametrize("format", FORMATS)
def test_any_value_in_any_field_is_read_or_refused_and_never_crashes(path, format):
    path.write_bytes(b"".join(write_labels([WHOLE], format)))
    content = path.read_text()
    records = json.loads(content) if format == "label-studio" else [*map(json.loads, content.splitlines())]
    wrong = [None, True, -1, 0, 3, 10**30, 1.5, "", " ", "VERB", "x" * 200, [], [[]], [1, 2], [{}], {}, {"a": []}]
    chance, refused = random.Random(format), 0
    for _ in range(500):
        changed = copy.deepcopy(records)
        for parent, key in chance.sample(list(slots(changed)), chance.randint(1, 2)):
            parent[key] = chance.choice(wrong)
        path.write_text(json.dumps(changed))
        try:
            read = read_labels(path).sentences
        except SituateError:
            refused += 1
            continue
        assert all(sentence.text[start:end].strip() for sentence in read for start, end in sentence.spans())
        assert all(b"".join(write_labels(read, other)) or not read for other in ("situate", "prodigy"))
    assert 0 < refused < 500


def test_gold_still_does_not_score_its_author_after_a_round_trip(annotator, tmp_path):
    sentence = making.sentence(annotator.project, "Jets hit Idlib")
    make_gold(sentence, "test", making.answer(annotator, sentence, making.label(sentence, "hit", "Idlib")).pk)
    (tmp_path / "a.jsonl").write_bytes(b"".join(export_labels(annotator.project)))
    copy = create_project("Copy")
    import_labels(copy, tmp_path / "a.jsonl")
    assert copy.gold_items.get().made_from == [copy.members.get(name="annotator").pk]
