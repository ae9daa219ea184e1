"""The site's gazetteer, and what each project tells it."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotation.models import Member, Project
from modeling.files import ReadOptions
from modeling.places import importing
from modeling.places.gazetteer import Gazetteer
from modeling.progress import Progress
from webapp.importing.uploads import Upload
from webapp.jobs import control
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.storage import site_folder


def folder() -> Path:
    return site_folder("gazetteer")


def site_gazetteer() -> Gazetteer:
    return Gazetteer(folder())


def candidates(project: Project, name: str) -> list[dict[str, Any]]:
    gazetteer = site_gazetteer()
    facts = ("id", "lat", "lon", "precision", "population")
    return [
        {"label": gazetteer.describe(place)} | {fact: getattr(place, fact) for fact in facts}
        for place in gazetteer.search(name, project.focus_countries)
    ]


def set_focus(project: Project, countries: Iterable[str]) -> None:
    project.focus_countries = sorted(site_gazetteer().checked_countries(filter(str.strip, countries)))
    project.save(update_fields=["focus_countries"])


def check_administrator(member: Member) -> None:
    if not (member.user and member.user.is_superuser):
        raise PermissionDenied("Imported places count in every project, so only an administrator adds or removes them.")


def start_import(member: Member, file: UploadedFile, options: ReadOptions) -> Job:
    upload = Upload.save(member.project_id, file)
    return control.start(
        member.project, f"Add places from {upload.name}", "add_places", key=upload.key, **asdict(options)
    )


def import_upload(job: Job, progress: Progress, key: str, **options: Any) -> Callable[[], Result]:
    upload = Upload.find(job.project_id, key)
    summary = described(*importing.import_places(upload.path, folder(), ReadOptions(**options), progress))

    def finish() -> Result:
        transaction.on_commit(upload.delete)
        notes = ["Extract the events again to use them."]
        url = reverse("gazetteer", args=[job.project.slug])
        return {"summary": summary, "notes": notes, "url": url, "url_label": "Back to the gazetteer"}

    return finish


def remove_import(member: Member, import_id: str) -> None:
    check_administrator(member)
    importing.remove_import(folder(), import_id)


def described(imported: importing.Import, is_new: bool) -> str:
    if is_new:
        return f"Added {imported.places:,} place{pluralize(imported.places)} from {imported.name}."
    return f"These places were imported before, as {imported.name}. Nothing changed."
