"""The one way from text to events, which suggestions, Try, previews and extraction all take.

Each costly stage runs only on the sentences that the one before left standing.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

from modeling import text
from modeling.errors import SituateError
from modeling.events.dates import dated
from modeling.events.reader import Reader
from modeling.events.records import Event, Extracted, Mention, Passage
from modeling.files import Document
from modeling.linking.linker import Linker
from modeling.linking.spelling import plain, straighten
from modeling.places.resolver import Resolver
from modeling.sentences import split_sentences
from modeling.spans import Span, Tokenised, covered

logger = logging.getLogger(__name__)

SENTENCES_AT_ONCE = 256
DOCUMENTS_AT_ONCE = 2_000
CHARACTERS_AT_ONCE = 2_000_000
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][\w'’]+(?:[ -][A-ZÀ-Þ][\w'’]+){0,3}")

type Screened = tuple[Document, list[Span]]  # with its sentences that may report an event


@dataclass(frozen=True)
class Pipeline:
    """Any stage can be replaced. Without a linker no event has places, and without a resolver no place is found."""

    reader: Reader
    linker: Linker | None = None
    resolver: Resolver | None = None
    dating: Callable[[Event, Passage], Event] = dated
    splitting: Callable[[str], list[Span]] = split_sentences

    def extract(self, documents: Iterable[Document]) -> Iterator[Extracted]:
        """A result for each document, in order. Lazy, and in flat memory."""
        batch: list[Screened] = []
        sentences = characters = 0
        for document in documents:
            batch.append((document, self.screen(document)))
            sentences, characters = sentences + len(batch[-1][1]), characters + len(document.text)
            if sentences >= SENTENCES_AT_ONCE or len(batch) >= DOCUMENTS_AT_ONCE or characters >= CHARACTERS_AT_ONCE:
                yield from self._extracted(batch)
                batch, sentences, characters = [], 0, 0
        yield from self._extracted(batch)

    def screen(self, document: Document) -> list[Span]:
        """The sentences that are worth parsing."""
        if not self.reader.may_report(document.text):
            return []
        spans = self.splitting(document.text)
        return [span for span in spans if self.reader.may_report(document.text[span.start : span.end])]

    def mark(self, passages: Iterable[Passage]) -> None:
        """Give each its names and its linked, dated events: all that needs only the sentence."""
        for batch in batched((passage for passage in passages if len(passage.sentence)), 2 * SENTENCES_AT_ONCE):
            with text.forgetting_rare_words():
                docs = text.parse([plain(passage.sentence) for passage in batch], without=["ner"])
                for passage, doc in zip(batch, docs, strict=True):
                    passage.doc = doc
                self._read(batch)
                self._link(batch)
                for passage in batch:
                    self.reader.confirm(passage)
                    passage.events = [self.dating(event, passage) for event in passage.events]
                    del passage.doc

    def _extracted(self, batch: Sequence[Screened]) -> list[Extracted]:
        """If a batch fails, its halves are tried, until the document at fault stands alone."""
        try:
            found = [(document, [passage_at(document, span) for span in spans]) for document, spans in batch]
            self.mark(passage for _, passages in found for passage in passages)
            for document, passages in found:
                self._resolve(document, passages)
            return [Extracted(document, [each for each in passages if each.events]) for document, passages in found]
        except Exception as error:
            if len(batch) == 1:
                document, _ = batch[0]
                if not isinstance(error, SituateError):
                    logger.warning("Document %s could not be read", document.id, exc_info=True)
                return [Extracted(document, [], f"{type(error).__name__}: {error}"[:300])]
        return self._extracted(batch[: len(batch) // 2]) + self._extracted(batch[len(batch) // 2 :])

    def _read(self, passages: Sequence[Passage]) -> None:
        """A trigger that was asked for takes the place of any that overlaps it."""
        asked = {passage: list(passage.events) for passage in passages}
        self.reader.read(passages)
        for passage, kept in asked.items():
            found = [event for event in passage.events if not any(event.trigger.overlaps(e.trigger) for e in kept)]
            passage.events = sorted(kept + found, key=lambda event: event.trigger)

    def _link(self, passages: Sequence[Passage]) -> None:
        if not self.linker:
            return
        named = [passage for passage in passages if passage.events and text.has_a_name(passage.doc)]
        text.add_entities([passage.doc for passage in named])
        triggers = [sorted({event.trigger for event in passage.events}) for passage in named]
        predictions = self.linker.predict(zip((passage.doc for passage in named), triggers, strict=True))
        for passage, asked, answers in zip(named, triggers, predictions, strict=True):
            for number, event in enumerate(passage.events):
                locations, confidences, confidence = answers[asked.index(event.trigger)]
                places = tuple(map(Mention, locations, map(float, confidences)))
                passage.events[number] = event._replace(places=places, link_confidence=float(confidence))

    def _resolve(self, document: Document, passages: Sequence[Passage]) -> None:
        spans = sorted({each.in_document(span) for each in passages for e in each.events for span in e.locations})
        if not (spans and self.resolver):
            return
        taken = covered(spans)
        context = [name for name in _other_names(document.text, passages) if taken.isdisjoint(range(*name))]
        guesses = dict(zip(spans, self.resolver.resolve(document.text, spans, context), strict=True))

        def placed(mention: Mention, passage: Passage) -> Mention:
            guess = guesses[passage.in_document(mention.span)]
            return mention._replace(place=guess.place, place_confidence=float(guess.confidence)) if guess else mention

        for each in passages:
            each.events = [e._replace(places=tuple(placed(mention, each) for mention in e.places)) for e in each.events]


def passage_at(document: Document, span: Span) -> Passage:
    sentence = document.text[span.start : span.end]
    return Passage(Tokenised(sentence, text.tokenise(straighten(sentence)).offsets), span.start, document.date)


def _other_names(whole: str, passages: Sequence[Passage]) -> Iterator[Span]:
    """The reader's names where it has looked, and elsewhere whatever is capitalised."""
    position = 0
    for passage in passages:
        if passage.names is not None:
            yield from (Span(*match.span()) for match in _CAPITALISED.finditer(whole, position, passage.start))
            yield from map(passage.in_document, passage.names)
            position = passage.start + len(passage.sentence.text)
    yield from (Span(*match.span()) for match in _CAPITALISED.finditer(whole, position))
