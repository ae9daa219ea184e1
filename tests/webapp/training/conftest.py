import pytest

from webapp.training.purposes import purposes


@pytest.fixture
def toy(settings):
    settings.MODEL_PURPOSES = [*settings.MODEL_PURPOSES, "tests.webapp.training.toy.Toy"]
    purposes.cache_clear()
    yield
    purposes.cache_clear()
