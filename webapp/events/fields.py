"""What pages and the API both accept, checked once."""

import math
from typing import Any

from rest_framework import serializers

from modeling.events.nearness import MOST_DAYS, MOST_KM
from modeling.events.types import MOST_RULES
from modeling.places.gazetteer import MAX_NAME_CHARACTERS
from modeling.places.place import Precision
from modeling.spans import MAX_SENTENCE_CHARACTERS


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(value := super().to_internal_value(data)):
            self.fail("invalid")
        return value


def place_id(help_text: str) -> serializers.RegexField:
    return serializers.RegexField(r"^(geonames|local):[0-9]{1,18}$", required=False, help_text=help_text)


def _text(help_text: str, max_length: int = 1_000) -> serializers.CharField:
    return serializers.CharField(required=False, max_length=max_length, help_text=help_text)


class EventFilterSerializer(serializers.Serializer[Any]):
    since = serializers.DateField(required=False, help_text="The first day. Undated events are then left out.")
    until = serializers.DateField(required=False, help_text="The last day.")
    type = _text("An event type or, where every verb was extracted, a verb's dictionary form.")
    source = _text("The documents' source.")  # type: ignore[assignment]
    confidence = Number(required=False, min_value=0, max_value=1, help_text="The least confidence.")
    unreal = serializers.BooleanField(default=False, help_text="Include negated and planned events.")
    once = serializers.BooleanField(default=False, help_text="Count reports of one type, place and day once.")


class EventListFilterSerializer(EventFilterSerializer):
    place = place_id("Only those at this place, such as geonames:170063.")
    placed = serializers.ChoiceField(
        ["yes", "unresolved", "nowhere"], required=False, help_text="On the map, at an unknown name, or at no name."
    )


class EventRuleSerializer(serializers.Serializer[Any]):
    verbs = serializers.ListField(child=serializers.CharField(max_length=10_000, allow_blank=True))
    subjects = serializers.ListField(child=serializers.CharField(max_length=10_000, allow_blank=True), default=list)
    objects = serializers.ListField(child=serializers.CharField(max_length=10_000, allow_blank=True), default=list)


class EventTypeSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=60)
    rules = serializers.ListField(child=EventRuleSerializer(), max_length=MOST_RULES)


class EventTypeDraftSerializer(serializers.Serializer[Any]):
    rules = serializers.ListField(child=EventRuleSerializer(), max_length=MOST_RULES)
    text = _text("Try it on this instead of the project's text.", MAX_SENTENCE_CHARACTERS)


class PlaceCorrectionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_SENTENCE_CHARACTERS, help_text="As the stories write it.")
    place = place_id("The right place.")
    lat = Number(required=False, min_value=-90, max_value=90)
    lon = Number(required=False, min_value=-180, max_value=180)
    precision = serializers.ChoiceField(
        [each.value for each in Precision], default="town", help_text="For lat and lon."
    )
    not_a_place = serializers.BooleanField(default=False)
    only_where = place_id("Correct only the mentions that the resolver took for this place.")


class PlaceNameFilterSerializer(serializers.Serializer[Any]):
    placed = serializers.BooleanField(default=False, help_text="The names that were placed, not the unresolved ones.")
    q = _text("A part of the name.", MAX_NAME_CHARACTERS)


class PlaceQuestionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_SENTENCE_CHARACTERS)
    q = _text("What to search for, if not the name.", MAX_SENTENCE_CHARACTERS)


class EventSampleDrawSerializer(EventFilterSerializer):
    size = serializers.IntegerField(default=100, min_value=1, max_value=2_000)


class NearnessQuestionSerializer(EventFilterSerializer):
    km = Number(default=5, min_value=0.1, max_value=MOST_KM)
    days = serializers.IntegerField(default=1, min_value=0, max_value=MOST_DAYS, help_text="Before or after.")
    weight = _text("A column of numbers. Without it, each row counts once.")
