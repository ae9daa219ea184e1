import shutil

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from annotation.models import Role
from annotation.projects import create_project
from annotation.queue.settings import change_settings
from benchmarks.data import DATA
from benchmarks.generated import write_inputs
from benchmarks.servers import web_server
from benchmarks.site import Site, Visitor
from benchmarks.tour import Tour
from tests import making, services
from webapp.jobs import runner
from webapp.jobs.models import Job

pytest_plugins = ["tests.browsing"]
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the public data sets are not here; set SITUATE_DATA")
    return DATA


@pytest.fixture
def project(db, settings):
    project = create_project("Test")
    change_settings(project, {"order": "imported"})  # so that a test knows which sentence comes next
    yield project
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


@pytest.fixture(scope="session")
def toured(site, tmp_path_factory):
    """A project of `site` with one of everything, and a backup that was taken while the site ran."""
    folder = tmp_path_factory.mktemp("tour")
    tour = Tour(site.admin, "Tour", write_inputs(folder, 120)).take(epochs=1)
    for role in Role.names:
        site.admin.invite(tour.project, f"tour-{role.lower()}", role.lower())
    site.admin.invite(site.admin.new_project("Elsewhere"), "tour-outsider", "lead")
    tour.backup = folder / "backup.zip"
    site.command("backup", tour.backup)
    return tour


@pytest.fixture(scope="module")
def restored(toured, tmp_path_factory):
    """A copy of that site to take liberties with. It has no worker, so no job that a test starts will run."""
    with services.like_this_run() as environment:
        copy = Site(tmp_path_factory.mktemp("restored"), environment)
        copy.command("restore", toured.backup)
        with web_server(copy):
            yield copy
