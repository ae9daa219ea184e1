"""Files of labels, in and out. Free of Django and spaCy, so that a notebook can read them too."""

from annotation.formats.reading import LabelFile, read_labels
from annotation.formats.records import FileAnswer, FileDecision, FileFlag, LabelledSentence
from annotation.formats.report import Report
from annotation.formats.writing import WRITERS, write_labels

__all__ = [
    "WRITERS",
    "FileAnswer",
    "FileDecision",
    "FileFlag",
    "LabelFile",
    "LabelledSentence",
    "Report",
    "read_labels",
    "write_labels",
]
