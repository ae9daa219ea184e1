"""The API of versions, whatever their purpose."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from annotation.validation import checked
from webapp.jobs.api import JobSerializer, accepted
from webapp.training import pruning, versions
from webapp.training.comparison import compare
from webapp.training.forms import ENCODERS, LARGEST_SEED, MOST_EPOCHS
from webapp.training.purposes import all_kinds, purposes
from webapp.training.runs import start_training
from webapp.training.views import version_or_404, zip_response

MOST_CHANGES = 1_000


class TrainingSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=", ".join(all_kinds()))
    epochs = serializers.IntegerField(required=False, min_value=1, max_value=MOST_EPOCHS)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_SEED)
    encoder = serializers.ChoiceField(ENCODERS, required=False)


class VersionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    purpose = serializers.CharField()
    kind = serializers.CharField()
    number = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    is_live = serializers.BooleanField()
    verdict = serializers.CharField(help_text="Why it went live by itself, or did not.")
    scores = serializers.DictField(allow_null=True, help_text="On the test items, with 95% `intervals`.")
    seconds = serializers.FloatField()
    snapshot = serializers.DictField()
    card = serializers.DictField()


class RolledBackSerializer(serializers.Serializer[Any]):
    live = VersionSerializer(allow_null=True, help_text="Null if it is the starter, or another fallback.")


class ComparisonSerializer(serializers.Serializer[Any]):
    outcome = serializers.CharField(allow_blank=True, help_text="better, worse or unclear; empty with no shared items")
    old = serializers.DictField(allow_null=True)
    new = serializers.DictField(allow_null=True)
    gain = serializers.DictField(help_text="New minus old, with paired 95% `intervals`.")
    changed = serializers.IntegerField()
    changes = serializers.ListField(child=serializers.DictField(), help_text=f"The {MOST_CHANGES:,} largest.")


class PruningSerializer(serializers.Serializer[Any]):
    keep = serializers.IntegerField(min_value=1, default=pruning.KEEP, help_text="The newest versions of each kind.")
    purpose = serializers.ChoiceField(list(purposes()), required=False)
    dry_run = serializers.BooleanField(default=False)


class PrunedSerializer(serializers.Serializer[Any]):
    versions = serializers.IntegerField()
    size = serializers.IntegerField(help_text="In bytes.")


@extend_schema(tags=["models"])
class VersionList(ProjectAPIView):
    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every version of the project's models, newest first."""
        listed = self.project.versions.select_related("snapshot").order_by("-pk")
        return Response(list(map(versions.facts_of, listed)))

    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Train a new version. The job's result has its id as `version`."""
        return accepted(start_training(self.project, **checked(TrainingSerializer, request.data)))


@extend_schema(tags=["models"], responses=VersionSerializer)
class VersionDetail(ProjectAPIView):
    def get(self, request: Request, pk: int) -> Response:
        """A version's card and scores."""
        return Response(versions.facts_of(version_or_404(self.project, pk)))


@extend_schema(tags=["models"], request=None, responses=VersionSerializer)
class Promotion(ProjectAPIView):
    def post(self, request: Request, pk: int) -> Response:
        """Make this version the live one."""
        version = version_or_404(self.project, pk)
        versions.promote(version)
        return Response(versions.facts_of(version))


@extend_schema(tags=["models"], request=None, responses=RolledBackSerializer)
class RollBack(ProjectAPIView):
    def post(self, request: Request, pk: int) -> Response:
        """Withdraw this live version for the one that was live before it."""
        live = versions.roll_back(version_or_404(self.project, pk))
        return Response({"live": versions.facts_of(live) if live else None})


@extend_schema(tags=["models"], responses={(200, "application/zip"): OpenApiTypes.BINARY})
class VersionDownload(ProjectAPIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # a client may accept only zip

    def get(self, request: Request, pk: int) -> FileResponse:
        """The model's files and card, as a zip."""
        return zip_response(version_or_404(self.project, pk))


@extend_schema(tags=["models"], responses=ComparisonSerializer)
class VersionComparison(ProjectAPIView):
    def get(self, request: Request, pk: int, old: int) -> Response:
        """This version against an older one, on the test items that both were scored on."""
        found = compare(version_or_404(self.project, old), version_or_404(self.project, pk))
        sides = {"old": found.old, "new": found.new}
        return Response(
            {side: found.purpose.summarise(rows) if rows else None for side, rows in sides.items()}
            | {"outcome": found.outcome, "gain": found.gain, "changed": len(found.changes)}
            | {"changes": [change._asdict() for change in found.changes[:MOST_CHANGES]]}
        )


@extend_schema(tags=["models"], request=PruningSerializer, responses=PrunedSerializer)
class Pruning(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """Remove old versions and their snapshots. Live versions, and those that they replaced, always stay."""
        return Response(pruning.prune(self.project, **checked(PruningSerializer, request.data))._asdict())
