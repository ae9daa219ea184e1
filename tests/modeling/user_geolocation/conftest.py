import re
from dataclasses import replace

import pytest

from modeling.entities.labels import Entity
from modeling.user_geolocation.locator import Locator
from modeling.user_geolocation.synthetic import sample_users

PATTERNS = {
    "GEO-LOC": "Chicago|Houston|Seattle|Atlanta|Denver|Boston|Miami|Toronto|Manchester|Sydney",
    "SPORT-TEAM": r"(?<=for the )[A-Z]\w+ \w+",
    "FACILITY": r"(?:(?<=sister at )|(?<=outside ))\w+ \w+",
    "PERSON": "Marie Curie",
    "BAND": "The Velvet Pines",
    "OTHER": "Tuesday",
}


@pytest.fixture(scope="session")
def tag():
    """Gives a user the entities that the sample's templates are known to hold."""

    def entities(post):
        return [Entity(*found.span(), kind) for kind, names in PATTERNS.items() for found in re.finditer(names, post)]

    return lambda user: replace(user, entities=[entities(post) for post in user.posts])


@pytest.fixture(scope="session")
def users(tag):
    return [tag(user) for user in sample_users(400)]


@pytest.fixture(scope="session")
def train(users):
    return users[:300]


@pytest.fixture(scope="session")
def held_out(users):
    return users[300:]


@pytest.fixture(scope="session")
def locator(train):
    return Locator.fit(iter(train))
