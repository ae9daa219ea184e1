from annotation.events import EventLabel
from modeling.spans import Tokenised


def outcome(sentence: Tokenised, label: EventLabel | None) -> str:
    """A label's places in words, or else its verdict."""
    if label is None:
        return "not marked"
    return " | ".join(map(sentence.quote, label.locations)) or label.verdict.label
