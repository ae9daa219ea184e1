"""The models by name."""

from pathlib import Path

from modeling.user_geolocation import storage
from modeling.user_geolocation.baselines import CommonPlace, Reference
from modeling.user_geolocation.geolocator import Geolocator
from modeling.user_geolocation.locator import Locator

MODELS: dict[str, type[Geolocator]] = {model.kind: model for model in (CommonPlace, Reference, Locator)}


def load_model(folder: Path) -> Geolocator:
    return storage.load(MODELS, folder)
