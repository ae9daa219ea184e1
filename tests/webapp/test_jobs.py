from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string

from webapp.jobs import control, recovery, runner
from webapp.jobs.models import Job


@pytest.fixture(autouse=True)
def toy_jobs(settings):
    names = ("double", "share", "add_up", "rename_project", "crash")
    settings.JOBS = settings.JOBS | {name: f"tests.webapp.handlers.{name}" for name in names}


def start(project, name, **arguments):
    return control.start(project, "A job", name, **arguments)


def test_every_job_has_a_handler(settings):
    assert all(callable(import_string(path)) for path in settings.JOBS.values())


def test_a_job_keeps_its_result_and_curve(project, run_jobs):
    start(project, "double", number=4)
    job = run_jobs()
    assert (job.state, job.result["doubled"], job.points) == ("done", 8, [{"loss": 0.25}])


def test_an_expected_failure_differs_from_a_crash(project, run_jobs):
    start(project, "double", number=-1)
    failed = run_jobs()
    start(project, "crash")
    crashed = run_jobs()
    assert (failed.state, failed.message, failed.log) == ("failed", "Give a number above zero.", "")
    assert crashed.state == "failed"
    assert "ZeroDivisionError" in crashed.log


@pytest.mark.parametrize(("cancelled", "name"), [(False, "Test!"), (True, "Test")])
def test_a_job_delivered_twice_publishes_once_and_a_cancelled_one_never(project, cancelled, name):
    job = start(project, "rename_project", cancelled_meanwhile=cancelled)
    runner.run(job.pk)
    runner.run(job.pk)
    project.refresh_from_db()
    assert project.name == name


@pytest.mark.parametrize("numbers", [[1, 2, 3], []])
def test_parts_come_together(project, run_jobs, numbers):
    start(project, "share", numbers=numbers)
    assert run_jobs().result == {"sum": 2 * sum(numbers)}


def test_a_failed_part_fails_the_whole_and_stops_the_rest(project, run_jobs):
    start(project, "share", numbers=[1, -2, 3])
    whole = run_jobs()
    assert (whole.state, whole.message) == ("failed", "Give a number above zero.")
    assert [part.state for part in whole.parts.order_by("pk")] == ["done", "failed", "cancelled"]


def test_an_abandoned_job_is_retried_and_then_fails_visibly(project):
    job = start(project, "double", number=1)
    states = []
    for _ in range(recovery.MOST_CRASHES):
        Job.objects.update(state="running", heartbeat=timezone.now() - timedelta(hours=1))
        recovery.retry_abandoned_jobs()
        job.refresh_from_db()
        states.append(job.state)
    assert states == ["queued", "queued", "failed"]


def test_the_page_says_that_no_worker_runs_and_offers_cancel(lead, client_of):
    job, client = start(lead.project, "double", number=1), client_of(lead)
    assert "No worker is running" in client.get(job.get_absolute_url()).text
    assert "was cancelled" in client.post(f"{job.get_absolute_url()}cancel/", follow=True).text
