import os

import pytest
from hypothesis import settings as hypothesis_settings

from benchmarks.data import DATA

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("seeded")


def missing(what):
    """Skip for want of a program, except in CI, which installs every one."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the public data sets are not here; set SITUATE_DATA")
    return DATA
