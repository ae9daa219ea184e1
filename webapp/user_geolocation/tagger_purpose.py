"""How the entity tagger is trained and scored as a model version."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annotation.models import Project
from modeling.entities.labels import LabelledPost
from modeling.entities.scoring import entity_scores, post_score
from modeling.entities.settings import TaggerSettings
from modeling.errors import SituateError
from modeling.progress import Progress, portion
from modeling.scores import Score, paired_intervals
from webapp.training.files import read_rows, write_rows
from webapp.training.purposes import Contest, Metric, Purpose, Row, Summary, Trained, Training
from webapp.user_geolocation.importing import ENTITY_SPLITS
from webapp.user_geolocation.tagging import tagger_of

if TYPE_CHECKING:
    from modeling.entities.tagger import Tagger

FEWEST_TO_COMPARE = 20


class Tagging(Purpose):
    name, title, route, items = "tagger", "Entity tagger", "tagger", "posts"
    kinds = {"entities": "Entity tagger"}
    fallback = "spaCy’s entities"
    headline = Metric("f1", "F1")
    metrics = (Metric("precision", "Precision"), Metric("recall", "Recall"), headline)
    change_template = "user_geolocation/tagger_change.html"

    def check(self, project: Project, kind: str, options: Mapping[str, Any]) -> None:
        TaggerSettings(**options)
        if not project.entity_posts.filter(split="train").exists():
            raise SituateError("There are no entity labels to learn from. Download WNUT-16, or use import_entities.")

    def freeze(self, project: Project, folder: Path, progress: Progress) -> dict[str, int]:
        counts, held_out = {}, set[str]()
        for split in reversed(ENTITY_SPLITS):
            posts = project.entity_posts.filter(split=split).order_by("pk").values("words", "labels")
            rows = [dict(row) for row in posts if self.subject(dict(row)) not in held_out]
            held_out.update(map(self.subject, rows))
            counts[f"Posts in {split}"] = write_rows(folder / f"{split}.jsonl", rows)
        return dict(reversed(counts.items()))

    def train(self, training: Training, progress: Progress) -> Trained:
        from modeling.entities.tagger import Tagger

        train, dev, test = (_posts(training.snapshot / f"{split}.jsonl") for split in ENTITY_SPLITS)
        tagger = Tagger.fit(train, dev, TaggerSettings(**training.options), portion(progress, 0, 0.9))
        tagger.save(training.model)
        answers = tagger.ranges([post.words for post in test], portion(progress, 0.9, 1))
        card = {
            "settings": asdict(tagger.settings),
            "libraries": {name: version(name) for name in ("torch", "transformers")},
            "history": tagger.history,
            "missing_types": list(tagger.missing_types),
        }
        results = [
            {"number": number, "words": post.words, "gold": post.entities, "answer": answer}
            for number, (post, answer) in enumerate(zip(test, answers, strict=True))
        ]
        return Trained(card, results, _contest(training, tagger, dev))

    def summarise(self, results: Sequence[Row]) -> Summary:
        return entity_scores(*([set(map(tuple, row[side])) for row in results] for side in ("answer", "gold")))

    def gain(self, old: Sequence[Row], new: Sequence[Row]) -> Summary:
        before, after = self.summarise(old), self.summarise(new)
        gains = {key: (after[key] or 0) - (before[key] or 0) for key, *_ in self.metrics}
        pairs = Counter(zip(map(_score, old), map(_score, new), strict=True))
        return {"n": len(new), **gains, "intervals": paired_intervals(pairs)}

    def change(self, old: Row, new: Row) -> float | None:
        before, after = _score(old), _score(new)
        mistakes_saved = before.spurious + before.missed - after.spurious - after.missed
        return None if old["answer"] == new["answer"] else mistakes_saved

    def subject(self, row: Row) -> str:
        return " ".join(row["words"])


def _posts(path: Path) -> list[LabelledPost]:
    return [LabelledPost(row["words"], row["labels"]) for row in read_rows(path)]


def _score(row: Row) -> Score:
    return post_score(set(map(tuple, row["answer"])), set(map(tuple, row["gold"])))


def _contest(training: Training, tagger: Tagger, dev: list[LabelledPost]) -> Contest | None:
    from modeling.entities.tagger import Tagger, divide_dev

    if not training.live or not isinstance(live := tagger_of(training.live.key), Tagger):
        return None
    folder = training.live.snapshot_folder
    learned = {
        tuple(post.words) for post in _posts(folder / "train.jsonl") + divide_dev(_posts(folder / "dev.jsonl"))[1]
    }
    fair = [post for post in divide_dev(dev)[0] if tuple(post.words) not in learned]
    if len(fair) < FEWEST_TO_COMPARE:
        return None
    return Contest(live.evaluate(fair)["f1"] or 0, tagger.evaluate(fair)["f1"] or 0, len(fair))
