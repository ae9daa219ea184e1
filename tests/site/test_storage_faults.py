"""A full disk, a failed download and a damaged model each get a clear message, and leave what was there."""

import json
import shlex
import shutil
import subprocess

import pytest

from benchmarks import generated
from benchmarks.site import Site
from modeling.downloads import Download
from modeling.errors import SituateError
from tests import services

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def test_a_full_disk(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no process mount a small disk of its own")
    site, inputs = Site(tmp_path / "home"), generated.write_inputs(tmp_path, 600)
    site.home.mkdir()

    def situate(*arguments, into="/dev/null"):
        return f"{shlex.join(site.line(*arguments))} >{into} 2>&1"

    steps = [
        "mount -t tmpfs -o size=40m none home",
        situate("import_labels", "P", inputs.labels),
        situate("import_posts", "P", inputs.posts),
        situate("train", "P", "locator"),
        situate("export_labels", "P", into="labels.before"),
        situate("locate", "P", inputs.posts, into="homes.before"),
        "cat /dev/zero >home/filler 2>/dev/null; truncate --size=-100K home/filler",
        situate("import_documents", "P", inputs.stories, into="import.log"),
        situate("train", "P", "locator", into="train.log"),
        situate("backup", "home/backup.zip", into="backup.log"),
        "rm home/filler; ls -A home home/files/projects/1/* >files",
        situate("export_labels", "P", into="labels.after"),
        situate("locate", "P", inputs.posts, into="homes.after"),
    ]
    subprocess.run([*OWN_MOUNTS, "sh", "-c", "\n".join(steps)], cwd=tmp_path, env=site.environment, check=True)
    for name in ("import.log", "train.log", "backup.log"):
        log = (tmp_path / name).read_text()
        assert "Free some space" in log and "Traceback" not in log, log
    for name in ("labels", "homes"):
        before, after = ((tmp_path / f"{name}.{when}").read_text().splitlines() for when in ("before", "after"))
        assert [*map(json.loads, after)] == [*map(json.loads, before)] and len(before) == 600
    files = (tmp_path / "files").read_text()
    assert "backup" not in files and files.count("locator-") == 2  # one model and its snapshot


@pytest.mark.parametrize(("name", "message"), [("missing", "Could not download"), ("wrong", "did not hold")])
def test_a_failed_download(tmp_path, monkeypatch, name, message):
    monkeypatch.setenv("SITUATE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "wrong").write_text("A page that asks you to sign in to the network.")
    with services.served(tmp_path) as url, pytest.raises(SituateError, match=message):
        Download("corpus.zip", f"{url}/{name}", "0" * 64).fetch()
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_damaged_model(restored, toured):
    project = restored.rows(f"SELECT id FROM annotation_project WHERE slug = '{toured.project}'")[0][0]
    for path in (restored.home / "files" / "projects" / str(project) / "models").glob("*/model/*"):
        if path.suffix in (".safetensors", ".npz"):
            path.write_bytes(path.read_bytes()[:-1000])
    commands = [("link", toured.inputs.questions, "--project=tour"), ("locate", "tour", toured.inputs.posts)]
    for command in commands:
        run = restored.command(*command, check=False)
        assert "damaged" in run.stderr and "Traceback" not in run.stderr and not run.stdout, run.stderr
    assert "is damaged" in json.loads(restored.command("train", "tour", "locator", "--json").stdout)["verdict"]
    assert restored.command(*commands[1]).stdout
