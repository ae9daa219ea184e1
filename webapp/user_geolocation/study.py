"""The job that produces the paper's tables from a project's users."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from annotation.models import Project
from modeling.errors import SituateError
from modeling.progress import Progress
from webapp.jobs import control
from webapp.jobs.control import Parts, Result
from webapp.jobs.models import Job
from webapp.training.models import ModelVersion, Study
from webapp.user_geolocation import tagging
from webapp.user_geolocation.models import StudiedEntity
from webapp.user_geolocation.people import SplitUsers, is_synthetic, untagged

NAME = "entity-types"
MOST_ENTITIES = 20_000  # kept for the explorer, commonest first


def start(project: Project) -> Job:
    if not project.posters.exists():
        raise SituateError("There are no posts to study. Import posts of users with known homes first.")
    return active(project).first() or control.start(project, "Tag posts and study entities", "study_entities")


def active(project: Project) -> QuerySet[Job]:
    return control.listed(project).filter(name__in=["study_entities", "study_entities_finish"], state__in=Job.ACTIVE)


def latest(project: Project) -> Study | None:
    return project.studies.filter(name=NAME).first()


def search(project: Project, name: str = "", kind: str = "") -> QuerySet[StudiedEntity]:
    found = project.studied_entities.filter(name__contains=name.strip().lower().lstrip("#"))
    return found.filter(type=kind) if kind else found


@transaction.atomic
def discard(project: Project) -> None:
    for job in active(project):
        control.cancel(job)
    project.studies.filter(name=NAME).delete()
    project.studied_entities.all().delete()


def tag(job: Job, progress: Progress) -> Parts:
    tagger = tagging.live_tagger(job.project)
    parts = list(tagging.parts(job.project, tagger))
    return Parts("study_entities_part", parts, "study_entities_finish", {"tagger": tagger})


def measure(job: Job, progress: Progress, tagger: str) -> Callable[[], Result] | Parts:
    from modeling.user_geolocation.study import study

    project = job.project
    if untagged(project, tagger).exists():  # posts were imported meanwhile
        return tag(job, progress)
    result = study(
        SplitUsers(project, "train"), SplitUsers(project, "test"), SplitUsers(project, "reference"), progress
    )
    version = ModelVersion.objects.filter(key=tagger).first()
    result |= {"tagger": version and version.label, "synthetic": is_synthetic(project)}
    result["missing_types"] = list(tagging.tagger_of(tagger).missing_types)
    fields = [field.name for field in StudiedEntity._meta.fields if field.name not in ("id", "project")]
    entities = [
        StudiedEntity(project=project, **{field: row[field] for field in fields})
        for row in result.pop("entities")[:MOST_ENTITIES]
    ]

    def publish() -> Result:
        project.studies.filter(name=NAME).delete()
        project.studied_entities.all().delete()
        project.studies.create(name=NAME, result=result)
        StudiedEntity.objects.bulk_create(entities)
        url = reverse("entity_study", args=[project.slug])
        return {"summary": "The paper’s tables are ready.", "url": url, "url_label": "See the tables"}

    return publish
