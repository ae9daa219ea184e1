import shutil

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from annotation.models import Role
from annotation.projects import create_project
from benchmarks.data import DATA
from benchmarks.site import Site, Visitor
from tests import making, services
from webapp.jobs import runner
from webapp.jobs.models import Job

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the public data sets are not here; set SITUATE_DATA")
    return DATA


@pytest.fixture
def project(db, settings):
    yield create_project("Test")
    shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)  # the next test's project may get the same id


@pytest.fixture
def lead(project):
    return making.member(project, "lead", Role.LEAD)


@pytest.fixture
def reviewer(project):
    return making.member(project, "reviewer", Role.REVIEWER)


@pytest.fixture
def annotator(project):
    return making.member(project, "annotator")


@pytest.fixture
def client_of():
    def signed_in(member):
        client = Client()
        client.force_login(member.user, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def run_jobs(db):
    """Runs the queued jobs here, through the worker's own runner, and gives the last job that someone started."""

    def run():
        while job := Job.objects.filter(state=Job.State.QUEUED).last():
            runner.run(job.pk)
        return Job.objects.filter(parent=None).first()

    return run


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One real `up` for all the tests that need it, with `site.admin` signed in. Make your own project in it."""
    with services.like_this_run() as environment:
        site = Site(tmp_path_factory.mktemp("site"), environment)
        with site.up() as link:
            site.admin = Visitor(site.url).sign_up(link, "admin")
            yield site
