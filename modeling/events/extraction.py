"""Stories in, located events out. Each costly step runs only on the sentences that the one before left standing."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from modeling import text
from modeling.errors import SituateError
from modeling.events.dates import event_date
from modeling.events.matching import Matcher, has_a_name
from modeling.events.records import Event, Extracted, Mention, Story
from modeling.events.status import status_of
from modeling.events.types import EventType
from modeling.linking.linker import Linker
from modeling.linking.predictions import Prediction
from modeling.linking.spelling import plain, straighten
from modeling.places.resolver import Resolver
from modeling.sentences import split_sentences
from modeling.spans import Span, Tokenised, covered

logger = logging.getLogger(__name__)
SENTENCES_AT_ONCE = 256
STORIES_AT_ONCE = 2_000
CHARACTERS_AT_ONCE = 2_000_000
_NOWHERE = Prediction((), (), 1.0)
_LETTER = re.compile(r"[^\W\d_]")
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][\w'’]+(?:[ -][A-ZÀ-Þ][\w'’]+){0,3}")


@dataclass
class _Draft:
    story: Story
    sentences: list[Span] = field(default_factory=list)  # those worth parsing
    events: list[Event] = field(default_factory=list)
    names: dict[Span, list[Span]] = field(default_factory=dict)  # spaCy's places, in the sentences that it searched


class _Parsed(NamedTuple):
    draft: _Draft
    span: Span
    sentence: Tokenised
    doc: text.Doc
    verbs: list[Span]


class Extractor:
    """Without `types`, every verb but "to be" and auxiliaries is an event. Without `resolver`, nothing is placed."""

    def __init__(self, linker: Linker, resolver: Resolver | None, types: Sequence[EventType] = ()) -> None:
        self.linker, self.resolver = linker, resolver
        self.matcher = Matcher(types) if types else None

    def extract(self, stories: Iterable[Story]) -> Iterator[Extracted]:
        """A result for each story, in order. Lazy, and in flat memory."""
        drafts: list[_Draft] = []
        sentences = characters = 0
        for story in stories:
            drafts.append(_Draft(story, self.worth_parsing(story)))
            sentences += len(drafts[-1].sentences)
            characters += len(story.text)
            if sentences >= SENTENCES_AT_ONCE or len(drafts) >= STORIES_AT_ONCE or characters >= CHARACTERS_AT_ONCE:
                yield from self._finish(drafts)
                drafts, sentences, characters = [], 0, 0
        yield from self._finish(drafts)

    def worth_parsing(self, story: Story) -> list[Span]:
        if self.matcher and not self.matcher.may_match(story.text):
            return []
        spans = [Span(0, len(story.text))] if story.is_one_sentence else split_sentences(story.text)
        is_worth = self.matcher.may_match if self.matcher else _LETTER.search
        return [span for span in spans if is_worth(story.text[span.start : span.end])]

    def _finish(self, drafts: list[_Draft]) -> list[Extracted]:
        """If a batch fails, its halves are tried, until the story at fault stands alone."""
        try:
            sentences = [(draft, span) for draft in drafts for span in draft.sentences]
            for start in range(0, len(sentences), 2 * SENTENCES_AT_ONCE):
                with text.forgetting_rare_words():
                    self._find_events(sentences[start : start + 2 * SENTENCES_AT_ONCE])
            return [Extracted(draft.story, self._placed(draft)) for draft in drafts]
        except Exception as error:
            if len(drafts) == 1:
                if not isinstance(error, SituateError):
                    logger.warning("Story %s could not be read", drafts[0].story.id, exc_info=True)
                return [Extracted(drafts[0].story, [], f"{type(error).__name__}: {error}"[:300])]
        fresh = [_Draft(draft.story, draft.sentences) for draft in drafts]
        return self._finish(fresh[: len(fresh) // 2]) + self._finish(fresh[len(fresh) // 2 :])

    def _find_events(self, batch: list[tuple[_Draft, Span]]) -> None:
        sentences = [text.tokenise(straighten(draft.story.text[start:end])) for draft, (start, end) in batch]
        docs = text.parse([plain(sentence) for sentence in sentences if len(sentence)], without=["ner"])
        parsed = [
            _Parsed(draft, span, sentence, doc, verbs)
            for (draft, span), sentence in zip(batch, sentences, strict=True)
            if len(sentence) and (verbs := self._candidates(doc := next(docs)))
        ]
        named = [each for each in parsed if has_a_name(each.doc)]
        text.add_entities([each.doc for each in named])
        linked = self.linker.predict((each.doc, each.verbs) for each in named)
        predictions = {id(each): answers for each, answers in zip(named, linked, strict=True)}
        for each in parsed:
            places = text.named_places(each.doc)
            each.draft.names[each.span] = [_shifted(each.sentence.characters(p), each.span.start) for p in places]
            for verb, answer in zip(each.verbs, predictions.get(id(each)) or [_NOWHERE] * len(each.verbs), strict=True):
                each.draft.events += self._events(each, verb, answer, covered([*places, *answer.locations]))

    def _candidates(self, doc: text.Doc) -> list[Span]:
        """Until entities are known, any name may be a place."""
        verbs = text.event_verbs(doc)
        if not (matcher := self.matcher):
            return verbs
        return [verb for verb in verbs if matcher.types_of(doc[verb.start], lambda token: not token.is_lower)]

    def _events(self, parsed: _Parsed, verb: Span, answer: Prediction, places: frozenset[int]) -> list[Event]:
        story, token = parsed.draft.story, parsed.doc[verb.start]
        types = self.matcher.types_of(token, lambda word: word.i in places) if self.matcher else [token.lemma_.lower()]
        sentence = story.text[parsed.span.start : parsed.span.end]
        spans = map(parsed.sentence.characters, answer.locations)
        mentions = tuple(
            Mention(span, sentence[span.start : span.end], float(confidence))
            for span, confidence in zip(spans, answer.confidences, strict=True)
        )
        facts = (status_of(token), *event_date(token, story.date), mentions)
        return [Event(parsed.span.start, sentence, parsed.sentence.characters(verb), name, *facts) for name in types]

    def _placed(self, draft: _Draft) -> list[Event]:
        spans = sorted({_shifted(mention.span, event.start) for event in draft.events for mention in event.mentions})
        if not (spans and self.resolver):
            return draft.events
        taken = covered(spans)
        context = [name for name in _other_names(draft) if taken.isdisjoint(range(*name))]
        found = dict(zip(spans, self.resolver.resolve(draft.story.text, spans, context), strict=True))

        def placed(mention: Mention, start: int) -> Mention:
            guess = found[_shifted(mention.span, start)]
            return mention._replace(place=guess.place, place_confidence=float(guess.confidence)) if guess else mention

        return [e._replace(mentions=tuple(placed(mention, e.start) for mention in e.mentions)) for e in draft.events]


def _other_names(draft: _Draft) -> Iterator[Span]:
    """spaCy's place names where it has looked, and elsewhere whatever is capitalised."""
    position, story = 0, draft.story.text
    for sentence, names in [*draft.names.items(), (Span(len(story), len(story)), [])]:
        yield from (Span(*match.span()) for match in _CAPITALISED.finditer(story, position, sentence.start))
        yield from names
        position = sentence.end


def _shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)
