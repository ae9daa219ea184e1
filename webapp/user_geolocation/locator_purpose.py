"""How the user locator is trained and scored as a model version."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from annotation.models import Project
from modeling.errors import SituateError
from modeling.progress import Progress, portion
from modeling.user_geolocation.baselines import CommonPlace
from modeling.user_geolocation.evaluation import Outcome, outcomes, paired_gain, summary
from modeling.user_geolocation.geolocator import Geolocator, GeolocatorSettings
from modeling.user_geolocation.models import MODELS, load_model
from modeling.user_geolocation.users import User, position
from webapp.training.files import read_rows, write_rows
from webapp.training.purposes import Contest, Metric, Purpose, Row, Summary, Trained, Training
from webapp.user_geolocation import study
from webapp.user_geolocation.people import SplitUsers, is_synthetic, untagged, user_of
from webapp.user_geolocation.tagging import live_tagger

REGIONS = "regions.jsonl"
SYNTHETIC = "These users are synthetic, so the scores say nothing about real people."
UNTAGGED = "It used no entities, because not all posts are tagged. The study under Entity types tags them."
FEWEST_TO_COMPARE, MOST_TO_COMPARE = 20, 2_000
SHARE_HELD_OUT = 0.2


class Locating(Purpose):
    name, title, route, items = "locator", "User locator", "user_geolocation", "users"
    kinds = {"locator": "Locator", "reference": "Bag of words"}
    options = ("seed", "text_only")
    baselines = ("reference",)
    headline = Metric("acc161", "Acc@161", ".1%")
    metrics = (
        Metric("city", "City", ".1%"),
        Metric("country", "Country", ".1%"),
        headline,
        Metric("median_km", "Median km", ",.0f", higher_is_better=False),
        Metric("mean_km", "Mean km", ",.0f", higher_is_better=False),
    )
    change_template = "user_geolocation/locator_change.html"

    def check(self, project: Project, kind: str, options: Mapping[str, Any]) -> None:
        if not project.posters.filter(split__in=["train", ""]).exists():
            raise SituateError("There are no training users. Import posts of users with known homes first.")

    def freeze(self, project: Project, folder: Path, progress: Progress) -> dict[str, int]:
        # Entities of only some users would teach the model who was tagged.
        is_tagged = not untagged(project, live_tagger(project)).exists()

        def rows(split: str) -> Iterator[Row]:
            for row in SplitUsers(project, split, is_tagged).rows():
                progress("Freezing a snapshot")
                yield row

        return {
            f"Users in {split}": write_rows(folder / f"{split}.jsonl", rows(split))
            for split in ("train", "dev", "test")
        }

    def train(self, training: Training, progress: Progress) -> Trained:
        settings = GeolocatorSettings(
            mentions=not training.options.get("text_only"), seed=training.options.get("seed", 0)
        )
        dev = _development_users(training)
        held_out, homes = {user.id for user in dev}, list[User]()

        def training_users() -> Iterator[User]:
            for user in _users(training.snapshot, "train"):
                if user.id not in held_out:
                    homes.append(User("", (), user.home))
                    yield user

        model = MODELS[training.kind].fit(training_users(), settings, portion(progress, 0, 0.8))
        model.save(training.model)
        write_rows(training.model / REGIONS, model.regions.rows())
        common = CommonPlace.fit(homes)
        scored = (outcomes(each, _users(training.snapshot, "test"), progress) for each in (model, common))
        results = [own._asdict() | {"common_place": other[-3:]} for own, other in zip(*scored, strict=True)]
        card = {
            "settings": asdict(settings) | {"regions": len(model.regions)},
            "libraries": {name: version(name) for name in ("numpy", "scipy", "scikit-learn")},
            "common_place": common.city,
            "uses_entities": training.kind == "locator" and bool(next(_users(training.snapshot, "train")).entities),
            "tagger": live_tagger(training.project),
            "synthetic": is_synthetic(training.project),
        }
        contest = None
        if training.live and len(dev) >= FEWEST_TO_COMPARE:
            contest = Contest(_accuracy(load_model(training.live.model_folder), dev), _accuracy(model, dev), len(dev))
        notes = [SYNTHETIC] if card["synthetic"] else []
        notes += [UNTAGGED] if training.kind == "locator" and not card["uses_entities"] else []
        return Trained(card, results, contest, notes)

    def summarise(self, results: Sequence[Row]) -> Summary:
        own = outcomes_of(results)
        common = [Outcome(*outcome[:-3], *row["common_place"]) for outcome, row in zip(own, results, strict=True)]
        return summary(own) | {"common_place": summary(common)}

    def gain(self, old: Sequence[Row], new: Sequence[Row]) -> Summary:
        return paired_gain(outcomes_of(old), outcomes_of(new))

    def change(self, old: Row, new: Row) -> float | None:
        return old["km"] - new["km"] or None

    def subject(self, row: Row) -> str:
        return row.get("key") or row["user"]

    def forget(self, project: Project, subjects: Iterable[str]) -> None:
        study.discard(project)


def outcomes_of(results: Iterable[Row]) -> list[Outcome]:
    return [Outcome(*(row[field] for field in Outcome._fields)) for row in results]


def _users(snapshot: Path, split: str) -> Iterator[User]:
    return map(user_of, read_rows(snapshot / f"{split}.jsonl"))


def _development_users(training: Training) -> list[User]:
    """Users to compare with the live model on: the dev split or, with none, some training users who are new."""
    if not training.live or not training.project.versions.filter(kind=training.kind).exists():
        return []
    learned = {row["key"] for row in read_rows(training.live.snapshot_folder / "train.jsonl")}

    def sample(split: str, share: float) -> list[User]:
        unseen = (user for user in _users(training.snapshot, split) if user.id not in learned and _draw(user) < share)
        return heapq.nsmallest(MOST_TO_COMPARE, unseen, _draw)

    users = sample("dev", 1) or sample("train", SHARE_HELD_OUT)
    return users if len(users) >= FEWEST_TO_COMPARE else []


def _draw(user: User) -> float:
    return position(user.id, "development")


def _accuracy(model: Geolocator, users: list[User]) -> float:
    return summary(list(outcomes(model, users)))["acc161"]
