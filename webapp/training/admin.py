from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from annotation.access import signed_in
from annotation.models import Member, Project, Role
from modeling.errors import SituateError
from webapp.training.linker.retraining import retrain
from webapp.training.live import label_of, live_version


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin):
    """Projects are made, changed and erased on the site's own pages, which look after their queues and files."""

    list_display = fields = readonly_fields = ("name", "slug", "live_model", "created_at")
    search_fields = ["name"]
    actions = ["retrain_linker"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        user, projects = signed_in(request), super().get_queryset(request)
        led = Member.objects.filter(user=user, role=Role.LEAD, is_removed=False)
        return projects if user.is_superuser else projects.filter(members__in=led)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        return False

    def live_model(self, project: Project) -> str:
        return label_of(live_version(project))

    @admin.action(description="Retrain the linker")
    def retrain_linker(self, request: HttpRequest, projects: QuerySet[Project]) -> None:
        for project in projects:
            try:
                url = retrain(project).get_absolute_url()
                self.message_user(request, format_html('{}: <a href="{}">training has started</a>.', project, url))
            except SituateError as error:
                self.message_user(request, f"{project}: {error}", messages.ERROR)
