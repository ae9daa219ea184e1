"""What the API gives, for its documentation."""

from typing import Any

from rest_framework import serializers
from rest_framework.fields import BooleanField, CharField, DateTimeField, DictField, FloatField, IntegerField, ListField

from annotation.quality.inputs import use_field

Shape = serializers.Serializer[Any]


def _figure(help_text: str | None = None) -> FloatField:
    return FloatField(allow_null=True, help_text=help_text)


class Annotator(Shape):
    annotator = CharField()
    annotator_id = IntegerField()
    model_labelled = BooleanField()


class GoldScore(Annotator):
    precision = _figure()
    recall = _figure()
    f1 = _figure()
    exact = _figure()
    n = IntegerField(help_text="Gold verbs.")
    found = IntegerField(help_text="Location tokens.")
    spurious = IntegerField()
    missed = IntegerField()
    intervals = DictField(child=ListField(child=FloatField(), allow_null=True), help_text="95%, by metric.")


class VerbScore(Shape):
    n = IntegerField()
    right = _figure()
    dismissed = IntegerField()
    invented = IntegerField()
    unsure = IntegerField()
    location_f1 = _figure("Where the verb agrees.")


class AnnotatorScore(GoldScore):
    accept_everything_f1 = _figure("What only pressing Enter would have scored on the same verbs.")
    right_without_help = _figure("The share right, of the verbs whose suggestion was withheld or wrong.")
    n_without_help = IntegerField()
    verbs = VerbScore()


class SourceScore(GoldScore):
    source = CharField(allow_blank=True)  # type: ignore[assignment]
    is_weak = BooleanField()


class PeriodScore(GoldScore):
    period = IntegerField()
    first_at = DateTimeField()
    last_at = DateTimeField()


class QualityWarning(Shape):
    message = CharField()
    url = CharField(help_text="The page with the sentences behind it.")


class GoldAgreement(Shape):
    warnings = QualityWarning(many=True)
    gold = AnnotatorScore(many=True)
    by_source = SourceScore(many=True)
    over_time = PeriodScore(many=True)
    latest_answers = IntegerField(allow_null=True, help_text="How many of each annotator's count, if not all.")


class Overlap(Shape):
    sentences = IntegerField()
    identical = _figure()


class Kappa(Overlap):
    kappa = _figure()


class Alpha(Overlap):
    alpha = _figure()


class OverallAgreement(Shape):
    verbs = Alpha()
    locations = Alpha()


class PairAgreement(Shape):
    first = CharField()
    first_id = IntegerField()
    second = CharField()
    second_id = IntegerField()
    verbs = Kappa()
    locations = Kappa()


class AnnotatorAgreement(Shape):
    overall = OverallAgreement()
    pairs = PairAgreement(many=True)
    last_sentences = IntegerField(allow_null=True, help_text="How many shared sentences count, if not all.")


class Evidence(Shape):
    sentence = IntegerField()
    text = CharField()
    source = CharField(allow_blank=True)  # type: ignore[assignment]
    annotator = CharField()
    verb = CharField(allow_null=True)
    answer = CharField()


class GoldEvidence(Evidence):
    answered_at = DateTimeField()
    gold = CharField()
    suggestion = CharField(allow_null=True)
    right = BooleanField()
    found = IntegerField()
    spurious = IntegerField()
    missed = IntegerField()


class PairEvidence(Evidence):
    sentence_agrees = BooleanField()


class Pace(Annotator):
    answers = IntegerField()
    today = IntegerField()
    last_7_days = IntegerField()
    last_answer_at = DateTimeField(allow_null=True)
    median_seconds = _figure()
    suggestions_unchanged = _figure()
    recent_checks = IntegerField()
    recent_checks_right = IntegerField()


class TeamProgress(Shape):
    sentences = IntegerField()
    done = IntegerField()
    annotators = Pace(many=True)


class GoldCount(Shape):
    use = use_field()
    sentences = IntegerField()
    verbs = IntegerField()


class RelabellingState(Shape):
    waiting = DictField(child=IntegerField(), help_text="Sentences still to relabel, by member's name.")
    agreed = IntegerField(help_text="Relabelled sentences that can become gold.")
    differing = IntegerField()


class GoldState(Shape):
    uses = GoldCount(many=True)
    relabelling = RelabellingState()
