"""Labels and documents, from a file into a project.

A file is checked to its end before anything is stored, so a bad one changes nothing. It is then stored in short
transactions, each of which skips what is there already, so an import that was stopped can simply be run again.
"""

from annotation.importing.documents import DocumentFile, check_documents, import_documents, store_documents
from annotation.importing.labels import import_labels, store_labels
from annotation.importing.outcome import Imported
