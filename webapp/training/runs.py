"""The one path by which any model is trained and published."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet

from annotation.models import Project
from modeling.errors import SituateError
from modeling.progress import Progress, portion
from webapp.jobs import control
from webapp.jobs.control import Outcome, Result
from webapp.jobs.models import Job
from webapp.training import files
from webapp.training.forms import LARGEST_SEED
from webapp.training.live import live_version
from webapp.training.models import MODEL, RESULTS, ModelVersion, Snapshot
from webapp.training.pruning import remove_leftovers
from webapp.training.purposes import Contest, Rival, Training, purpose_of, purposes
from webapp.training.versions import damaged_file, lock_versions, set_live

JOB = "train"


def start_training(project: Project, kind: str, **options: Any) -> Job:
    purpose = purpose_of(kind)
    _check(project, kind, options)
    return control.start(project, f"Training: {purpose.kinds[kind]}", JOB, kind=kind, options=options)


def trainings(project: Project, purpose: str) -> QuerySet[Job]:
    """Newest first."""
    return project.jobs.filter(name=JOB, arguments__kind__in=list(purposes()[purpose].kinds))


def training_job(job: Job, progress: Progress, kind: str, options: dict[str, Any]) -> Outcome:
    publish = train(job.project, kind, options, progress)
    return lambda: report(publish())


def report(version: ModelVersion) -> Result:
    purpose, scores = version.serves, version.scores
    metric = purpose.headline
    if scores.get(metric.key) is None:
        score = "It has no test score."
    else:
        score = f"{metric.title} is {scores[metric.key]:{metric.format}} on {scores['n']:,} test {purpose.items}."
    return {
        "version": version.pk,
        "summary": f"Trained {version.label}. {score}",
        "notes": [version.verdict, *version.card["notes"]],
        "url": version.get_absolute_url(),
        "url_label": f"See {version.label}",
    }


def train(project: Project, kind: str, options: Mapping[str, Any], progress: Progress) -> Callable[[], ModelVersion]:
    """Do the work in scratch folders, and return the short transaction that makes a version of it."""
    purpose, started = purpose_of(kind), time.monotonic()
    _check(project, kind, options)
    remove_leftovers(project)
    with (
        files.scratch(project.pk, Snapshot.SHELF, purpose.name) as data,
        files.scratch(project.pk, ModelVersion.SHELF, purpose.name) as folder,
    ):
        progress("Freezing a snapshot", 0)
        counts = purpose.freeze(project, data, portion(progress, 0, 0.03))
        rival = live_version(project, purpose.name)
        is_damaged = bool(rival and damaged_file(rival))
        live = Rival(rival.key, rival.card, rival.model_folder, rival.snapshot.folder) if rival else None
        training = Training(project, kind, options, data, folder / MODEL, None if is_damaged else live)
        training.model.mkdir()
        trained = purpose.train(training, portion(progress, 0.03, 0.99))
        progress("Saving the model", 0.99)
        files.write_rows(folder / RESULTS, trained.results)
        owner = {"project": project, "purpose": purpose.name}
        snapshot = Snapshot(
            **owner, key=data.name, size=files.size_of(data), digest=files.digest_of(data), counts=[*counts.items()]
        )
        version = ModelVersion(
            **owner,
            key=folder.name,
            size=files.size_of(folder),
            kind=kind,
            card=trained.card | {"options": dict(options), "notes": list(trained.notes)},
            scores=purpose.summarise(trained.results) if trained.results else {},
            checksums=files.seal(training.model),
            seconds=time.monotonic() - started,
        )

    @transaction.atomic
    def publish() -> ModelVersion:
        earlier = lock_versions(project, purpose.name)
        if not data.is_dir():
            raise SituateError("Some of the data was erased during this training. Train again.")
        snapshot.save()
        version.snapshot, version.number = snapshot, earlier.aggregate(last=Max("number", default=0))["last"] + 1
        goes_live, version.verdict = _judge(version, earlier, rival, is_damaged, trained.contest)
        version.save()
        if goes_live:
            set_live(version)
        trained.publish(version.label)
        return version

    return publish


def _check(project: Project, kind: str, options: Mapping[str, Any]) -> None:
    purpose = purpose_of(kind)
    if unknown := set(options) - set(purpose.options):
        raise SituateError(f"The model {kind} has no setting called {min(unknown)}. Leave it out.")
    if not 0 <= options.get("seed", 0) <= LARGEST_SEED:
        raise SituateError(f"The seed must be from 0 to {LARGEST_SEED}.")
    purpose.check(project, kind, options)


def _judge(
    version: ModelVersion,
    earlier: QuerySet[ModelVersion],
    rival: ModelVersion | None,
    rival_is_damaged: bool,
    contest: Contest | None,
) -> tuple[bool, str]:
    """Whether a new version goes live, and why. Test scores play no part, or they would stop being a fair test."""
    purpose, live = version.serves, earlier.filter(is_live=True).first()
    metric, other = purpose.headline, rival.label if rival else purpose.fallback
    no_worse, figures = False, ""
    if contest:
        no_worse = contest.new >= contest.live if metric.higher_is_better else contest.new <= contest.live
        figures = (
            f"{metric.title} {contest.new:{metric.format}} against {contest.live:{metric.format}}, "
            f"on {contest.n:,} development {purpose.items} that neither trained on"
        )
    if live and version.kind in purpose.baselines:
        return False, "It did not go live, because it is a baseline to compare with."
    if rival_is_damaged and live == rival:
        return True, f"It went live, because {other} is damaged."
    if not earlier.filter(kind=version.kind).exists():
        caution = f" It did worse than {other} ({figures}), so consider rolling back." * bool(contest and not no_worse)
        return True, f"It went live as the project’s first model of its kind.{caution}"
    if live != rival:
        return False, "It did not go live, because the live model changed while it trained."
    if not other:
        return True, "It went live, because no other model was."
    if not contest:
        return False, f"It did not go live, because too few development {purpose.items} can compare it with {other}."
    if no_worse:
        return True, f"It went live, because it is no worse than {other}: {figures}."
    return False, f"It did not go live, because it did worse than {other}: {figures}."
