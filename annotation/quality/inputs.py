"""What the pages and the API take. Both check it with these, so they accept the same."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404
from rest_framework import serializers

from annotation.labelling.serializers import LARGEST_ID
from annotation.models import GoldItem, Member, Project
from annotation.quality.evidence import GOLD_FILTERS
from annotation.quality.relabelling import LARGEST_SAMPLE
from modeling.errors import SituateError


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_ID, **options)


def use_field(**options: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField(GoldItem.Use.choices, **options)


class BehindGold(serializers.Serializer[Any]):
    annotator = id_field(help_text="A member's id.")
    show = serializers.ChoiceField([(name, part.title) for name, part in GOLD_FILTERS.items()], default="all")
    source = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)  # type: ignore[assignment]
    period = serializers.IntegerField(required=False, min_value=1, help_text="As numbered in `over_time`.")


class BehindPairs(serializers.Serializer[Any]):
    aspect = serializers.ChoiceField(["locations", "verbs"], default="locations")
    show = serializers.ChoiceField(["all", "differing"], default="all")
    first = id_field(required=False, help_text="With `second`: the ids of two members. Without them, everyone.")
    second = id_field(required=False)


class GoldMove(serializers.Serializer[Any]):
    sentences = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, help_text="How many, picked at random.")
    from_use = use_field()
    to_use = use_field()


class RelabellingSample(serializers.Serializer[Any]):
    annotator = id_field(help_text="The id of the member who is to relabel.")
    sentences = serializers.IntegerField(min_value=1, max_value=LARGEST_SAMPLE)


class GoldUse(serializers.Serializer[Any]):
    use = use_field(default=GoldItem.Use.TEST.value)


def member_with(project: Project, pk: int) -> Member:
    try:
        return project.members.get(pk=pk)
    except Member.DoesNotExist:
        raise Http404("This project has no such annotator.") from None


def pair_of(project: Project, filters: Mapping[str, Any]) -> list[Member]:
    ids = {filters[name] for name in ("first", "second") if name in filters}
    if len(ids) == 1:
        raise SituateError("Name two different annotators, as `first` and `second`, or neither.")
    return [member_with(project, pk) for pk in sorted(ids)]
