"""Files that are too much are refused, and large ones are read, in a process that has little memory."""

import gzip
import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from modeling.errors import SituateError
from modeling.files import limits, read_documents

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]) * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from modeling.errors import SituateError
from modeling.files import read_documents
try:
    print(sum(1 for _ in read_documents(sys.argv[1])))
except SituateError as error:
    print(error)
"""


def read_capped(path, megabytes=250):
    command = [sys.executable, "-c", CAPPED, path, str(megabytes)]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


@pytest.mark.parametrize(
    ("name", "start", "repeated", "message"),
    [
        ("a.txt.gz", b"", b"word ", "limit of 2,000,000 characters for a document"),
        ("a.csv.gz", b"id,text\n1,", b"word ", "line 2: the line is longer than the limit"),
        ("a.csv.gz", b'id,text\n1,"', b"word " * 19 + b"word\n", "line 2: the row is longer than the limit"),
        ("a.json.gz", b'[{"text": "', b"word ", "record 1: the record is longer than the limit"),
        ("a.json.gz", b"", b"[[[[[", "nested more than 100 levels"),
        ("a.json.gz", b"[", b'"' + b"a" * 99_997 + b'",', "more than 500 times its size"),
    ],
    ids=["document", "line", "open quote", "record", "nesting", "compression"],
)
def test_two_gigabytes_of_one_thing_are_refused(tmp_path, name, start, repeated, message):
    ten_megabytes = gzip.compress(repeated * (10**7 // len(repeated)))
    (tmp_path / name).write_bytes(gzip.compress(start) + ten_megabytes * 200)
    assert message in read_capped(tmp_path / name)


def test_a_zip_that_unpacks_too_far_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", b"a" * (limits.RATIO_APPLIES_FROM_BYTES + 1))
    assert "more than 500 times its size" in read_capped(tmp_path / "a.zip")


@pytest.mark.parametrize("name", ["a.json.gz", "a.csv.gz"])
def test_a_file_larger_than_the_memory_is_read(tmp_path, name):
    texts = [random.Random(seed).randbytes(5_000).hex() for seed in range(100)]
    start, row, end = ("[", '{{"text": "{}"}},', '"end"]') if "json" in name else ("id,text\n", "1,{}\n", "2,end")
    parts = [start, *["".join(map(row.format, texts))] * 80, end]
    packed = {part: gzip.compress(part.encode(), 1) for part in set(parts)}
    (tmp_path / name).write_bytes(b"".join(packed[part] for part in parts))
    assert read_capped(tmp_path / name, megabytes=60) == "8001"


@pytest.mark.parametrize("layout", ["{}\n{{}}", "[{}]"], ids=["lines", "list"])
def test_nesting_is_allowed_up_to_the_limit(tmp_path, layout):
    def read(depth):
        nested = json.loads("[" * (depth - 1) + "]" * (depth - 1))
        (tmp_path / "a.jsonl").write_text(layout.format(json.dumps({"text": "Gao fell.", "notes": nested})))
        return next(read_documents(tmp_path / "a.jsonl"))

    assert read(limits.MAX_JSON_NESTING).text == "Gao fell."
    with pytest.raises(SituateError, match="nested more than"):
        read(limits.MAX_JSON_NESTING + 1)
