from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import projects
from annotation.access import ProjectAPIView
from annotation.models import Member, Role
from annotation.queue.checks import set_paused
from webapp.accounts import links
from webapp.accounts.team import with_accounts


class RoleField(serializers.ChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__([name.lower() for name in Role.names], **kwargs)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class MemberSerializer(serializers.ModelSerializer[Member]):
    role = RoleField()

    class Meta:
        model = Member
        fields = ["id", "name", "role", "is_paused", "is_removed", "is_model"]
        read_only_fields = ["name", "is_removed", "is_model"]


class InvitationSerializer(serializers.Serializer[Any]):
    role = RoleField(write_only=True)
    url = serializers.CharField(read_only=True)


@extend_schema(tags=["team"])
class MemberList(ProjectAPIView):
    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Members, with removed ones and annotators known only from files."""
        return Response(MemberSerializer(self.project.members.all(), many=True).data)


@extend_schema(tags=["team"], request=MemberSerializer, responses=MemberSerializer)
class MemberDetail(ProjectAPIView):
    def patch(self, request: Request, pk: int) -> Response:
        """Change a member's role, or pause or resume their labelling."""
        member = get_object_or_404(with_accounts(self.project), pk=pk)
        change = MemberSerializer(data=request.data, partial=True)
        change.is_valid(raise_exception=True)
        projects.change_role(member, change.validated_data.get("role", Role(member.role)))
        if "is_paused" in change.validated_data:
            set_paused(member, change.validated_data["is_paused"])
        return Response(MemberSerializer(member).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a member. Their answers stay."""
        projects.remove(get_object_or_404(with_accounts(self.project), pk=pk))
        return Response(status=204)


@extend_schema(tags=["team"], request=InvitationSerializer, responses={201: InvitationSerializer})
class Invitations(ProjectAPIView):
    def post(self, request: Request) -> Response:
        """A link that lets one person join."""
        invitation = InvitationSerializer(data=request.data)
        invitation.is_valid(raise_exception=True)
        link = links.invitation_link(self.member, invitation.validated_data["role"])
        return Response({"url": request.build_absolute_uri(link)}, status=201)
