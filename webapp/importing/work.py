"""The import jobs: how they start, and what the worker does."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from annotation.importing import Imported, import_documents, import_labels
from annotation.models import Project
from modeling.downloads import Download
from modeling.files import ReadOptions
from modeling.progress import Progress
from webapp.importing.uploads import Upload
from webapp.jobs import control
from webapp.jobs.control import Result
from webapp.jobs.models import Job

CORPUS = Download(
    "labeled_text.jsonl.zip",
    "https://raw.githubusercontent.com/ahalterman/event_location/444a2dfab7a82bc3ba4d42041a971ec1e6bb6b0c"
    "/labeled_text.jsonl.zip",
    "d0a07b404cbf1241c8fa52d50b60ac74642a25f09cce2000d11a02b40cc87bd5",
)


def start_documents(project: Project, upload: Upload, options: ReadOptions, one_per_line: bool = False) -> Job:
    arguments: dict[str, Any] = {"key": upload.key, "options": asdict(options), "one_per_line": one_per_line}
    return control.start(project, f"Import {upload.name}", "import_documents", **arguments)


def start_labels(project: Project, upload: Upload, encoding: str | None = None, gold: str | None = None) -> Job:
    arguments: dict[str, Any] = {"key": upload.key, "encoding": encoding, "gold": gold}
    return control.start(project, f"Import {upload.name}", "import_labels", **arguments)


def start_corpus(project: Project) -> Job:
    return control.start(project, "Import the published corpus", "import_corpus")


def imports_of(project: Project) -> QuerySet[Job]:
    return control.listed(project).filter(name__in=["import_documents", "import_labels", "import_corpus"])


def documents(
    job: Job, progress: Progress, key: str, options: dict[str, Any], one_per_line: bool
) -> Callable[[], Result]:
    upload = Upload.find(job.project_id, key)
    imported = import_documents(job.project, upload.path, ReadOptions(**options), progress, one_per_line=one_per_line)
    return upload.ending(_result(job, imported))


def labels(job: Job, progress: Progress, key: str, encoding: str | None, gold: str | None) -> Callable[[], Result]:
    upload = Upload.find(job.project_id, key)
    return upload.ending(
        _result(job, import_labels(job.project, upload.path, progress, encoding=encoding, as_gold=gold))
    )


def corpus(job: Job, progress: Progress) -> Result:
    progress("Downloading the corpus")
    return _result(job, import_labels(job.project, CORPUS.fetch(), progress))


def _result(job: Job, imported: Imported) -> Result:
    url = reverse("import_report", args=[job.project.slug, job.pk])
    return imported.to_json() | {"url": url, "url_label": "See the report"}
