"""Storing documents and sentences that a project does not have yet."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import batched
from typing import Any, NamedTuple

import orjson
from django.db import connection, transaction

from annotation.bulk import insert_rows
from annotation.models import Document, Project, Sentence
from annotation.models.texts import digest
from annotation.queue.tasks import add_tasks, lock_project
from modeling import files
from modeling.spans import Tokenised


class NewSentence(NamedTuple):
    text: str
    offsets: bytes
    source: str
    story: str
    document: bytes | None  # its digest
    start: int


class Turns:
    """Transactions of one import. SQLite keeps no queue of writers, so they leave gaps in which others can write."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.next_turn = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if connection.vendor == "sqlite":
            time.sleep(max(0.0, self.next_turn - time.monotonic()))
        with transaction.atomic():
            started = time.monotonic()
            # Two imports into a project alternate.
            lock_project(self.project.pk)
            yield
        self.next_turn = time.monotonic() + (time.monotonic() - started) / 2


def tokenised(text: str) -> Tokenised:
    from modeling.text import tokenise  # takes seconds, which files that bring their tokens are spared

    return tokenise(text)


def document_digest(document: files.Document) -> bytes:
    """A document is its id and its text. Without an id, any difference between two rows may matter."""
    identity = (
        document.id if document.has_own_id else f"\0{document.date}\0{document.source}\0{_json(document.columns)}"
    )
    return digest(f"{identity}\0{document.text}")


def known_ids(model: type[Document | Sentence], project: Project, digests: Sequence[bytes]) -> dict[bytes, int]:
    # Plain SQL, because the ORM takes longer to prepare these values than the database takes to find them.
    query = f"SELECT digest, id FROM {model._meta.db_table} WHERE project_id = %s AND digest IN "
    ids = {}
    with connection.cursor() as cursor:
        for some in batched(digests, 10_000):
            cursor.execute(f"{query}({', '.join(['%s'] * len(some))})", [project.pk, *some])
            ids.update({bytes(key): pk for key, pk in cursor.fetchall()})
    return ids


def add_documents(project: Project, documents: Mapping[bytes, files.Document]) -> tuple[dict[bytes, int], int]:
    """Every document's id by its digest, and how many were new."""
    ids = known_ids(Document, project, list(documents))
    rows = [
        (key, project.pk, name, text, day and day.isoformat(), source, _json(columns))
        for key, (name, text, day, source, columns, _) in documents.items()
        if key not in ids
    ]
    fields = ["digest", "project", "key", "text", "date", "source", "columns"]
    return ids | _insert(Document, project, fields, rows), len(rows)


def add_sentences(
    project: Project, sentences: Mapping[bytes, NewSentence], document_ids: Mapping[bytes, int]
) -> tuple[dict[bytes, int], int]:
    """Every sentence's id by its digest, and how many were new. The new ones join the queue."""
    ids = known_ids(Sentence, project, list(sentences))
    rows = [
        (key, project.pk, text, offsets, source, story, document_ids[document] if document else None, start)
        for key, (text, offsets, source, story, document, start) in sentences.items()
        if key not in ids
    ]
    fields = ["digest", "project", "text", "offsets", "source", "story", "document", "start"]
    new_ids = _insert(Sentence, project, fields, rows)
    add_tasks(project, list(new_ids.values()))
    return ids | new_ids, len(rows)


def _insert(
    model: type[Document | Sentence], project: Project, fields: list[str], rows: Sequence[tuple[Any, ...]]
) -> dict[bytes, int]:
    if not rows:
        return {}
    # It is this import's turn, so the project's rows past the newest one are these, in order.
    ids = model.objects.order_by("pk").values_list("pk", flat=True)
    newest = ids.last() or 0
    insert_rows(model, fields, rows)
    return dict(zip((row[0] for row in rows), ids.filter(project=project, pk__gt=newest), strict=True))


def _json(columns: dict[str, Any]) -> str:
    try:
        return orjson.dumps(columns, option=orjson.OPT_SORT_KEYS).decode()
    except TypeError:  # a number of more than 64 bits
        return _json({name: str(value) for name, value in columns.items()})
