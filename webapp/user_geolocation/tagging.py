"""Finding the entities in stored posts: each post once per tagger, in parts that any worker can take or repeat."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import transaction

from annotation.bulk import pages
from annotation.models import Project
from modeling.entities.labels import Entity
from modeling.progress import Progress, silent
from webapp.jobs.control import Result
from webapp.jobs.models import Job
from webapp.training.live import live_version
from webapp.training.models import ModelVersion
from webapp.user_geolocation.models import Poster
from webapp.user_geolocation.people import untagged

if TYPE_CHECKING:
    from modeling.entities.stand_in import StandIn
    from modeling.entities.tagger import Tagger

STAND_IN = "spacy"
POSTS_PER_PART = 10_000
USERS_TAGGED_AT_ONCE = 100


def live_tagger(project: Project) -> str:
    """Its key, which posts are marked with."""
    version = live_version(project, "tagger")
    return version.key if version else STAND_IN


def tagger_of(key: str) -> Tagger | StandIn:
    from modeling.entities.stand_in import StandIn

    return StandIn() if key == STAND_IN else _load(ModelVersion.objects.get(key=key).model_folder)


def tag_each(tagger: str, users: Sequence[Sequence[str]], progress: Progress = silent) -> list[list[list[Entity]]]:
    """The entities of several users' posts, found in one go."""
    found = iter(tagger_of(tagger).tag([post for posts in users for post in posts], progress))
    return [list(islice(found, len(posts))) for posts in users]


def parts(project: Project, tagger: str) -> Iterator[dict[str, Any]]:
    """The arguments of each `tag_part` that is still needed."""
    after = posts = last = 0
    for page in pages(untagged(project, tagger).values_list("pk", "post_count")):
        for last, count in page:
            posts += count
            if posts >= POSTS_PER_PART:
                yield {"tagger": tagger, "after": after, "last": last}
                after, posts = last, 0
    if posts:
        yield {"tagger": tagger, "after": after, "last": last}


def tag_part(job: Job, progress: Progress, tagger: str, after: int, last: int) -> Result:
    tagged = 0
    for posters in pages(untagged(job.project, tagger).filter(pk__gt=after, pk__lte=last), USERS_TAGGED_AT_ONCE):
        kept: list[list[Any]] = [poster.entities if poster.tagger == tagger else [] for poster in posters]
        waiting = [poster.posts[len(done) :] for poster, done in zip(posters, kept, strict=True)]
        found = tag_each(tagger, waiting, progress)
        with transaction.atomic():
            for poster, done, new in zip(posters, kept, found, strict=True):
                fields = {"entities": done + new, "tagged_count": len(done + new), "tagger": tagger}
                Poster.objects.filter(pk=poster.pk).update(**fields)
        tagged += sum(map(len, waiting))
    return {"posts": tagged}


@lru_cache(maxsize=1)
def _load(folder: Path) -> Tagger:
    from modeling.entities.tagger import Tagger

    return Tagger.load(folder)
