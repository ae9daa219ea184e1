import csv
import gzip
import io
import json
import random
import zipfile
from contextlib import suppress
from unittest.mock import patch

import openpyxl
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import SituateError
from modeling.files import DOCUMENT_COLUMNS, WantedColumn, input_files, preview, read_documents, read_json, read_rows

texts = st.text(st.sampled_from("ab é🔥\"',;|\t\n\r\\{[=#") | st.characters(categories=["L", "N"]), max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def in_pieces_of(size):
    return patch("modeling.files.opening._CHUNK_BYTES", size)


@given(st.lists(st.tuples(texts, texts), max_size=6), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_what_the_csv_module_writes_reads_back(folder, rows, separator, encoding):
    with (folder / "a.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("text", "note"), *rows])
    read = [
        (row.values["text"] or "", row.others["note"]) for row in read_rows(folder / "a.csv", [WantedColumn("text")])
    ]
    assert read == [(text.strip(), note.strip()) for text, note in rows if (text + note).strip()]


@given(st.lists(values, max_size=5), st.integers(20, 60), st.booleans(), st.sampled_from([None, 1]))
def test_json_reads_back_wherever_the_pieces_end(folder, records, size, escaped, indent):
    (folder / "a.json").write_text(json.dumps(records, ensure_ascii=escaped, indent=indent), "utf-8")
    with in_pieces_of(size):
        assert [record for _, record in read_json(folder / "a.json")] == records


@given(st.lists(st.text("ab\u2028\x85é", min_size=1)), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 9))
def test_lines_are_whole_wherever_the_pieces_end(folder, lines, end, size):
    (folder / "a.txt").write_bytes("".join(line + end for line in lines).encode())
    with in_pieces_of(size):
        assert [*next(input_files(folder / "a.txt", "utf-8")).lines()] == [line + end for line in lines]


def samples():
    table = 'id,date,text\n1,25/3/2016,"Rebels, too, took Ségou."\n2,4 March 2016 10:00,Jets hit Idlib.\n'.encode()
    workbook, saved, packed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in csv.reader(table.decode().splitlines()):
        workbook.active.append(row)
    workbook.save(saved)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("é.csv"), table)
    return {
        "a.csv": table,
        "b.csv": table.decode().encode("utf-16"),
        "a.csv.gz": gzip.compress(table, mtime=0),
        "a.zip": packed.getvalue(),
        "a.xlsx": saved.getvalue(),
        "a.json": b'{"all": [{"text": "G\\u00e1o", "date": 1458900000, "source": {"name": "AP"}}, {"text": ["a"]}]}',
    }


@pytest.mark.parametrize("name", samples())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(folder, name):
    chance, sample, refused = random.Random(name), samples()[name], 0
    for _ in range(60 if name == "a.xlsx" else 300):
        content = bytearray(sample)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            added = chance.choice([chance.randbytes(1), bytes([chance.choice(b'",;\n\r\0[]{}:\\9')]), b""])
            content[at : at + chance.choice([0, 1, 1, 1, 9])] = added
        (folder / name).write_bytes(content)
        with suppress(SituateError):
            preview(folder / name, DOCUMENT_COLUMNS)
        try:
            for document in read_documents(folder / name):
                assert b"\\u0000" not in orjson.dumps(list(document))
        except SituateError:
            refused += 1
    assert refused
