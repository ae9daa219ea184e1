"""The one place that reads users' files. Everything streams, and every error names its file and line."""

from modeling.files.columns import DATE, LATITUDE, LONGITUDE, WantedColumn
from modeling.files.decoding import LENIENT
from modeling.files.documents import DOCUMENT_COLUMNS, Document, read_documents
from modeling.files.json_records import read_json
from modeling.files.numbers import coordinates, number
from modeling.files.opening import InputFile, Position, input_files
from modeling.files.rows import Preview, ReadOptions, Row, preview, read_rows
