"""The accuracy of each model of user geolocation on GeoText."""

import argparse
import json
from typing import Any

from benchmarks.data import DATA
from modeling.user_geolocation.baselines import CommonPlace, Reference
from modeling.user_geolocation.evaluation import calibration_curve, coverage_curve, outcomes, paired_gain, summary
from modeling.user_geolocation.geolocator import Geolocator, GeolocatorSettings
from modeling.user_geolocation.locator import Locator
from modeling.user_geolocation.posts import read_users
from modeling.user_geolocation.users import User

FOLDS = 5
SYSTEMS: dict[str, tuple[type[Geolocator], GeolocatorSettings]] = {
    "Most common place": (CommonPlace, GeolocatorSettings()),
    "Reference": (Reference, GeolocatorSettings()),
    "Locator, text only": (Locator, GeolocatorSettings(mentions=False)),
    "Locator": (Locator, GeolocatorSettings()),
}


def geotext(split: str) -> list[User]:
    return list(read_users(DATA / "geotext" / f"user_info.{split}.gz"))


def line(name: str, scores: dict[str, Any]) -> str:
    low, high = scores["intervals"]["acc161"]
    nearest, farthest = scores["intervals"]["median_km"]
    return (
        f"{name:32} city {scores['city']:6.1%}  country {scores['country']:6.1%}  "
        f"Acc@161 {scores['acc161']:6.1%} ({low:.1%} to {high:.1%})  "
        f"median {scores['median_km']:4.0f} km ({nearest:.0f} to {farthest:.0f})  mean {scores['mean_km']:5.0f} km"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true", help="use the training file only, to choose settings")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    users = geotext("train")
    if arguments.cross_validate:
        splits = [([u for n, u in enumerate(users) if n % FOLDS != fold], users[fold::FOLDS]) for fold in range(FOLDS)]
    else:
        splits = [(users, geotext("test"))]
    results = {
        name: [outcome for train, test in splits for outcome in outcomes(model.fit(train, settings), test)]
        for name, (model, settings) in SYSTEMS.items()
    }
    figures = {
        name: summary(own)
        | {"gain": paired_gain(results["Reference"], own)}
        | {"coverage": coverage_curve(own, 4), "calibration": calibration_curve(own, 5)}
        for name, own in results.items()
    }
    print(json.dumps(figures) if arguments.json else "\n".join(line(*row) for row in figures.items()))


if __name__ == "__main__":
    main()
