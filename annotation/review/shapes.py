"""What the review pages and API take, and what the API gives."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import BooleanField, CharField, DateTimeField, FloatField, IntegerField, ListField

from annotation.formats.records import Events
from annotation.labelling.serializers import EventsField, TokenEventSerializer
from annotation.quality.inputs import GoldUse, id_field, use_field
from annotation.review.queue import MOST_COUNTED, Pile
from annotation.review.search import STATUSES

Shape = serializers.Serializer[Any]


class SentenceSearch(Shape):
    q = CharField(default="", allow_blank=True, max_length=200, help_text="Text that the sentence holds, in any case.")
    status = serializers.ChoiceField(
        [(name, status.title) for name, status in STATUSES.items()], default="", allow_blank=True
    )
    source = CharField(default="", allow_blank=True)  # type: ignore[assignment]
    annotator = id_field(required=False, help_text="The id of a member who answered it.")
    after = id_field(default=0, help_text="The `next` of the page before.")


class ReviewPosition(Shape):
    skip = IntegerField(default=0, min_value=0, max_value=MOST_COUNTED, help_text="How many to pass over.")


class ReviewRequest(ReviewPosition):
    pile = serializers.ChoiceField([pile.value for pile in Pile], default=Pile.OPEN.value)


class Revisit(ReviewPosition):
    sentence = id_field(required=False)
    settled = id_field(required=False)


class Settlement(Shape):
    events = EventsField(help_text="All of the sentence's labels. A verb that you leave out is not an event.")
    last_answer_id = id_field(help_text="As you were given it. Later answers bring the sentence back to review.")


class PostedSettlement(Settlement):
    sentence = id_field()


class NewGold(GoldUse):
    answer = id_field(required=False, help_text="The id of one of its answers. Without it, the labels that count.")


@extend_schema_field(TokenEventSerializer(many=True))
class LabelsField(serializers.Field[Events, Any, Any, Any]):
    def to_representation(self, value: Events) -> list[dict[str, Any]]:
        return [label.to_json() for label in value]


class CappedCount(Shape):
    number = IntegerField()
    is_exact = BooleanField(help_text="If not, there are at least this many.")


class ListedSentence(Shape):
    id = IntegerField(source="sentence.pk")
    text = CharField(source="sentence.text")
    tokens = ListField(source="sentence.tokenised.words", child=CharField())
    source = CharField(source="sentence.source", allow_blank=True)  # type: ignore[assignment]
    events = LabelsField(source="labels", help_text="Its gold if it has any, else the labels that stand.")
    gold_use = use_field(allow_null=True)
    reasons = ListField(child=CharField(), help_text="Of disputed, unsure, late, flagged and doubted.")
    annotators = ListField(child=CharField())


class SentencePage(Shape):
    results = ListedSentence(source="rows", many=True)
    count = CappedCount(source="matches", help_text="From this page on.")
    next = IntegerField(allow_null=True, help_text="Go on until it is null, even after a short or empty page.")


class HistoryEntry(Shape):
    type = CharField(help_text="answer, decision or flag")
    id = IntegerField()
    who = CharField()
    at = DateTimeField()
    events = LabelsField(source="labels")
    is_current = BooleanField(help_text="Not replaced by an edit; of a flag, still open.")
    kind = CharField(allow_null=True)
    suggestion = LabelsField(allow_null=True)
    seconds = FloatField(allow_null=True)
    note = CharField(allow_blank=True)


class ReviewOption(Shape):
    backers = ListField(child=CharField())
    events = LabelsField(source="labels")


class ReviewCase(Shape):
    sentence = IntegerField(source="sentence.pk")
    tokens = ListField(source="sentence.tokenised.words", child=CharField())
    reasons = ListField(child=CharField())
    notes = ListField(source="flags", child=CharField(allow_blank=True))
    options = ReviewOption(many=True)
    last_answer_id = IntegerField()


class ReviewPile(Shape):
    count = CappedCount()
    results = ReviewCase(many=True)


class SentenceDetail(Shape):
    sentence = ListedSentence()
    review = ReviewCase()
    history = HistoryEntry(many=True)
