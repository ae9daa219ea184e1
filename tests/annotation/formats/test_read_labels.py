import json
import zipfile

import pytest

from annotation.formats import read_labels
from modeling.errors import SituateError

TWO_VERBS = "Rebels took Gao and left Mopti."


@pytest.fixture
def read(tmp_path):
    def read(*records):
        (tmp_path / "ana.jsonl").write_text("\n".join(map(json.dumps, records)))
        return read_labels(tmp_path / "ana.jsonl")

    return read


def quoted(sentence, events):
    return {sentence.text[slice(*e.trigger)]: [sentence.text[slice(*span)] for span in e.locations] for e in events}


def answers(sentence):
    return {answer.annotator: quoted(sentence, answer.events) for answer in sentence.answers}


def findings(file):
    return [(finding["outcome"], *finding["places"]) for finding in file.report.to_json()]


def situate(text, verb, *locations):
    return {"text": text, "answers": [{"annotator": "ana", "events": [{"verb": verb, "locations": locations}]}]}


def corpus_row(*spans, text=TWO_VERBS, **fields):
    tokens, start = [], 0
    for word in text.replace(".", " .").split(" "):
        start = text.index(word, start)
        tokens.append({"text": word, "start": start, "end": start + len(word), "id": len(tokens)})
        start += len(word)
    keys = ("label", "start", "end", "token_start", "token_end", "text")
    return {
        "text": text,
        "tokens": tokens,
        "spans": [dict(zip(keys, s, strict=False)) for s in spans],
        "_id": 1,
    } | fields


def regions(*spans):
    return [{"start": start, "end": end, "labels": [label]} for start, end, label in spans]


def studio_task(text, spans, links=(), **annotation):
    results = [{"id": f"r{n}", "type": "labels", "value": value} for n, value in enumerate(regions(*spans))]
    results += [{"type": "relation", "from_id": f"r{first}", "to_id": f"r{second}"} for first, second in links]
    return {"data": {"text": text}, "annotations": [{"completed_by": 3, "result": results, **annotation}]}


TOOK, GAO = ("VERB", 7, 11, 1, 1), ("LOCATION", 12, 15, 2, 2)
LEFT, MOPTI = ("VERB", 20, 24, 4, 4), ("LOCATION", 25, 30, 5, 5)


def test_the_minimal_shape_imports(read):
    file = read(situate(TWO_VERBS, [7, 11], [11, 16]))
    assert (file.format, answers(file.sentences[0])) == ("Situate", {"ana": {"took": ["Gao"]}})


def test_the_corpus_rows_of_a_sentence_merge(tmp_path):
    rows = [
        corpus_row(TOOK, GAO, source="RELABEL"),
        corpus_row(TOOK, source="APW_RA", annotator="RA", _id="APW_ENG_20010203.0004_5_take"),
        corpus_row(LEFT, MOPTI, source="APW_RA", annotator="RA"),
        corpus_row(TOOK, GAO, source="AP", answer="accept"),
    ]
    with zipfile.ZipFile(tmp_path / "labeled_text.jsonl.zip", "w") as archive:
        archive.writestr("labeled_text.jsonl", json.dumps(rows))
        archive.writestr("__MACOSX/._labeled_text.jsonl", b"\0\5\26\7")
    [sentence] = read_labels(tmp_path / "labeled_text.jsonl.zip").sentences
    assert answers(sentence) == {"RA": {"took": [], "left": ["Mopti"]}, "author": {"took": ["Gao"]}}
    assert (quoted(sentence, sentence.gold), sentence.gold_use) == ({"took": ["Gao"]}, "test")
    assert (sentence.source, sentence.story) == ("APW_RA", "APW_ENG_20010203.0004")


@pytest.mark.parametrize("place", [("LOCATION", 2, 2, 2, 2), ("LOCATION", 2, 2, 2, 23, "Gao")])
def test_the_corpus_offsets_are_repaired_and_reported(read, place):
    file = read(corpus_row(TOOK, place, source="wiki"))
    assert answers(file.sentences[0]) == {"author": {"took": ["Gao"]}}
    assert findings(file) == [("repaired", "ana.jsonl, line 1")]


def test_corpus_rows_without_one_verb_are_left_out(read):
    file = read(corpus_row(source="RELABEL"), corpus_row(TOOK, LEFT, source="wiki"))
    assert (file.sentences, findings(file)) == ([], [("left out", "ana.jsonl, line 1", "ana.jsonl, line 2")])


def test_a_text_edited_after_labelling_is_left_out(read):
    file = read(corpus_row(TOOK, GAO) | {"text": f"The {TWO_VERBS}"})
    assert (file.sentences, findings(file)) == ([], [("left out", "ana.jsonl, line 1")])


def test_white_space_tokens_are_dropped(read):
    [sentence] = read(corpus_row(TOOK, text="Rebels took \n Gao", source="wiki")).sentences
    assert sentence.tokenised.words == ["Rebels", "took", "Gao"]


def test_rejected_and_cancelled_work_is_no_answer(read):
    assert read(corpus_row(TOOK, answer="reject")).sentences == []
    assert read(studio_task(TWO_VERBS, [(7, 11, "VERB")], was_cancelled=True)).sentences[0].answers == ()


def test_doccano_counts_utf16_and_label_studio_code_points(read):
    text = "🔥🇸🇾 Jets hit Idlib"
    doccano = read({"text": text, "label": [[12, 15, "VERB"], [16, 21, "LOCATION"]]})
    studio = read(studio_task(text, [(9, 12, "VERB"), (13, 18, "LOCATION")], [(1, 0)]))
    assert answers(doccano.sentences[0]) == {"ana": {"hit": ["Idlib"]}}
    assert answers(studio.sentences[0]) == {"Label Studio user 3": {"hit": ["Idlib"]}}


def test_links_that_a_format_cannot_hold_are_never_guessed(read):
    spans = [(7, 11, "VERB"), (12, 15, "LOCATION"), (20, 24, "VERB")]
    file = read(
        {"text": TWO_VERBS, "annotator": 1, "annotation_id": 1, "label": regions(*spans)},
        {"text": "Rebels took Gao.", "annotator": 1, "annotation_id": 2, "label": regions(*spans[:2])},
    )
    assert [answers(sentence) for sentence in file.sentences] == [{"Label Studio user 1": {"took": ["Gao"]}}]
    assert findings(file) == [("left out", "ana.jsonl, line 1")]


def test_a_missing_link_is_not_assumed_where_the_team_draws_them(read):
    spans = [(7, 11, "VERB"), (12, 15, "LOCATION")]
    file = read(studio_task("Rebels took Gao.", spans), studio_task(TWO_VERBS, spans, [(0, 1)]))
    assert [sentence.text for sentence in file.sentences] == [TWO_VERBS]
    assert findings(file) == [("left out", "ana.jsonl, line 1")]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (situate(TWO_VERBS, [11, 7]), "must end after it starts"),
        (situate(TWO_VERBS, [7, 11], [25, 99]), "outside the sentence"),
        (situate(TWO_VERBS, [6, 7]), "only white space"),
        (situate("a " * 2501, [0, 1]), "longer than the limit of 5,000"),
        (situate(TWO_VERBS, [7, 11]) | {"format": 2}, "Update Situate"),
        ({"text": TWO_VERBS, "spans": [{"start": 11, "end": 7, "label": "VERB"}]}, "must end after it starts"),
        (corpus_row(("PERSON", 0, 6, 0, 0)), "'PERSON' is unknown"),
        (corpus_row(("VERB", 70, 80, 40, 40)), "outside the sentence"),
        (studio_task(TWO_VERBS, [(7, 99, "VERB")]), "outside the sentence"),
        (studio_task(TWO_VERBS, [(7, 11, "VERB")], [(0, 5)]), "which is not there"),
        ({"text": TWO_VERBS, "label": [{"start": 0, "end": 4, "text": "took", "labels": ["VERB"]}]}, "should hold"),
        ({"text": "🔥 Gao fell", "label": [[1, 6, "VERB"]]}, "cuts an emoji"),
        ({"text": TWO_VERBS, "verb": [7, 11]}, "no known layout"),
        ({"answers": []}, 'no "text"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_row_refuses_the_file(read, record, message):
    with pytest.raises(SituateError, match=f"ana.jsonl, line 2: .*{message}"):
        read(situate("Gao fell.", [4, 8]), record)


def test_unlabelled_text_is_sent_to_the_other_import(read):
    with pytest.raises(SituateError, match="Import unlabelled text as documents"):
        read({"text": TWO_VERBS})


def test_the_published_corpus(real_data):
    file = read_labels(real_data / "event_location" / "labeled_text.jsonl.zip")
    assert (file.rows, file.format) == (9184, "Prodigy")
    assert {answer.annotator for sentence in file.sentences for answer in sentence.answers} == {"RA", "author"}
    counts = [(finding["outcome"], finding["count"]) for finding in file.report.to_json()]
    assert {("repaired", 1001), ("repaired", 1), ("left out", 4)} <= set(counts)


def test_real_exports_of_the_same_labels_agree(real_data):
    doccano, studio, short = (
        {
            s.text: [e for a in s.answers for e in a.events]
            for s in read_labels(real_data / "peer_exports" / name).sentences
        }
        for name in ("doccano.jsonl", "label_studio.json", "label_studio.min.json")
    )
    assert (len(doccano), len(studio), len(short)) == (20, 20, 18)
    assert all(short[text] == studio[text] for text in short)
    # Label Studio stretched one place to the end of its word, over a possessive.
    assert ["’s" in text for text in doccano if doccano[text] != studio[text]] == [True]
