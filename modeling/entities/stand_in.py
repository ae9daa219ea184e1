"""spaCy's entities, for projects that have not trained a tagger yet."""

from collections.abc import Sequence

from modeling.entities.labels import STAND_IN_MISSING, STAND_IN_TYPES, Entity, entities_of
from modeling.entities.words import is_handle_or_link, split_post
from modeling.progress import Progress, silent
from modeling.text import parse

_NOT_NEEDED = ("tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer")  # the recogniser has its own tok2vec


class StandIn:
    missing_types = STAND_IN_MISSING

    def tag(self, posts: Sequence[str], progress: Progress = silent) -> list[list[Entity]]:
        split = [split_post(post) for post in posts]
        docs = parse(split, without=_NOT_NEEDED)
        tagged = []
        for post, doc in zip(split, docs, strict=True):
            ranges = [
                (entity.start, entity.end, STAND_IN_TYPES[entity.label_])
                for entity in doc.ents
                if entity.label_ in STAND_IN_TYPES and not any(is_handle_or_link(token.text) for token in entity)
            ]
            tagged.append(entities_of(post, ranges))
            if len(tagged) % 100 == 0:
                progress("Tagging", len(tagged) / len(posts))
        return tagged
