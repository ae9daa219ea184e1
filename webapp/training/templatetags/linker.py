from typing import Any

from django import template

from annotation.events import EventLabel
from webapp.training.linker.items import Answered
from webapp.training.linker.studies import EXPERIMENTS
from webapp.training.purposes import Row

register = template.Library()


@register.filter
def answered(row: Row) -> Answered:
    return Answered.of(row)


@register.filter
def gold(item: Answered) -> list[EventLabel]:
    return [EventLabel.at(item.example.trigger, item.example.locations)]


@register.inclusion_tag("training/linker/answer.html")
def answer(item: Answered) -> dict[str, Any]:
    return {
        "places": list(map(item.example.sentence.quote, item.predicted)),
        "percent": round(100 * item.confidence),
        "kinds": list(dict.fromkeys(mistake.kind.label for mistake in item.mistakes)),
    }


@register.simple_tag
def experiments() -> dict[str, str]:
    return {name: experiment.title for name, experiment in EXPERIMENTS.items()}
