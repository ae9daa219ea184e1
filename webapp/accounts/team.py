"""A lead's page of members and invitations."""

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from annotation import projects
from annotation.access import project_view
from annotation.models import Member, Project, Role
from annotation.queue.checks import set_paused
from modeling.errors import SituateError
from webapp.accounts import links
from webapp.accounts.forms import RoleForm


def with_accounts(project: Project) -> QuerySet[Member]:
    return project.members.filter(user__isnull=False, is_removed=False)


@never_cache
@project_view(Role.LEAD, "GET", "POST")
def team(request: HttpRequest, member: Member) -> HttpResponse:
    """A POST makes an invitation."""
    if request.method == "POST":
        role = _posted_role(request)
        advice = f"Send this link to one new {role.label.lower()}. It works once, within 7 days."
        return _team_page(request, member, advice, links.invitation_link(member, role))
    return _team_page(request, member)


@never_cache
@project_view(Role.LEAD, "POST")
def change_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    other = get_object_or_404(with_accounts(member.project), pk=pk)
    match request.POST.get("action"):
        case "reset" if other.user:
            advice = f"Send this link to {other}, to choose a new password. It works once, within a day."
            return _team_page(request, member, advice, links.reset_link(other.user, member.user))
        case "remove":
            projects.remove(other)
        case "pause" | "resume" as action:
            set_paused(other, action == "pause")
        case _:
            projects.change_role(other, _posted_role(request))
    return redirect("home") if other == member else redirect("team", member.project.slug)


@project_view(Role.LEAD, "POST")
def revoke_invitation(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    member.project.invitations.filter(pk=pk).delete()
    return redirect("team", member.project.slug)


def _posted_role(request: HttpRequest) -> Role:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise SituateError("Choose a role.")
    return form.cleaned_data["role"]


def _team_page(request: HttpRequest, lead: Member, advice: str = "", link: str = "") -> HttpResponse:
    context = {
        "members": lead.project.members.annotate(answered=Count("answers", filter=Q(answers__is_current=True))),
        "invitations": lead.project.invitations.filter(expires_at__gt=timezone.now()),
        "roles": Role.choices,
        "advice": advice,
        "link": link and request.build_absolute_uri(link),
    }
    return render(request, "accounts/team.html", context)
