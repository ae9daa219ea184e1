"""What a project has to extract from: its documents, and its sentences that belong to none."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Length

from annotation.bulk import pages
from annotation.models import Project
from modeling.files import Document

KINDS = ("document", "sentence")
# A part is stored in one transaction and repeated whole after a crash, so it is a few seconds of work.
PART_CHARACTERS = 250_000
PART_DOCUMENTS = 2_000
_PAGE = 200


def rows_of(project: Project, kind: str) -> QuerySet[Any]:
    return project.documents.all() if kind == "document" else project.sentences.filter(document=None)


def parts_of(project: Project) -> Iterator[dict[str, Any]]:
    """The arguments of `documents_between`, for each part."""
    for kind in KINDS:
        first = count = characters = pk = 0
        for page in pages(rows_of(project, kind).values_list("pk", Length("text"))):
            for pk, length in page:
                first, count, characters = first or pk, count + 1, characters + length
                if count == PART_DOCUMENTS or characters >= PART_CHARACTERS:
                    yield {"kind": kind, "first": first, "last": pk}
                    first = count = characters = 0
        if count:
            yield {"kind": kind, "first": first, "last": pk}


def documents_between(project: Project, kind: str, first: int, last: int) -> dict[int, Document]:
    """By the id of the row. A sentence stands for a document of its own."""
    return dict(_documents(rows_of(project, kind).filter(pk__range=(first, last)), kind))


def all_documents(project: Project) -> Iterator[Document]:
    return (document for kind in KINDS for _, document in _documents(rows_of(project, kind), kind))


def _documents(rows: QuerySet[Any], kind: str) -> Iterator[tuple[int, Document]]:
    if kind == "document":
        for page in pages(rows.values_list("pk", "key", "text", "date", "source"), _PAGE):
            yield from ((pk, Document(*fields)) for pk, *fields in page)
    else:
        for page in pages(rows.values_list("pk", "story", "text", "source")):
            for pk, story, text, source in page:
                yield pk, Document(story or f"sentence {pk}", text, None, source)
