"""The reader that goes by spaCy's parse and entities, and by a project's rules."""

from collections.abc import Sequence

from modeling import text
from modeling.events.matching import Matcher
from modeling.events.reader import Reader
from modeling.events.records import Event, Passage
from modeling.events.status import status_of
from modeling.events.types import EventType
from modeling.sentences import has_letter
from modeling.spans import Span, covered, runs

_NEVER_PLACES = {"DATE", "TIME", "NORP", "LANGUAGE"}


class RuleReader(Reader):
    """Without `types`, every verb but "to be" and auxiliaries is a trigger. It finds no roles."""

    def __init__(self, types: Sequence[EventType] = ()) -> None:
        self.matcher = Matcher(types) if types else None

    def may_report(self, text: str) -> bool:
        return self.matcher.may_match(text) if self.matcher else bool(has_letter(text))

    def read(self, passages: Sequence[Passage]) -> None:
        for passage in passages:
            passage.events += self._events(passage.doc)
        wanted = [passage for passage in passages if passage.events or passage.is_shown]
        text.add_entities([passage.doc for passage in wanted if text.has_a_name(passage.doc)])
        for passage in wanted:
            passage.names = _names(passage.doc)

    def confirm(self, passage: Passage) -> None:
        """A rule's `<place>` is a name that spaCy or the linker takes for one."""
        if matcher := self.matcher:
            named = text.named_places(passage.doc)

            def holds(event: Event) -> bool:
                places = covered([*named, *event.locations])
                return event.type in matcher.types_of(passage.doc[event.trigger.start], lambda word: word.i in places)

            passage.events = [event for event in passage.events if event.type is None or holds(event)]

    def _events(self, doc: text.Doc) -> list[Event]:
        verbs = [doc[span.start] for span in text.event_verbs(doc)]
        if not self.matcher:
            typed = [(verb, verb.lemma_.lower()) for verb in verbs]
        else:
            # Until entities are known, any name may be a place.
            words = [word for word in doc if word in verbs or _acts_as_a_verb(word)]
            typed = [(word, name) for word in words for name in self.matcher.types_of(word, lambda it: not it.is_lower)]
        return [Event(Span(word.i, word.i + 1), type=name, status=status_of(word)) for word, name in typed]


def _acts_as_a_verb(word: text.Token) -> bool:
    """Headlines' verbs are often tagged as nouns, though the parser gives them a subject or an object."""
    return word.dep_ == "ROOT" and any(child.dep_ in ("nsubj", "dobj") for child in word.children)


def _names(doc: text.Doc) -> list[Span]:
    """spaCy's places, and other names that stand where a place could: it takes many a village for a person."""
    named = [Span(start + (doc[start].lower_ == "the"), end) for start, end in text.named_places(doc)]
    taken = covered(named)
    words = {t.i for t in doc if t.pos_ == "PROPN" and t.ent_type_ not in _NEVER_PLACES and t.i not in taken}
    others = [span for span in runs(words) if doc[span.start : span.end].root.dep_ in ("pobj", "dobj", "conj", "appos")]
    return sorted(span for span in (*named, *others) if span.start < span.end)
