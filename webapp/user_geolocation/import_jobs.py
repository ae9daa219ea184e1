"""The jobs that import posts and entity labels."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.urls import reverse

from annotation.models import Project
from modeling.entities.conll import WNUT, WNUT_CREDIT, read_conll
from modeling.files import ReadOptions
from modeling.progress import Progress
from webapp.importing.uploads import Upload
from webapp.jobs import control
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.user_geolocation.importing import PostsFile, store_entities


def start_posts(project: Project, upload: Upload, options: ReadOptions, split: str | None, min_geotags: int) -> Job:
    arguments: dict[str, Any] = {"options": asdict(options), "split": split or None, "min_geotags": min_geotags}
    return control.start(project, f"Import {upload.name}", "import_posts", key=upload.key, **arguments)


def start_entities(project: Project, upload: Upload, split: str, encoding: str | None = None) -> Job:
    arguments: dict[str, Any] = {"key": upload.key, "split": split, "encoding": encoding}
    return control.start(project, f"Import {upload.name}", "import_entities", **arguments)


def start_wnut(project: Project) -> Job:
    return control.start(project, "Import WNUT-16", "import_wnut")


def posts(
    job: Job, progress: Progress, key: str, options: dict[str, Any], split: str | None, min_geotags: int
) -> Callable[[], Result]:
    upload = Upload.find(job.project_id, key)
    result = PostsFile(upload.path, ReadOptions(**options), progress, split, min_geotags, job.project).store(
        job.project
    )
    return upload.ending(result | _link(job, "user_geolocation", "Go on to train a model"))


def entities(job: Job, progress: Progress, key: str, split: str, encoding: str | None) -> Callable[[], Result]:
    upload = Upload.find(job.project_id, key)
    result = store_entities(job.project, list(read_conll(upload.path, encoding, progress)), split)
    return upload.ending(result | _link(job, "tagger", "Go on to train the tagger"))


def wnut(job: Job, progress: Progress) -> Result:
    progress("Downloading WNUT-16")
    files = {split: list(read_conll(download.fetch())) for split, download in WNUT.items()}
    notes = [store_entities(job.project, labelled, split)["summary"] for split, labelled in files.items()]
    summary = f"Imported WNUT-16, labelled by {WNUT_CREDIT}."
    return {"summary": summary, "notes": notes} | _link(job, "tagger", "Go on to train the tagger")


def _link(job: Job, route: str, label: str) -> Result:
    return {"url": reverse(route, args=[job.project.slug]), "url_label": label}
