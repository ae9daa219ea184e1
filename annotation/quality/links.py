"""Addresses of the sentences behind a figure."""

from urllib.parse import urlencode

from django.urls import reverse

from annotation.models import Project


def behind_gold(project: Project, annotator: int, **filters: object) -> str:
    return f"{reverse('gold_comparisons', args=[project.slug])}?{urlencode({'annotator': annotator} | filters)}"


def behind_pairs(project: Project, **filters: object) -> str:
    return f"{reverse('pair_comparisons', args=[project.slug])}?{urlencode(filters)}"
