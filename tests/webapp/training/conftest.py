import pytest

from annotation.importing import import_labels
from modeling.progress import silent
from tests.webapp.training import corpus
from webapp.training.purposes import purposes


@pytest.fixture
def toy(settings):
    settings.MODEL_PURPOSES = [*settings.MODEL_PURPOSES, "tests.webapp.training.toy.Toy"]
    purposes.cache_clear()
    yield
    purposes.cache_clear()


@pytest.fixture
def labelled(project, tmp_path):
    import_labels(project, corpus.write(tmp_path / "labels.jsonl"), silent)
    return project
