"""Raw text into a project, split into tokenised sentences."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from annotation.formats import Report
from annotation.importing.outcome import Imported
from annotation.importing.texts import NewSentence, Turns, add_documents, add_sentences, document_digest
from annotation.models import Project
from annotation.models.texts import digest
from modeling.files import Document, Position, ReadOptions, read_documents
from modeling.progress import Progress, portion, silent
from modeling.sentences import has_letter, split_sentences

# Each commit rewrites much of two hash indexes, so batches are as large as a fifth of a second allows.
_BATCH_DOCUMENTS = 6_000
_BATCH_CHARACTERS = 1_000_000
_BYTES_KEPT = 100 * 10**6  # a larger file is read a second time
_BYTES_PER_DOCUMENT = 500


@dataclass(frozen=True)
class DocumentFile:
    """A file that was read to its end without fault."""

    read: Callable[[], Iterable[Document]]
    count: int
    report: Report


def import_documents(
    project: Project,
    path: Path | str,
    options: ReadOptions | None = None,
    progress: Progress = silent,
    *,
    one_per_line: bool = False,
) -> Imported:
    file = check_documents(path, options, portion(progress, 0, 0.15), one_per_line=one_per_line)
    return store_documents(project, file, portion(progress, 0.15, 1))


def check_documents(
    path: Path | str, options: ReadOptions | None = None, progress: Progress = silent, *, one_per_line: bool = False
) -> DocumentFile:
    read = partial(read_documents, path, options, one_per_line=one_per_line)
    report = Report()

    def on_blank(position: Position) -> None:
        report.left_out(position, "The row has no text.")

    kept: list[Document] = []
    count = size = 0
    for document in read(progress, on_blank=on_blank):
        count += 1
        size += len(document.text) + (len(str(document.columns)) if document.columns else 0) + _BYTES_PER_DOCUMENT
        if size < _BYTES_KEPT:
            kept.append(document)
        elif kept:
            kept = []
    return DocumentFile(kept.__iter__ if kept else read, count, report)


def store_documents(project: Project, file: DocumentFile, progress: Progress = silent) -> Imported:
    from annotation.importing.tokens import BulkTokeniser

    packed_offsets = BulkTokeniser().packed_offsets
    imported = Imported("Documents", file.count, file.report)
    turns = Turns(project)
    done = 0
    for batch in _batches(file.read()):
        progress(f"Storing document {done + 1:,} of {file.count:,}", done / file.count)
        documents: dict[bytes, Document] = {}
        for document in batch:
            documents.setdefault(document_digest(document), document)
        sentences = _sentences(documents, packed_offsets)
        with turns.take():
            document_ids, new_documents = add_documents(project, documents)
            _, new_sentences = add_sentences(project, sentences, document_ids)
        imported.added.update(documents=new_documents, sentences=new_sentences)
        imported.repeats += len(batch) - new_documents
        done += len(batch)
    return imported


def _sentences(
    documents: dict[bytes, Document], packed_offsets: Callable[[list[str]], list[bytes]]
) -> dict[bytes, NewSentence]:
    origins: dict[str, tuple[str, str, bytes, int]] = {}
    for key, document in documents.items():
        spans = split_sentences(document.text)
        story = document.id if document.has_own_id or len(spans) > 1 else ""
        for start, end in spans:
            if has_letter(text := document.text[start:end]):  # "* * *" is nothing to label
                origins.setdefault(text, (document.source, story, key, start))
    return {
        digest(text): NewSentence(text, offsets, *origin)
        for (text, origin), offsets in zip(origins.items(), packed_offsets(list(origins)), strict=True)
    }


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
