"""Creating and finding projects, and joining and leaving them."""

from collections.abc import Callable
from itertools import count

from anyascii import anyascii
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from annotation.models import Member, Project, Role
from annotation.queue.tasks import release_leases
from modeling.errors import SituateError

LONGEST_NAME = 90


@transaction.atomic
def create_project(name: str, lead: User | None = None) -> Project:
    name = name.strip()
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise SituateError(f"A project's name is one line of 1 to {LONGEST_NAME} characters.")
    if find_project(name):
        raise SituateError(f"There is already a project called “{name}”. Choose another name.")
    stem = slugify(anyascii(name))[:LONGEST_NAME] or "project"
    slug = _unused(stem, "{}-{}", lambda slug: Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug)
    if lead:
        join(project, lead, Role.LEAD)
    return project


def create_numbered_project(name: str, lead: User) -> Project:
    """For a ready-made project, which several people may each want a copy of."""
    return create_project(_unused(name, "{} {}", lambda name: find_project(name) is not None), lead)


def project_named(name: str, *, create: bool = False) -> Project:
    """The project with this name or address, as commands name it."""
    if project := find_project(name):
        return project
    if create:
        return create_project(name)
    known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet; an import creates one"
    raise SituateError(f"There is no project called “{name}”. Projects: {known}.")


@transaction.atomic
def join(project: Project, user: User, role: Role) -> Member:
    """Add a user, or bring a removed one back. A current member never loses a role by joining again."""
    if member := project.members.filter(user=user).first():
        member.role = role if member.is_removed else max(role, member.role)
        member.is_removed = False
        member.save(update_fields=["role", "is_removed"])
        return member
    # Choosing the name of an imported annotator must not hand over that annotator's answers.
    name = _unused(user.get_username(), "{} ({})", lambda name: project.members.filter(name=name).exists())
    return project.members.create(user=user, name=name, role=role)


@transaction.atomic
def change_role(member: Member, role: Role) -> None:
    if role < Role.LEAD:
        _keep_a_lead(member)
    member.role = role
    member.save(update_fields=["role"])


@transaction.atomic
def remove(member: Member) -> None:
    """End a member's access. Their answers stay."""
    _keep_a_lead(member)
    member.is_removed = True
    member.save(update_fields=["is_removed"])
    release_leases(member)


def _keep_a_lead(leaving: Member) -> None:
    leads = leaving.project.members.filter(role=Role.LEAD, is_removed=False, user__isnull=False)
    if leaving.leads and not leads.exclude(pk=leaving.pk).exists():
        raise SituateError("A project needs a lead. Make someone else a lead first.")


def find_project(name: str) -> Project | None:
    name = name.strip()
    return Project.objects.filter(name__iexact=name).first() or Project.objects.filter(slug=name).first()


def _unused(name: str, numbered: str, is_taken: Callable[[str], bool]) -> str:
    candidates = (name if number == 1 else numbered.format(name, number) for number in count(1))
    return next(candidate for candidate in candidates if not is_taken(candidate))
