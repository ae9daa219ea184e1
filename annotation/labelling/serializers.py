"""The shapes of the labelling API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.events import Verdict
from annotation.queue.leases import MOST_HELD

LARGEST_ID = 2**63 - 1


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


def _span(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(min_value=0), min_length=2, max_length=2, **options)


class TokenEventSerializer(serializers.Serializer[Any]):
    verb = _span(help_text="`[start, end]` in tokens, end excluded.")
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict], required=False)
    locations = serializers.ListField(child=_span(), required=False)


@extend_schema_field(TokenEventSerializer(many=True))
class EventsField(serializers.JSONField):
    """Checked against the sentence by `checked_events`."""


class QueueRequestSerializer(serializers.Serializer[Any]):
    assignment = _id(required=False, help_text="With one of `events`, `skip` and `flag`.")
    events = EventsField(required=False, help_text="Your labels. A verb that you leave out stays unknown.")
    key = serializers.UUIDField(required=False, help_text="A new UUID for each answer. Repeat it when you retry.")
    seconds = serializers.FloatField(required=False, min_value=0, max_value=86_400)
    skip = serializers.BooleanField(default=False)
    flag = serializers.CharField(required=False, allow_blank=True, max_length=2_000, help_text="A note to reviewers.")
    hold = serializers.IntegerField(
        default=1, min_value=0, max_value=MOST_HELD, help_text="Lease up to this many, once two thirds are done."
    )
    have = serializers.ListField(child=_id(), default=list, max_length=1_000, help_text="Leave these out of `tasks`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("events" in attrs) + attrs["skip"] + ("flag" in attrs) != ("assignment" in attrs):
            raise serializers.ValidationError("Send `assignment` with exactly one of `events`, `skip` and `flag`.")
        if "events" in attrs and "key" not in attrs:
            raise serializers.ValidationError("An answer needs a `key`: a UUID that you make for it.")
        return attrs


class TaskSerializer(serializers.Serializer[Any]):
    id = _id(help_text="The assignment.")
    tokens = serializers.ListField(child=serializers.CharField())
    spaces = serializers.ListField(child=serializers.BooleanField(), help_text="Whether a space follows each token.")
    verbs = serializers.ListField(child=_span(), help_text="Candidates.")
    places = serializers.ListField(child=_span(), allow_null=True, help_text="Candidates; null until prepared.")
    suggestion = EventsField(allow_null=True)
    round = serializers.CharField(allow_null=True, help_text="`practice`, `relabel` or null.")


class FeedbackSerializer(serializers.Serializer[Any]):
    gold = EventsField()
    is_right = serializers.BooleanField()
    right = serializers.IntegerField(help_text="Verbs that were right in this round so far.")
    asked = serializers.IntegerField()
    left = serializers.IntegerField(help_text="Sentences still to come in this round.")
    pass_percent = serializers.IntegerField()
    passed = serializers.BooleanField(allow_null=True, help_text="Null until the round ends.")


class QueueSerializer(serializers.Serializer[Any]):
    member = _id()
    held = serializers.ListField(child=_id(), help_text="Every assignment that you hold.")
    tasks = TaskSerializer(many=True)
    idle = serializers.CharField(allow_null=True, help_text="Why you hold none: `paused`, `held`, `done` or `empty`.")
    feedback = FeedbackSerializer(allow_null=True, help_text="After an answer in the practice round.")


class HistoryRequestSerializer(serializers.Serializer[Any]):
    before = _id(required=False, help_text="The last assignment of the previous page.")


class EarlierTaskSerializer(TaskSerializer):
    events = EventsField(allow_null=True, help_text="Null if you skipped it.")


class NeighboursSerializer(serializers.Serializer[Any]):
    before = serializers.ListField(child=serializers.CharField())
    after = serializers.ListField(child=serializers.CharField())
