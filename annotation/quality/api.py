from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import gold
from annotation.access import ProjectAPIView
from annotation.comparisons import against_gold
from annotation.models import Role
from annotation.quality import evidence, inputs, relabelling, report, shapes
from annotation.quality.pairs import between_annotators
from annotation.quality.progress import progress_of
from annotation.quality.warnings import warnings_of
from annotation.validation import checked


@extend_schema(tags=["quality"])
class QualityView(ProjectAPIView):
    role = Role.REVIEWER


class Agreement(QualityView):
    @extend_schema(responses=shapes.GoldAgreement)
    def get(self, request: Request) -> Response:
        """Warnings, and each annotator against gold: overall, by source and over time."""
        scored = against_gold(self.project)
        warnings = [notice._asdict() for notice in warnings_of(self.project, scored)]
        return Response({"warnings": warnings} | report.gold_report(scored))


class GoldComparisons(QualityView):
    @extend_schema(parameters=[inputs.BehindGold], responses=shapes.GoldEvidence(many=True))
    def get(self, request: Request) -> Response:
        """The verbs behind a figure against gold."""
        filters = checked(inputs.BehindGold, request.query_params)
        member = inputs.member_with(self.project, filters.pop("annotator"))
        return Response(
            [record for *_, record in evidence.gold_records(member, evidence.comparisons_of(member, **filters))]
        )


class Pairs(QualityView):
    @extend_schema(responses=shapes.AnnotatorAgreement)
    def get(self, request: Request) -> Response:
        """Krippendorff's alpha, and Cohen's kappa for each pair, on unaided answers. Null means not enough data."""
        return Response(report.pairs_report(between_annotators(self.project)))


class PairComparisons(QualityView):
    @extend_schema(parameters=[inputs.BehindPairs], responses=shapes.PairEvidence(many=True))
    def get(self, request: Request) -> Response:
        """The labels behind a kappa or an alpha."""
        filters = checked(inputs.BehindPairs, request.query_params)
        members = inputs.pair_of(self.project, filters)
        found = evidence.shared_by(self.project, filters["aspect"], members, filters["show"])
        return Response(list(evidence.pair_records(self.project, found)))


class ProjectProgress(QualityView):
    @extend_schema(responses=shapes.TeamProgress)
    def get(self, request: Request) -> Response:
        """How many sentences are done, and each annotator's count, pace and rolling score."""
        return Response(progress_of(self.project))


@extend_schema(tags=["gold"], responses=shapes.GoldState)
class GoldView(ProjectAPIView):
    def state(self) -> Response:
        outcome = relabelling.outcome_of(self.project)
        waiting = {member.name: count for member, count in relabelling.pending(self.project).items()}
        relabelled = {"waiting": waiting, "agreed": len(outcome.agreed), "differing": outcome.differing}
        return Response({"uses": gold.counts_by_use(self.project), "relabelling": relabelled})


class Gold(GoldView):
    def get(self, request: Request) -> Response:
        """How much gold each use has, and how far relabelling has come. List it with `sentences/?status=gold`."""
        return self.state()


class GoldMoves(GoldView):
    @extend_schema(request=inputs.GoldMove)
    def post(self, request: Request) -> Response:
        """Move some gold from one use to another."""
        gold.move_gold(self.project, **checked(inputs.GoldMove, request.data))
        return self.state()


class GoldShares(GoldView):
    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """Move a little test gold to practice, and a quarter to hidden checks, where those have none."""
        gold.share_out(self.project)
        return self.state()


class Relabelling(GoldView):
    @extend_schema(request=inputs.RelabellingSample)
    def post(self, request: Request) -> Response:
        """Have a member label a random sample again, blind."""
        sample = checked(inputs.RelabellingSample, request.data)
        relabelling.request_sample(inputs.member_with(self.project, sample["annotator"]), sample["sentences"])
        return self.state()


class KeepAgreed(GoldView):
    @extend_schema(request=inputs.GoldUse)
    def post(self, request: Request) -> Response:
        """Make gold of the relabelled sentences that agree with the earlier labels."""
        relabelling.keep_agreed(self.project, **checked(inputs.GoldUse, request.data))
        return self.state()
