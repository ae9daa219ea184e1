import pytest

from annotation.models import Role
from tests import making
from tests.labelling import Labeller


@pytest.fixture
def labeller(project, client_of):
    def make(name, role=Role.ANNOTATOR):
        member = making.member(project, name, role)
        return Labeller(member, client_of(member))

    return make


@pytest.fixture
def ann(labeller):
    return labeller("ann")


@pytest.fixture
def bob(labeller):
    return labeller("bob")
