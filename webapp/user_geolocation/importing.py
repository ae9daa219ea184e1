"""Posts and entity labels into a project. A file is checked to its end before any of it is stored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import batched, chain
from pathlib import Path

import orjson

from annotation.bulk import BATCH, insert_rows
from annotation.importing.texts import Turns
from annotation.models import Project
from annotation.models.texts import digest
from modeling.entities.labels import LabelledPost
from modeling.files import ReadOptions
from modeling.progress import Progress, silent
from modeling.user_geolocation.posts import MIN_GEOTAGS, PostsReport, home_from, read_users
from modeling.user_geolocation.synthetic import sample_users
from modeling.user_geolocation.users import Point, User
from webapp.jobs.control import Result
from webapp.training.pruning import delete_versions
from webapp.user_geolocation import study
from webapp.user_geolocation.models import EntityPost, Poster

ENTITY_SPLITS = ("train", "dev", "test")
_FIELDS = "project key handle split is_synthetic lat lon post_count tagged_count tagger posts geotags entities".split()  # noqa: SIM905


class PostsFile:
    """Making one checks the whole file."""

    def __init__(
        self,
        path: Path | str,
        options: ReadOptions | None = None,
        progress: Progress = silent,
        split: str | None = None,
        min_geotags: int = MIN_GEOTAGS,
        project: Project | None = None,
    ) -> None:
        def known(ids: list[str]) -> set[str]:
            stored = Poster.objects.filter(project=project, is_synthetic=False, key__in=ids)
            return set(stored.values_list("key", flat=True))

        self.report = PostsReport()
        users = read_users(
            path, options, progress, split=split, min_geotags=min_geotags, report=self.report, known=known
        )
        self.users = chain([next(users)], users)

    def store(self, project: Project) -> Result:
        replaced, _ = project.posters.filter(is_synthetic=True).delete()
        if replaced:
            study.discard(project)
            delete_versions(project, [*project.versions.filter(purpose="locator").select_related("snapshot")])
        counts, report = store_users(project, self.users), self.report
        notes = {
            "Homes taken from geotagged posts": report.homes_from_geotags,
            "Users left out for want of a home or enough geotagged posts": report.without_home,
            "Users left out for want of posts": report.without_posts,
            "Users left out because the project has them in another split": counts["in_another_split"],
            "Users whose home changed": counts["moved"],
            "Synthetic users removed with their models, so that they count in no figure": replaced,
        }
        return {
            "summary": f"Read {report.users:,} users. Added {counts['users']:,} users and {counts['posts']:,} posts.",
            "notes": [f"{note}: {count:,}." for note, count in notes.items() if count],
            "added": {"users": counts["users"], "posts": counts["posts"]},
        }


def add_synthetic_users(project: Project) -> None:
    store_users(project, sample_users(), is_synthetic=True)


def store_users(project: Project, users: Iterable[User], is_synthetic: bool = False) -> Counter[str]:
    counts: Counter[str] = Counter()
    turns = Turns(project)
    for batch in batched(users, 1_000):
        rows = {user.id: _row(project, user, is_synthetic) for user in batch}
        with turns.take():
            known = {poster.key: poster for poster in project.posters.filter(key__in=list(rows))}
            insert_rows(Poster, _FIELDS, [row for key, row in rows.items() if key not in known])
            for user in batch:
                counts.update(
                    _merge(known[user.id], user) if user.id in known else {"users": 1, "posts": len(user.posts)}
                )
    return counts


def store_entities(project: Project, posts: Sequence[LabelledPost], split: str) -> Result:
    stored = project.entity_posts.filter(split=split)
    before, repeats, turns = stored.count(), Counter[str](), Turns(project)
    for batch in batched(posts, BATCH):
        rows = []
        for words, labels in batch:
            # A corpus may hold a post twice, and scores on it must match the published ones.
            repeats[text := " ".join(words)] += 1
            key = digest(f"{repeats[text]} {text}")
            rows.append(EntityPost(project=project, split=split, digest=key, words=words, labels=labels))
        with turns.take():
            identity = ["project", "split", "digest"]
            EntityPost.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=identity, update_fields=["labels"]
            )
    added = stored.count() - before
    return {
        "summary": f"Read {len(posts):,} labelled posts, and added {added:,} to {split}.",
        "added": {"posts": added},
    }


def _row(project: Project, user: User, is_synthetic: bool) -> tuple[object, ...]:
    lat, lon = user.home or (None, None)
    posts, geotags = (orjson.dumps(values, default=list).decode() for values in (user.posts, user.geotags))
    facts = project.pk, user.id, user.handle, user.split or "", is_synthetic, lat, lon
    return *facts, len(user.posts), 0, "", posts, geotags, "[]"


def _merge(poster: Poster, user: User) -> dict[str, int]:
    """A user who was given a split never changes it, or a model could be tested on someone whom it learned from."""
    if user.split and poster.split not in ("", user.split):
        return {"in_another_split": 1}
    old, before = set(poster.posts), (poster.lat, poster.lon)
    new = [number for number, post in enumerate(user.posts) if post not in old]
    if not new and user.split in (None, poster.split) and user.home in (None, before):
        return {}
    had_no_given_home = _home_from_geotags(poster) == before
    if poster.geotags or user.geotags:
        poster.geotags = poster.geotags or [None] * poster.post_count
        poster.geotags += [user.geotags[number] if user.geotags else None for number in new]
    poster.posts += [user.posts[number] for number in new]
    poster.post_count, poster.split = len(poster.posts), user.split or poster.split
    if user.home and user.home != home_from(user.geotags):
        poster.lat, poster.lon = user.home
    elif had_no_given_home or (user.home and poster.lat is None):
        poster.lat, poster.lon = _home_from_geotags(poster) or before
    poster.save(update_fields=["geotags", "posts", "post_count", "split", "lat", "lon"])
    return {"posts": len(new), "moved": (poster.lat, poster.lon) != before}


def _home_from_geotags(poster: Poster) -> Point | None:
    return home_from([point and Point(*point) for point in poster.geotags])
