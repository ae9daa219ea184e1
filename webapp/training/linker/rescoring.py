"""Scoring versions again once the test gold has changed."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.urls import reverse

from annotation.models import Project
from modeling.errors import SituateError
from modeling.linking.examples import read_examples
from modeling.linking.splits import Lookalikes
from modeling.progress import Progress, portion
from webapp.jobs import control
from webapp.jobs.control import Outcome, Result
from webapp.jobs.models import Job
from webapp.training import files
from webapp.training.linker import data
from webapp.training.linker.items import digest_of, key_of
from webapp.training.live import linker_of
from webapp.training.models import RESULTS, ModelVersion
from webapp.training.versions import lock_versions

JOB = "score"


def start_scoring(project: Project) -> Job:
    if not project.versions.filter(purpose="linker").exists():
        raise SituateError("There is no version to score. Train one first.")
    if obstacle := data.obstacle_to_testing(project):
        raise SituateError(obstacle)
    return control.start(project, "Scoring on the current test set", JOB)


def scorings(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(name=JOB)


def scoring_job(job: Job, progress: Progress) -> Outcome:
    from webapp.training.linker.work import scored

    project, test = job.project, data.gold_examples(job.project)
    facts = {"test_digest": digest_of(map(key_of, test)), "model_labelled": data.gold_is_model_labelled(project)}
    versions, done, notes = list(project.versions.filter(purpose="linker")), {}, []
    for number, version in enumerate(versions):
        step = portion(progress, number / len(versions), (number + 1) / len(versions))
        try:
            # Gold that was made after a training may be what it learned from, or nearly.
            seen = Lookalikes(_texts_seen_by(version))
            fair = [example for example in test if example.sentence.text not in seen]
            rows = scored(linker_of(version), fair, data.parse_cache(project), step)
        except SituateError as error:
            notes.append(f"Version {version.number} was not scored. {error}")
            continue
        done[version.pk] = rows, version.serves.summarise(rows) if rows else {}
        if len(fair) < len(test):
            notes.append(f"{len(test) - len(fair):,} test verbs do not count for {version.label}, which saw them.")

    def publish() -> Result:
        for version in lock_versions(project, "linker").filter(pk__in=done):
            rows, version.scores = done[version.pk]
            version.card |= facts
            version.save(update_fields=["scores", "card"])
            files.write_rows(version.folder / RESULTS, rows)
        summary, url = f"Scored {len(done)} of {len(versions)} versions.", reverse("models", args=[project.slug])
        return {"summary": summary, "notes": notes, "url": url, "url_label": "See the results"}

    return publish


def _texts_seen_by(version: ModelVersion) -> Iterator[str]:
    for name in ("train", "dev"):
        yield from (example.sentence.text for example in read_examples(version.snapshot.folder / f"{name}.jsonl"))
