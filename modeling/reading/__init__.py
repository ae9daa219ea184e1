"""The one place that reads users' files. Everything streams, and every error names its file and line."""

from modeling.reading.columns import DATE, LATITUDE, LONGITUDE, Column
from modeling.reading.decoding import LENIENT
from modeling.reading.documents import DOCUMENT_COLUMNS, Document, read_documents
from modeling.reading.files import Member, Place, members, read_lines
from modeling.reading.json_records import read_json
from modeling.reading.numbers import coordinates, number
from modeling.reading.rows import Preview, ReadOptions, Row, preview, read_rows

__all__ = [
    "DATE",
    "DOCUMENT_COLUMNS",
    "LATITUDE",
    "LENIENT",
    "LONGITUDE",
    "Column",
    "Document",
    "Member",
    "Place",
    "Preview",
    "ReadOptions",
    "Row",
    "coordinates",
    "members",
    "number",
    "preview",
    "read_documents",
    "read_json",
    "read_lines",
    "read_rows",
]
