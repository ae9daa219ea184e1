import bz2
import gzip
import json
import lzma
import unicodedata
import zipfile
from compression import zstd
from datetime import date, datetime

import openpyxl
import pytest

from modeling.errors import SituateError
from modeling.files import DOCUMENT_COLUMNS, LENIENT, ReadOptions, input_files, preview, read_documents

CLEAN = 'id,date,text\n1,2016-03-04,"Rebels, too, took Ségou."\n2,2016-03-25,Jets hit “Idlib”.\n'
EXPECTED = [("1", date(2016, 3, 4), "Rebels, too, took Ségou."), ("2", date(2016, 3, 25), "Jets hit “Idlib”.")]
RECORDS = [{"id": int(key), "date": str(day), "text": text} for key, day, text in EXPECTED]
SEMICOLONS = "id;date;text\n1;2016-03-04;Rebels, too, took Ségou.\n2;2016-03-25;Jets hit “Idlib”.\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="news.csv", one_per_line=False, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(path, ReadOptions(**options), one_per_line=one_per_line))

    return read


def essentials(documents):
    return [(document.id, document.date, document.text) for document in documents]


def dated(first, second):
    return CLEAN.replace("2016-03-04", first).replace("2016-03-25", second)


TABLES = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title": "Stories, 2016\nExported by,me\n\n" + CLEAN,
    "title that is a column's name": "Text\n\n" + SEMICOLONS,
    "blank rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "other case and names": CLEAN.replace("id,date,text", "Doc_ID , Published At,BODY"),
    "spaces after commas": CLEAN.replace('04,"', '04, "'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "ids as decimals": CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"),
    "joined files": CLEAN.replace("\n2,", "\nid,date,text\n2,"),
    "total row": CLEAN + "Total,,\n",
    "day first": dated("04/03/2016", "25/03/2016"),
    "month first": dated("3/4/16", "3/25/16 9:30 PM"),
    "month names": dated("4 March 2016", '"Friday, Mar 25th, 2016 17:52"'),
    "serial days": dated("42433", "42454.75"),
    "compact and zoned": dated("20160304", "2016-03-25T23:30:00-08:00"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode("utf-16")),
    "xz": lzma.compress(CLEAN.encode()),
    "zstandard": zstd.compress(CLEAN.encode()),
}
JSON_FILES = {
    "array": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16"),
    "lines": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "joined files": "".join(f"\ufeff{json.dumps(record)}\n" for record in RECORDS),
    "joined lists": "".join(f"\ufeff{json.dumps([record], indent=1)}" for record in RECORDS),
    "a list and then objects": "\n".join(map(json.dumps, [RECORDS[:1], *RECORDS[1:]])),
    "joined without a line end": "\n".join(map(json.dumps, RECORDS[:2])) + "".join(map(json.dumps, RECORDS[2:])),
    "wrapped": json.dumps({"status": "ok", "articles": RECORDS}),
    "nested": json.dumps([{"data": record} for record in RECORDS]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, name):
    assert essentials(read(TABLES[name])) == EXPECTED


@pytest.mark.parametrize("name", JSON_FILES)
@pytest.mark.parametrize("file_name", ["news.json", "news"])
def test_json_in_any_layout(read, name, file_name):
    assert essentials(read(JSON_FILES[name], file_name)) == EXPECTED


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Collected in 2016"])
    sheet = workbook.create_sheet("Stories")
    for row in (["Stories"], [], ["ID", "Date", "Text", "Checked"]):
        sheet.append(row)
    for key, day, text in EXPECTED:
        sheet.append([int(key), day, text, datetime(2017, 1, 2)])
    workbook.save(tmp_path / "news.xlsx")
    documents = list(read_documents(tmp_path / "news.xlsx"))
    assert essentials(documents) == EXPECTED
    assert documents[0].columns == {"Checked": "2017-01-02"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("columns", [["id"], ["id", "date"]])
def test_a_sheet_of_stories_under_another_heading_is_not_taken_for_notes(order, columns, tmp_path):
    workbook = openpyxl.Workbook()
    for title, heading in [("March", "text"), ("April", "Bericht")][::order]:
        sheet = workbook.create_sheet(title)
        sheet.append([heading, *columns])
        sheet.append(["Jets hit Idlib.", title, "2016-03-04"][: 1 + len(columns)])
    workbook.save(tmp_path / "news.xlsx")
    with pytest.raises(SituateError, match=r"sheet April.*no column called “text”"):
        list(read_documents(tmp_path / "news.xlsx"))


def test_a_zip_gives_each_file_in_order_without_the_clutter(tmp_path):
    with zipfile.ZipFile(tmp_path / "news.zip", "w") as archive:
        archive.writestr("b/story.txt", "[Gao] Rebels left. \r\n\r\nNobody followed.".encode("utf-16"))
        archive.writestr("a.csv.gz", gzip.compress(CLEAN.encode("cp1252")))
        archive.writestr("__MACOSX/b/._story.txt", b"\0\5\26\7")
        archive.writestr("b/.DS_Store", b"\0\0\0\1")
    assert essentials(read_documents(tmp_path / "news.zip")) == [
        *EXPECTED,
        ("b/story.txt", None, "[Gao] Rebels left.\n\nNobody followed."),
    ]


def test_other_columns_are_kept_and_any_can_be_chosen(read):
    [document] = read("id,Summary,text,outlet\n7,Gao fell.,long,AP\n", columns={"text": "summary", "id": ""})
    assert (document.text, document.source, document.has_own_id) == ("Gao fell.", "AP", False)
    assert document.columns == {"id": "7", "text": "long"}


def test_text_that_was_never_quoted(read):
    lone = read('text\nRebels, too, left; nobody came.\n"We stay," they said.\n')
    assert [document.text for document in lone] == ["Rebels, too, left; nobody came.", '"We stay," they said.']
    assert read('id\ttext\n1\t"We stay," they said.\n', "news.txt")[0].text == '"We stay," they said.'


def test_a_story_that_mentions_a_column_is_not_taken_for_the_header(read):
    documents = read("id,text\n1,Gao fell.\n2,Story\n3,Mopti held.\n")
    assert [document.text for document in documents] == ["Gao fell.", "Story", "Mopti held."]


def test_an_empty_file_among_others_is_passed_over(tmp_path):
    for name, content in {"a.jsonl": '{"text": "Gao\tfell."}', "b.jsonl": "", "c.json": " \n"}.items():
        (tmp_path / name).write_text(content)
    assert [document.text for document in read_documents(tmp_path)] == ["Gao\tfell."]


def test_one_document_on_each_line(read):
    assert [document.text for document in read("Gao fell\n\nMopti held\n", "a.txt", True)] == ["Gao fell", "Mopti held"]


def test_the_encoding_is_decided_where_the_file_stops_being_ascii(read):
    documents = read(("text\n" + "Nothing happened today.\n" * 30_000 + "Rebels took Ségou.\n").encode("cp1252"))
    assert documents[-1].text == "Rebels took Ségou."


@pytest.mark.parametrize("text", ["Ségou", "é", "Дулу", "東京", "000Б", "🔥🇸🇾", "١٢ ﷺ §§§ ¤¤¤ ░▒▓ \x1b[0m ÃÃÃ¿¿ ǅǅ ʘʘ"])
def test_valid_utf8_is_always_read_as_that(read, text):
    assert read(f"text\n{text}\n")[0].text == text


@pytest.mark.parametrize("text", ["é", "36°", "“Hi” – it’s 5° and €3 …", "Été à São João", "Cúcuta", "Dar‘a", "Çorum"])
def test_short_windows_1252(read, text):
    assert read(f"text\n{text}\n".encode("cp1252"))[0].text == text


def test_a_named_encoding(read):
    assert read("text\nحلب\n".encode("cp1256"), encoding="cp1256")[0].text == "حلب"


def test_the_lenient_encoding_keeps_both_kinds_of_byte(tmp_path):
    (tmp_path / "posts").write_bytes("café\n".encode() + "it’s\n".encode("cp1252"))
    assert [*next(input_files(tmp_path / "posts", LENIENT)).lines()] == ["café\n", "it’s\n"]


@pytest.mark.parametrize("layout", ["{0}\n{0}", "[{0}, {0}]"], ids=["lines", "list"])
def test_what_python_writes_is_read_and_what_no_database_can_store_is_replaced_one_for_one(read, layout):
    record = {
        "text": 'a\0b \ud83d c\udd25 🔥 \\ud83d ": NaN, z',
        "source": float("nan"),
        "id": 10**30,
        "share": 0.5,
        "a": ": NaN,",
    }
    _, document = read(layout.format(json.dumps(record)), "a.json")
    assert document == (
        str(10**30),
        'a b \ufffd c\ufffd 🔥 \\ud83d ": NaN, z',
        None,
        "",
        {"share": 0.5, "a": ": NaN,"},
        True,
    )


def test_the_date_order_can_be_given(read):
    assert read(dated("3/4/2016", ""), day_first=True)[0].date == date(2016, 4, 3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", dated("3/4/2016", "5/6/2016"), "a.csv, line 2: “3/4/2016” could have the day or the month first"),
        ("a.csv", dated("25/3/2016", "3/25/2016"), "line 3: “3/25/2016” is not a whole date with the day first"),
        ("a.csv", dated("2016-02-30", ""), "line 2: “2016-02-30” is not a whole date"),
        ("a.csv", dated("March 2016", ""), "line 2: “March 2016” is not a whole date"),
        ("a.csv", dated("2016", ""), "line 2: “2016” is not a whole date"),
        ("a.csv", "id,words\n1,Gao fell.\n", "no column called “text”. The columns are “id”, “words”"),
        ("a.csv", "id,text\n1,Gao fell.\n2,Mopti, too.\n", "line 3: the row has 3 cells, but the header has 2"),
        ("a.csv", 'id,text\n1,"Gao fell.\n2,Mopti held.\n', "line 2: a quote opens here"),
        ("a.csv", "id,text\n", "holds no text"),
        ("a.csv", "", "holds no text"),
        ("a.csv", "text\nGao".encode("utf-16-le"), "UTF-16 without its mark"),
        ("a.csv", ("text\n" + "é\n" * 200_000).encode() + b"\xe9\n", "line 200002: this is not utf-8"),
        ("a.csv", "text\nSégou, Kraków\n".encode() + b"\xe9\n", "line 3: this is not utf-8"),
        *(
            ("a.csv", f"text\n{name}\n".encode() + b"\x92", "line 3: this is not utf-8")
            for name in ("حلب", "İz", "Łódź")
        ),
        ("a.json", '[{"text": "' + "Дулу" * 9 + '" "a"}]', "not valid JSON .parse error: .*near “[Дулу]+"),
        ("a.csv", "text\nРабочие бастовали всю неделю.\n".encode("cp1251"), "name its encoding"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "damaged or incomplete"),
        ("a.jsonl", '{"text": "Gao"}\n{"text": Mopti}\n', "line 2: this record is not valid JSON"),
        ("a.jsonl", '{"text": "Gao"}\n{"words": "Mopti"}\n', "line 2: there is no column called “text”"),
        ("a.json", '[{"text": "Gao"}, {"text": "Mopti"}', "record 3: the file ends before its JSON does"),
        ("a.json", '[\n{"text": "Gao"},\n{\n"text": Mopti}]', "line 4, record 2: this record is not valid JSON"),
        ("a.json", '[\n{"text": "Gao"},\n\n{\n"words": "Mopti"}]', "line 4, record 2: there is no column"),
        ("a.json", '[{"text": "Gao", "id": ' + "9" * 5_000 + "}]", "thousands of digits"),
        ("a.json", "[1, 2]", "record 1: a record is an object"),
        ("a.pdf", "%PDF-1.7 ...", "is a PDF"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as .xlsx"),
        ("a.zip", b"PK\x03\x04 cut short", "damaged or incomplete"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_names_the_line_and_the_cause(read, name, content, message):
    with pytest.raises(SituateError, match=message):
        read(content, name)


def test_a_preview_shows_the_columns_even_when_the_text_is_not_found(tmp_path):
    (tmp_path / "a.csv").write_text("My stories\n\nID;Words\n1;Gao fell.\n2;Mopti held.\n")
    shown = preview(tmp_path / "a.csv", DOCUMENT_COLUMNS)
    assert (shown.columns, shown.rows[1], shown.found) == (["ID", "Words"], ["2", "Mopti held."], {"id": "ID"})


def test_a_quotation_over_several_rows_of_a_tsv_does_not_merge_them(tmp_path):
    texts = ['"We will stay in Homs.', "Troops left Gao.", 'Nobody is leaving."']
    (tmp_path / "a.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [document.text for document in read_documents(tmp_path / "a.tsv")] == texts


@pytest.mark.parametrize(("written", "year"), [("1/31/68", 1968), ("25-Mar-65", 1965), ("1/31/16", 2016)])
def test_two_digits_are_a_year_that_has_come(tmp_path, written, year):
    (tmp_path / "a.csv").write_text(f"text,date\nGao fell.,{written}\n")
    assert next(read_documents(tmp_path / "a.csv")).date.year == year


def test_json_may_leave_a_field_out_but_a_chosen_column_must_exist(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Gao fell.", "day": "2016-03-25"}\n{"text": "Rain."}\n')
    assert len(list(read_documents(tmp_path / "a.jsonl", ReadOptions(columns={"date": "day"})))) == 2
    with pytest.raises(SituateError, match="no column called “dya”"):
        list(read_documents(tmp_path / "a.jsonl", ReadOptions(columns={"date": "dya"})))
