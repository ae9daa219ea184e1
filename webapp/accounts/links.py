"""One-time links, which let people in without a default password or a mail server."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from annotation.models import Member, Role
from modeling.errors import SituateError
from webapp.accounts.models import Link, hashed

LIFETIMES = {
    Link.Purpose.SET_UP: timedelta(days=1),
    Link.Purpose.SIGN_IN: timedelta(hours=1),
    Link.Purpose.RESET: timedelta(days=1),
    Link.Purpose.INVITATION: timedelta(days=7),
}
SPENT = "This link was already used, or has expired. Sign in with your password, or ask for a new link."


def administrator_link() -> str:
    """For whoever has the server's terminal. It replaces the last such link."""
    Link.objects.filter(purpose__in=[Link.Purpose.SET_UP, Link.Purpose.SIGN_IN]).delete()
    administrator = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    return _issue(Link.Purpose.SIGN_IN, user=administrator) if administrator else _issue(Link.Purpose.SET_UP)


def invitation_link(lead: Member, role: Role) -> str:
    return _issue(Link.Purpose.INVITATION, issuer=lead.user, project=lead.project, role=role)


def reset_link(user: User, issuer: User | None = None) -> str:
    if issuer and not may_reset(issuer, user):
        raise SituateError(f"{user} also works in projects that you do not lead. Ask an administrator for the link.")
    Link.objects.filter(purpose=Link.Purpose.RESET, user=user).delete()
    return _issue(Link.Purpose.RESET, user=user, issuer=issuer)


def may_reset(issuer: User, user: User) -> bool:
    """The link opens the account, so it must open nothing that its issuer cannot reach already."""
    if issuer.is_superuser:
        return True
    led = Member.objects.filter(user=issuer, role=Role.LEAD, is_removed=False).values("project")
    theirs = Member.objects.filter(user=user, is_removed=False)
    return not (user.is_superuser or user.is_staff) and theirs.exists() and not theirs.exclude(project__in=led).exists()


def find(secret: str) -> Link:
    link = Link.objects.filter(digest=hashed(secret), expires_at__gt=timezone.now()).first()
    if link is None or not _issuer_still_may(link):
        raise SituateError(SPENT)
    return link


def spend(link: Link) -> None:
    """Call in the transaction that acts on the link: of two requests at once, only one gets past this."""
    if not Link.objects.filter(pk=link.pk).delete()[0]:
        raise SituateError(SPENT)


def _issuer_still_may(link: Link) -> bool:
    if link.issuer is None or link.issuer.is_superuser:
        return True
    if link.user:
        return may_reset(link.issuer, link.user)
    return Member.objects.filter(project=link.project, user=link.issuer, role=Role.LEAD, is_removed=False).exists()


def _issue(purpose: Link.Purpose, **fields: object) -> str:
    link = Link(purpose=purpose, expires_at=timezone.now() + LIFETIMES[purpose], **fields)
    return reverse("one_time_link", args=[link.issue()])
