"""What can be erased, and what would go with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Model, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from annotation.bulk import pages
from annotation.importing.texts import known_ids
from annotation.models import Answer, Document, GoldItem, Project, Sentence
from annotation.models.texts import digest
from modeling.sentences import split_sentences
from webapp.events.models import Event
from webapp.training.erasure import Traces, sentence_subjects, traces
from webapp.user_geolocation.models import Poster

KINDS = ("project", "document", "sentence", "user")
MOST_FOUND = 20
DOCUMENTS_AT_ONCE = 200
WORD_TO_CONFIRM = "erase"


class Holder(NamedTuple):
    document_id: int
    story: str
    start: int


@dataclass(frozen=True)
class Target:
    project: Project
    kind: str
    row: Model

    @classmethod
    def find(cls, project: Project, kind: str, pk: int) -> Target:
        tables: dict[str, QuerySet[Any]] = {
            "project": Project.objects.filter(pk=project.pk),
            "document": project.documents.all(),
            "sentence": project.sentences.all(),
            "user": project.posters.all(),
        }
        if kind not in tables:
            raise Http404
        return cls(project, kind, get_object_or_404(tables[kind], pk=pk))

    @property
    def id(self) -> int:
        return self.row.pk

    @property
    def name(self) -> str:
        return Truncator(str(self.row)).chars(100)

    @property
    def excerpt(self) -> str:
        if isinstance(self.row, Poster):
            return Truncator(" · ".join(self.row.posts[:5])).chars(160)
        return Truncator(self.row.text[:200]).chars(160) if isinstance(self.row, Document) else ""

    @property
    def confirmation(self) -> str:
        """What the lead must type."""
        return self.project.slug if self.kind == "project" else WORD_TO_CONFIRM

    @property
    def purpose(self) -> str:
        return "locator" if self.kind == "user" else "linker"

    @property
    def deletes_models_by_default(self) -> bool:
        """A locator can recall a user's handle and home. A linker's weights hold no text."""
        return self.kind in ("project", "user")

    @cached_property
    def sentences(self) -> QuerySet[Sentence]:
        if self.kind == "document":
            return self.project.sentences.filter(pk__in=self._texts.keys() - self.shared.keys())
        return self.project.sentences.filter({"project": Q(), "sentence": Q(pk=self.id), "user": Q(pk=None)}[self.kind])

    @cached_property
    def shared(self) -> dict[int, Holder]:
        """By id, a document's sentences that another document also holds. They stay, with their labels."""
        found: dict[int, Holder] = {}
        others = self.project.documents.exclude(pk=self.id).values_list("pk", "key", "text")
        for page in pages(others, DOCUMENTS_AT_ONCE) if self._texts else ():
            for pk, key, text in page:
                for sentence_id, words in self._texts.items():
                    if (start := text.find(words)) >= 0:
                        found.setdefault(sentence_id, Holder(pk, key, start))
        return found

    @property
    def sharers(self) -> list[tuple[int, str]]:
        return sorted({(pk, key) for pk, key, _ in self.shared.values()})

    @cached_property
    def _texts(self) -> dict[int, str]:
        """A document's sentences by id, those included that a file of labels or another document brought first."""
        if not isinstance(self.row, Document):
            return {}
        digests = [digest(self.row.text[start:end]) for start, end in split_sentences(self.row.text)]
        ids = known_ids(Sentence, self.project, digests).values()
        return dict(self.project.sentences.filter(Q(document=self.id) | Q(pk__in=ids)).values_list("pk", "text"))

    @property
    def subjects(self) -> set[str]:
        if isinstance(self.row, Poster):
            return {self.row.key}
        return sentence_subjects(self.sentences.values_list("text", flat=True))

    @cached_property
    def traces(self) -> Traces:
        if self.kind == "project":
            return Traces([*self.project.snapshots.all()], [*self.project.versions.defer("card")], [])
        return traces(self.project, self.purpose, self.subjects)

    @property
    def counts(self) -> dict[str, int]:
        if isinstance(self.row, Poster):
            return {"Posts": self.row.post_count}
        counts = {
            "Sentences": self.sentences.count(),
            "Answers": Answer.objects.filter(sentence__in=self.sentences).count(),
            "Gold labels": GoldItem.objects.filter(sentence__in=self.sentences).count(),
        }
        if self.kind == "project":
            return {"Documents": self.project.documents.count(), **counts, "Users": self.project.posters.count()}
        events = Event.objects.filter(run__is_current=True, **{f"passage__{self.kind}": self.id})
        return counts | {"Extracted events": events.count()}


def search(project: Project, words: str) -> Iterator[Target]:
    """By id first, then by text. A sentence of a document is erased with that document."""
    wanted: list[tuple[str, QuerySet[Any]]] = [
        ("user", project.posters.filter(Q(key=words) | Q(handle__iexact=words.removeprefix("@") or words))),
        ("document", project.documents.filter(key=words)),
        ("document", project.documents.filter(text__icontains=words).exclude(key=words)),
        ("sentence", project.sentences.filter(Q(story=words) | Q(text__icontains=words), document=None)),
    ]
    for kind, rows in wanted:
        yield from (Target(project, kind, row) for row in rows.order_by("pk")[:MOST_FOUND])
