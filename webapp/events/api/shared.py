from typing import Any

from rest_framework import serializers

from annotation.validation import checked


class PagingSerializer(serializers.Serializer[Any]):
    limit = serializers.IntegerField(default=100, min_value=1, max_value=1_000)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=10**9)


def page_of(query: Any) -> slice:
    paging = checked(PagingSerializer, query)
    return slice(paging["offset"], paging["offset"] + paging["limit"])


def text(help_text: str = "", *, null: bool = False) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, allow_null=null, help_text=help_text or None)


class ExtractedEventSerializer(serializers.Serializer[Any]):
    """An event at one of its places. Offsets are in code points: the sentence's in its document, the rest in it."""

    id = serializers.IntegerField()
    document = text()
    source = text()  # type: ignore[assignment]
    date = serializers.DateField(allow_null=True)
    date_from = text("story or sentence", null=True)
    date_words = text()
    type = text()
    status = text("happened, negated or planned")
    verb = text()
    place_text = text()
    place = text(null=True)
    place_id = text(null=True)
    precision = text(null=True)
    country = text(null=True)
    lat = serializers.FloatField(allow_null=True)
    lon = serializers.FloatField(allow_null=True)
    confidence = serializers.FloatField(allow_null=True)
    corrected = serializers.BooleanField()
    reports = serializers.IntegerField()
    sentence = text()
    sentence_start = serializers.IntegerField()
    verb_start = serializers.IntegerField()
    verb_end = serializers.IntegerField()
    place_start = serializers.IntegerField(allow_null=True)
    place_end = serializers.IntegerField(allow_null=True)
    model = text()
