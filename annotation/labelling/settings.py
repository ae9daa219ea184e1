"""A lead's settings, as a page and in the API."""

import re
from collections.abc import Mapping
from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import ProjectAPIView, project_view
from annotation.labelling.guidelines import DEFAULT_GUIDELINES
from annotation.models import Member, Project, Role
from annotation.projects import LONGEST_NAME
from annotation.queue.settings import change_settings

SECTIONS = {
    "Project": ["name", "guidelines"],
    "Verbs": ["verb_source", "verb_dictionary"],
    "Queue": ["order", "answers_per_sentence", "overlap_percent", "lease_minutes"],
    "Suggestions": ["suggestions", "withheld_percent", "retrain_every"],
    "Practice and hidden checks": ["pass_percent", "check_percent", "warning_percent", "pause_on_warning"],
}
FIELDS = [name for names in SECTIONS.values() for name in names]


def check_settings(project: Project, values: Mapping[str, Any]) -> None:
    """The rules that no single field can check. Forms and serializers both understand this error."""
    wanted = {name: values.get(name, getattr(project, name)) for name in FIELDS}
    if wanted["verb_source"] == Project.VerbSource.DICTIONARY and not re.search(r"\w", wanted["verb_dictionary"]):
        raise ValidationError({"verb_dictionary": "List at least one verb, or choose other verbs to label."})
    name = wanted["name"]
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise ValidationError({"name": f"Use one line of at most {LONGEST_NAME} characters."})
    if Project.objects.filter(Q(name__iexact=name) | Q(slug=name)).exclude(pk=project.pk).exists():
        raise ValidationError({"name": "Another project has this name."})


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = FIELDS
        widgets = {
            "guidelines": forms.Textarea({"rows": 12}),
            "verb_dictionary": forms.Textarea({"rows": 3, "placeholder": "capture, seize, attack, take over"}),
        }

    def clean(self) -> None:
        check_settings(self.instance, self.cleaned_data)


class ProjectSettingsSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = FIELDS

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        assert isinstance(self.instance, Project)
        check_settings(self.instance, attrs)
        return attrs


@project_view(Role.LEAD, "GET", "HEAD", "POST")
def settings_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SettingsForm(
        request.POST if request.method == "POST" else None,
        instance=copy(project),  # a form writes on its instance, and `change_settings` must see what changed
        initial={"guidelines": project.guidelines or DEFAULT_GUIDELINES},
    )
    if form.is_valid():
        change_settings(project, form.cleaned_data)
        messages.success(request, "Saved. The queue follows the new settings.")
        return redirect("settings", project.slug)
    sections = {title: [form[name] for name in names] for title, names in SECTIONS.items()}
    return render(request, "labelling/settings.html", {"form": form, "sections": sections})


@extend_schema(tags=["projects"], request=ProjectSettingsSerializer, responses=ProjectSettingsSerializer)
class ProjectSettings(ProjectAPIView):
    def get(self, request: Request) -> Response:
        """The project's name, guidelines and labelling settings."""
        return Response(ProjectSettingsSerializer(self.project).data)

    def patch(self, request: Request) -> Response:
        """Change some of them. The sentences already in the queue follow."""
        wanted = ProjectSettingsSerializer(self.project, data=request.data, partial=True)
        wanted.is_valid(raise_exception=True)
        change_settings(self.project, wanted.validated_data)
        return self.get(request)
