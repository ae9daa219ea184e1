"""Numbered sentences with one verb and two places, and the labels that people might give them."""

from annotation.events import EventLabel, Verdict
from annotation.gold import set_gold
from modeling.spans import Span
from tests import making

VERB = Span(1, 2)
RIGHT = EventLabel.at(VERB, [Span(2, 4)])  # Port Sudan
HALF = EventLabel.at(VERB, [Span(3, 4)])
WRONG = EventLabel.at(VERB, [Span(5, 6)])  # Cairo
NOWHERE = EventLabel.at(VERB, [])
DISMISSED = EventLabel.at(VERB, verdict=Verdict.NOT_EVENT)
UNSURE = EventLabel.at(VERB, verdict=Verdict.UNSURE)
SAID = EventLabel.at(Span(6, 7), [])


def sentences(project, count, **fields):
    first = project.sentences.count()
    return [making.sentence(project, f"Jets hit Port Sudan, Cairo said {first + n}", **fields) for n in range(count)]


def gold(project, count, use="check", label=RIGHT, **fields):
    made = sentences(project, count, **fields)
    set_gold(project, {sentence.pk: [label] for sentence in made}, use)
    return made
