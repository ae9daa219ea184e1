from django.contrib.auth.models import User

from annotation.models import Member, Project, Resolution, Role


def may_create_projects(user: User) -> bool:
    return user.is_superuser or Member.objects.filter(user=user, role=Role.LEAD, is_removed=False).exists()


def totals(project: Project) -> dict[str, int]:
    return {
        "sentences": project.sentences.count(),
        "answers": project.answers.filter(is_current=True).count(),
        "gold": project.gold_items.count(),
        "settled": project.resolutions.filter(state__in=Resolution.SETTLED).count(),
    }
