import hashlib
import struct
from functools import cached_property

from django.db import models

from annotation.models.projects import Project
from modeling.spans import Tokenised


def digest(text: str) -> bytes:
    """What makes a text unique in its project: a hash is far smaller to index than the text."""
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def pack_offsets(offsets: tuple[int, ...]) -> bytes:
    return struct.pack(f"<{len(offsets)}H", *offsets)


def unpack_offsets(packed: bytes | memoryview) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 2}H", packed)


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    key = models.TextField(help_text="The id that the file gave it.")
    text = models.TextField()
    date = models.DateField(null=True, blank=True)
    source = models.TextField(blank=True)
    columns = models.JSONField(default=dict, help_text="The file's other columns.")
    digest = models.BinaryField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_document_per_digest")]

    def __str__(self) -> str:
        return self.key


class Sentence(models.Model):
    """Never changed once stored, because every label counts its tokens."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sentences")
    text = models.TextField()
    offsets = models.BinaryField()
    digest = models.BinaryField(max_length=16)
    source = models.TextField(blank=True)
    story = models.TextField(blank=True, help_text="The id of its story, if known. A story stays in one split.")
    document = models.ForeignKey(Document, models.CASCADE, null=True, blank=True, related_name="sentences")
    start = models.PositiveIntegerField(default=0, help_text="Where it first occurs in its document, in code points.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_sentence_per_text")]

    def __str__(self) -> str:
        return self.text

    @cached_property
    def tokenised(self) -> Tokenised:
        return Tokenised(self.text, unpack_offsets(self.offsets))
