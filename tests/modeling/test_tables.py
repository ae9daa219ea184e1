import csv
import io

from modeling.tables import Cell, Column, Table

TABLE = Table(
    "scores",
    "Scores & counts",
    [Column("Annotator"), Column("F1", ".2f")],
    [["=cmd|x", Cell(0.756, (0.7, 0.8), strong=True)], [r"[a]\input{b} 5%", None]],
)


def test_csv_has_full_numbers_and_no_formulas():
    rows = list(csv.reader(io.StringIO(TABLE.as_file("csv").lstrip("\ufeff"))))
    assert rows[:2] == [["Annotator", "F1", "F1 low", "F1 high"], ["'=cmd|x", "0.756", "0.7", "0.8"]]


def test_latex_keeps_text_as_text():
    latex = TABLE.as_file("tex")
    assert r"\caption{Scores \& counts.}" in latex
    assert r"\textbf{0.76} {\scriptsize (0.70--0.80)} \\" in latex
    assert r"{[}a]\textbackslash{}input\{b\} 5\% & -- \\" in latex
