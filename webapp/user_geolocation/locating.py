"""Asking a project's live locator about new users."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import batched
from typing import Any

from annotation.models import Project
from modeling.errors import SituateError
from modeling.progress import Progress
from modeling.user_geolocation import privacy
from modeling.user_geolocation.cities import cities_near, gazetteer
from modeling.user_geolocation.models import load_model
from modeling.user_geolocation.users import User
from webapp.jobs import control
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.training.live import live_version
from webapp.training.models import ModelVersion
from webapp.user_geolocation.tagging import STAND_IN, USERS_TAGGED_AT_ONCE, live_tagger, tag_each

_cached_model = lru_cache(maxsize=1)(load_model)


def live_locator(project: Project) -> ModelVersion:
    if version := live_version(project, "locator"):
        return version
    raise SituateError(f"{project} has no user locator yet. Import posts, and train one.")


def locate(project: Project, users: Iterable[User], progress: Progress) -> Iterator[dict[str, Any]]:
    version = live_locator(project)
    if version.card["uses_entities"]:
        users = _tagged(version, users)
    for answer in _cached_model(version.model_folder).predict(users, progress):
        yield {"user": answer.user, "lat": answer.lat, "lon": answer.lon, "confidence": round(answer.confidence, 4)}


def ask_to_locate(project: Project, users: list[dict[str, Any]]) -> list[dict[str, Any]]:
    live_locator(project)
    return control.ask(project, "locate", users=users)["users"]


def ask_to_reveal(project: Project, posts: list[str]) -> Result:
    """Where posts seem to be from, which names say so, and the same with those names masked."""
    live_locator(project)
    if sum(map(len, posts)) > privacy.MAX_CHARACTERS:
        raise SituateError(f"That is over the limit of {privacy.MAX_CHARACTERS:,} characters. Paste fewer posts.")
    return control.ask(project, "reveal", posts=posts)


def locate_job(job: Job, progress: Progress, users: list[dict[str, Any]]) -> Result:
    return {"users": list(locate(job.project, (User(user["user"], user["posts"]) for user in users), progress))}


def reveal_job(job: Job, progress: Progress, posts: list[str]) -> Result:
    version = live_locator(job.project)
    model = _cached_model(version.model_folder)
    result = privacy.reveal(model, next(_tagged(version, [User("", posts)])))
    for prediction in (result["prediction"], result["masked_prediction"]):
        rows = [prediction, *prediction["regions"]]
        for row, city in zip(rows, cities_near(model.regions.centres[[row["region"] for row in rows]]), strict=True):
            row["near"] = gazetteer().describe(city)
    return result | {"version": version.pk}


def _tagged(locator: ModelVersion, users: Iterable[User]) -> Iterator[User]:
    """By the tagger that the locator learned from, unless that has been pruned."""
    tagger = locator.card["tagger"]
    is_kept = tagger == STAND_IN or locator.project.versions.filter(key=tagger).exists()
    if not (locator.card["uses_entities"] and is_kept):
        tagger = live_tagger(locator.project)
    for batch in batched(users, USERS_TAGGED_AT_ONCE):
        for user, entities in zip(batch, tag_each(tagger, [user.posts for user in batch]), strict=True):
            yield replace(user, entities=entities)
