from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView
from annotation.labelling import serializers
from annotation.labelling.tasks import Json, context_of, history, tasks_json
from annotation.models import Answer, Role
from annotation.queue import answers, leases, practice


@extend_schema(tags=["labelling"])
class LabellingQueue(ProjectAPIView):
    role = Role.ANNOTATOR

    @extend_schema(request=serializers.QueueRequestSerializer, responses=serializers.QueueSerializer)
    def post(self, request: Request) -> Response:
        """Get sentences to label, after storing an answer, a skip or a flag if you send one. Safe to repeat.

        Start with `{}`. To edit an answer, send its assignment again with a new key.
        """
        checked = serializers.QueueRequestSerializer(data=request.data)
        checked.is_valid(raise_exception=True)
        sent, member = checked.validated_data, self.member
        feedback = self._take_in(sent) if "assignment" in sent else None
        held = leases.hold(member, sent["hold"], refresh="assignment" not in sent)
        new = [pk for pk in held if pk not in sent["have"]]
        return Response(
            {
                "member": member.pk,
                "held": held,
                "tasks": tasks_json(new) if new else [],
                "idle": leases.why_idle(member) if sent["hold"] and not held else None,
                "feedback": feedback,
            }
        )

    def _take_in(self, sent: Json) -> Json | None:
        assignment = answers.own_assignment(self.member, sent["assignment"])
        if sent["skip"]:
            answers.skip(self.member, assignment)
        elif "flag" in sent:
            answers.flag(self.member, assignment, sent["flag"])
        else:
            answers.answer(self.member, assignment, sent["events"], sent["key"], sent.get("seconds"))
            if assignment.kind == Answer.Kind.PRACTICE:
                return practice.feedback(self.member, assignment)
        return None


@extend_schema(tags=["labelling"])
class History(ProjectAPIView):
    role = Role.ANNOTATOR

    @extend_schema(
        parameters=[serializers.HistoryRequestSerializer], responses=serializers.EarlierTaskSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """The sentences that you answered or skipped, latest first, twenty at a time."""
        checked = serializers.HistoryRequestSerializer(data=request.query_params)
        checked.is_valid(raise_exception=True)
        return Response(history(self.member, checked.validated_data.get("before")))


@extend_schema(tags=["labelling"])
class Context(ProjectAPIView):
    role = Role.ANNOTATOR

    @extend_schema(responses=serializers.NeighboursSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The sentences around one that you were given."""
        return Response(context_of(answers.own_assignment(self.member, pk)))
