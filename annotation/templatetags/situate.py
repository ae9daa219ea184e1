"""Template tags that every page may use without loading them."""

from collections.abc import Iterable
from itertools import groupby

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.events import EventLabel, Verdict
from modeling.spans import Tokenised

register = template.Library()
COLOURS = 6


@register.simple_tag
def marked(sentence: Tokenised, labels: Iterable[EventLabel]) -> SafeString:
    """The sentence with each verb and its places in one colour and, where there are several, with one number."""
    labels = sorted(labels)
    roles: list[tuple[tuple[int, bool], ...]] = [() for _ in range(len(sentence))]
    for number, label in enumerate(labels):
        for span in (label.trigger, *label.locations):
            for token in range(*span):
                roles[token] += ((number, span is label.trigger),)
    pieces, written = [], 0
    for role, group in groupby(range(len(sentence)), roles.__getitem__):
        if not role:
            continue
        tokens = list(group)
        start, end = sentence.characters((tokens[0], tokens[-1] + 1))
        pieces += [escape(sentence.text[written:start]), _mark(sentence.text[start:end], role, labels)]
        written = end
    return mark_safe("".join([*pieces, escape(sentence.text[written:])]))


def _mark(text: str, role: tuple[tuple[int, bool], ...], labels: list[EventLabel]) -> SafeString:
    number, is_trigger = max(role, key=lambda part: part[1])
    notes = [str(number + 1) for number, _ in role] if len(labels) > 1 else []
    if is_trigger and labels[number].verdict != Verdict.LOCATED:
        notes.append(labels[number].verdict.label)
    kind = "verb" if is_trigger else "place"
    return format_html(
        '<mark class="{} event-{}" data-note="{}">{}</mark>', kind, number % COLOURS, " ".join(notes), text
    )
