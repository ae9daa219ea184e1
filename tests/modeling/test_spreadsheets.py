import csv
import io

from modeling.spreadsheets import csv_chunks


def test_formulas_become_text_and_numbers_stay_numbers():
    rows = [["=1+1", " @SUM(A1)", "-2+3", "\tx"], [-3.5, "-3.5", None, 'Ségou; ="a"\nGao']]
    written = "".join(csv_chunks(["+a", "b", "c", "d"], rows))
    assert written.startswith("\ufeff")
    assert list(csv.reader(io.StringIO(written[1:]))) == [
        ["'+a", "b", "c", "d"],
        ["'=1+1", "' @SUM(A1)", "'-2+3", "'\tx"],
        ["-3.5", "-3.5", "", 'Ségou; ="a"\nGao'],
    ]


def test_rows_are_written_as_they_come():
    rows = ([number] for number in range(100_000))
    next(csv_chunks(["number"], rows))
    assert next(rows)[0] < 20_000
