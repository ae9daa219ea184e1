"""Stored users as the models take them, split by split."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, QuerySet, Sum

from annotation.bulk import pages
from annotation.models import Project
from modeling.entities.labels import Entity
from modeling.user_geolocation.users import Point, User, default_split
from webapp.user_geolocation.models import Poster

Row = dict[str, Any]


def user_of(row: Row) -> User:
    """From a row of a snapshot, whose keys are the database's."""
    return User(
        row["key"],
        row["posts"],
        None if row["lat"] is None else Point(row["lat"], row["lon"]),
        handle=row["handle"],
        geotags=[point and Point(*point) for point in row.get("geotags", ())],
        entities=[[Entity(*entity) for entity in post] for post in row.get("entities", ())],
    )


@dataclass(frozen=True)
class SplitUsers:
    """Can be read many times, and holds one page in memory."""

    project: Project
    name: str
    with_entities: bool = True

    def __iter__(self) -> Iterator[User]:
        return map(user_of, self.rows())

    def rows(self) -> Iterator[Row]:
        fields = ["key", "handle", "lat", "lon", "posts", *(["entities"] if self.with_entities else [])]
        fields += ["geotags"] if self.name == "reference" else []
        splits = [self.name, ""] if self.name in ("train", "test") else [self.name]
        # Where test users were given, users of no split all train. Otherwise a tenth of them are the test.
        has_test = self.project.posters.filter(split="test").exists()
        # Filtering by split in SQL would make the database sort the whole split again for every page.
        for page in pages(self.project.posters.values_list("pk", "split", "key")):
            wanted = [
                pk
                for pk, split, key in page
                if split in splits and (split or ("train" if has_test else default_split(key))) == self.name
            ]
            yield from Poster.objects.filter(pk__in=wanted).order_by("pk").values(*fields)


def census(project: Project) -> list[Row]:
    """Users and posts by split."""
    groups = project.posters.values("split", "is_synthetic").order_by("split")
    return [dict(group) for group in groups.annotate(users=Count("pk"), posts=Sum("post_count"))]


def is_synthetic(project: Project) -> bool:
    """A project's users are all synthetic or all real."""
    return bool(project.posters.values_list("is_synthetic", flat=True).first())


def untagged(project: Project, tagger: str) -> QuerySet[Poster]:
    return project.posters.exclude(tagger=tagger, tagged_count=F("post_count"))
