import errno
import io
import json
import os
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import IntegrityError
from django.urls import reverse

from modeling.errors import SituateError
from modeling.progress import silent
from tests.webapp.training.toy import trained
from webapp.jobs import control, runner
from webapp.storage import project_folder
from webapp.training import erasure, files, runs
from webapp.training.live import live_version
from webapp.training.pruning import prune
from webapp.training.versions import promote, roll_back

pytestmark = pytest.mark.usefixtures("toy")


def live_number(project):
    return live_version(project, "toy").number


def folders(project):
    return sorted(project_folder(project.pk).glob("*/*"))


@pytest.mark.parametrize(
    ("error", "options", "is_live", "reason"),
    [
        (4, {}, True, "no worse than version 1: Error 4.0 against 5.0, on 5 development users"),
        (5, {}, True, "no worse"),
        (6, {}, False, "did worse than version 1"),
        (4, {"dev": False}, False, "too few development users"),
        (6, {"kind": "other"}, True, "first model of its kind. It did worse than version 1"),
        (4, {"kind": "plain"}, False, "baseline"),
    ],
)
def test_who_goes_live_and_why(project, error, options, is_live, reason):
    assert trained(project, 5).is_live
    second = trained(project, error, **options)
    assert (second.is_live, live_number(project)) == (is_live, 2 if is_live else 1)
    assert reason in second.verdict


def test_a_model_does_not_replace_one_that_it_was_never_compared_with(project):
    trained(project, 5)
    publish_slow = runs.train(project, "guess", {"seed": 4}, silent)
    trained(project, 1)
    assert "changed while it trained" in publish_slow().verdict
    assert live_number(project) == 2


def test_the_database_allows_one_live_version(project):
    trained(project, 5), trained(project, 6)
    with pytest.raises(IntegrityError):
        project.versions.update(is_live=True)


def test_a_job_delivered_twice_makes_one_version(project):
    job = runs.start_training(project, "guess")
    runner.run(job.pk), runner.run(job.pk)
    job.refresh_from_db()
    assert job.result["version"] == project.versions.get().pk


def test_a_job_cancelled_at_the_last_moment_publishes_nothing(project, monkeypatch):
    job, seal = runs.start_training(project, "guess"), files.seal
    monkeypatch.setattr(files, "seal", lambda folder: control.cancel(job) or seal(folder))
    runner.run(job.pk)
    assert not project.versions.exists() and not project.snapshots.exists()


def test_a_full_disk_leaves_the_earlier_state_whole(project, run_jobs, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    trained(project, 5)
    before = folders(project)
    runs.start_training(project, "guess", seed=1)
    monkeypatch.setattr(os, "fsync", full)
    assert "disk" in run_jobs().message
    assert (live_number(project), folders(project)) == (1, before)


def test_rolling_back_retraces_the_live_versions(project):
    versions = [trained(project, error) for error in (5, 9, 4, 3)]
    assert roll_back(versions[3]).number == 3
    with pytest.raises(SituateError, match="not live"):  # a second click
        roll_back(versions[3])
    assert roll_back(versions[2]).number == 1
    with pytest.raises(SituateError, match="nothing to roll back to"):
        roll_back(versions[0])


def test_a_damaged_model_never_goes_live_and_is_replaced(project):
    first, second = trained(project, 5), trained(project, 4)
    (first.model_folder / "guess.txt").write_text("7")
    for action, version in [(promote, first), (roll_back, second)]:
        with pytest.raises(SituateError, match=r"Version 1 is damaged: its file guess\.txt"):
            action(version)
    assert live_number(project) == 2
    (second.model_folder / "guess.txt").unlink()
    assert trained(project, 9).verdict == "It went live, because version 2 is damaged."


def test_pruning_spares_the_live_the_previous_and_the_newest(project):
    versions = [trained(project, error) for error in (5, 4, 3, 9, 9, 9)]
    output = io.StringIO()
    call_command("prune", "--keep=1", "--dry-run", stdout=output)
    assert "would remove 3 old versions" in output.getvalue() and project.versions.count() == 6
    prune(project, keep=1)
    kept = [versions[index] for index in (5, 2, 1)]
    assert list(project.versions.all()) == kept and project.snapshots.count() == 3
    assert folders(project) == sorted(owner.folder for version in kept for owner in (version, version.snapshot))
    assert trained(project, 9).number == 7


def test_pruning_clears_what_a_killed_training_left_but_not_one_under_way(project):
    left = project_folder(project.pk, "models", "killed")
    with files.scratch(project.pk, "models", "toy") as busy:
        os.utime(left, (0, 0)), os.utime(busy, (0, 0))
        prune(project)
        assert folders(project) == [busy]


def test_erasure_lists_and_removes_a_subject(project):
    version = trained(project, 5)
    assert erasure.traces(project, "toy", {"cy"}) == ([version.snapshot], [version], [])
    assert erasure.traces(project, "toy", {"ann"}) == ([version.snapshot], [], [version])
    erasure.erase(project, "toy", {"cy", "ann"})
    stored = "".join(path.read_text() for path in files.files_in(project_folder(project.pk)))
    assert '"cy"' not in stored and '"ann"' not in stored and '"di"' in stored
    after = project.versions.get()
    assert (after.scores["error"], after.snapshot.erased_rows) == (7, 2)
    assert after.snapshot.digest != version.snapshot.digest


def test_a_training_that_began_before_an_erasure_is_not_published(project):
    publish = runs.train(project, "guess", {}, silent)
    erasure.erase(project, "toy", {"cy"})
    with pytest.raises(SituateError, match="erased during this training"):
        publish()
    assert folders(project) == []


def test_the_pages_of_any_purpose(lead, client_of):
    project, client = lead.project, client_of(lead)
    old, new = trained(project, 5), trained(project, 2)
    assert "Roll back to version 1" in client.get(reverse("model_versions", args=[project.slug, "toy"])).text
    assert "no worse than version 1" in client.get(new.get_absolute_url()).text
    compare = reverse("compare_versions", args=[project.slug])
    assert "Version 2 is better than version 1." in client.get(compare, {"old": old.pk, "new": new.pk}).text
    assert "Version 1 is worse than version 2." in client.get(compare, {"old": new.pk, "new": old.pk}).text
    assert client.get(compare, {"old": "x"}).status_code == 404
    client.post(reverse("promote_version", args=[project.slug, old.pk]))
    assert live_number(project) == 1
    archive = ZipFile(io.BytesIO(client.get(reverse("download_version", args=[project.slug, new.pk])).getvalue()))
    assert archive.namelist() == ["guess.txt", "version.json"]
    assert json.loads(archive.read("version.json"))["scores"]["error"] == 3
