"""The one check of who may reach a project, for pages and for the API."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.models import Member, Project, Role
from annotation.projects import join

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest | Request) -> User:
    if isinstance(request.user, AnonymousUser):
        raise PermissionDenied("Sign in first.")
    return request.user


def projects_of(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(members__user=user, members__is_removed=False)


def member_of(user: User, slug: str, role: Role) -> Member:
    """Outsiders are not told that the project exists. Administrators lead every project."""
    found = Member.objects.select_related("project").filter(user=user, project__slug=slug, is_removed=False)
    member = next(iter(found.order_by()), None)
    if user.is_superuser and not (member and member.leads):
        return join(get_object_or_404(Project, slug=slug), user, Role.LEAD)
    if member is None:
        raise Http404("You are in no project at this address.")
    if member.role < role:
        raise PermissionDenied(f"This is for a project's {role.label.lower()}s. Ask a lead to change your role.")
    return member


def project_view(role: Role, *methods: str) -> Callable[[View], View]:
    """For a page under `projects/<slug:project>/`. The view gets `(request, member)`; it takes GET by default."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            member = member_of(signed_in(request), project, role)
            request.member = member  # type: ignore[attr-defined]
            return require_http_methods(list(methods) or ["GET", "HEAD"])(view)(request, member, **kwargs)

        return checked

    return decorate


def current_project(request: HttpRequest) -> dict[str, Any]:
    """Context processor: every project page knows `me` and `project`."""
    member = getattr(request, "member", None)
    return {"me": member, "project": member.project} if member else {}


class ProjectAPIView(APIView):
    """For a route under `api/projects/<slug:project>/`. Handlers get the URL's other arguments."""

    role = Role.LEAD
    read_role: Role | None = None  # a lower role that is enough for GET
    member: Member

    @property
    def project(self) -> Project:
        return self.member.project

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.slug = kwargs.pop("project")
        return super().dispatch(request, *args, **kwargs)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        role = self.read_role if self.read_role and request.method in ("GET", "HEAD") else self.role
        self.member = member_of(signed_in(request), self.slug, role)


class ReviewerView(ProjectAPIView):
    role = Role.REVIEWER


class LeadView(ProjectAPIView):
    """Reviewers may look, and leads may change."""

    read_role = Role.REVIEWER
