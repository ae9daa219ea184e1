"""Situate as it is deployed: outside the checkout, behind TLS, and with a light web process."""

import json
import shutil
import site as python_site
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.servers import descendants
from benchmarks.site import Site, Visitor

CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_up_and_extract_work_once_installed(source, tmp_path, monkeypatch):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    elif shutil.which("git") and (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("this is no git checkout")
    # A new environment that borrows the dependencies of this one.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(python_site.getsitepackages()))
    run(
        tmp_path / "venv/bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", package, cwd=tmp_path
    )

    monkeypatch.chdir(tmp_path)
    site = Site(tmp_path / "home")
    site.line = lambda *arguments: [str(tmp_path / "venv/bin/situate"), *map(str, arguments)]
    Path("story.txt").write_text("Rebels attacked a market in Aleppo.")
    event = json.loads(site.command("extract", "story.txt").stdout)
    assert (event["verb"], round(event["places"][0]["lat"])) == ("attacked", 36)
    if source == "git":
        return  # pip builds the same wheel from it
    with site.up() as link:
        lead = Visitor(site.url).sign_up(link, "lead")
        assert "--accent" in lead.call("GET", "/static/site/base.css").text
        lead.call("POST", "/", data={"start": "sample"})
        (job,) = lead.call("GET", "/api/projects/sample-project/jobs/").json()
        assert "sample is ready" in lead.result_of("sample-project", job["id"])["summary"]


def test_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path, {"SITUATE_URL": "https://situate.example.org"})
    assert "no issues (0 silenced)" in site.command("check", "--deploy", "--fail-level=WARNING").stdout


def test_the_migrations_are_up_to_date(tmp_path):
    assert "No changes" in Site(tmp_path).command("makemigrations", "--check", "--dry-run").stdout


def test_the_web_process_loads_neither_torch_nor_spacy(toured, site):
    maps = [Path(f"/proc/{pid}/maps") for pid in descendants(site.process.pid)]
    web = [libraries for path in maps if path.exists() and "/granian/" in (libraries := path.read_text())]
    if not Path("/proc/self/maps").exists():
        pytest.skip("this system does not list a process's libraries")
    assert any("orjson" in libraries for libraries in web)
    assert not any("/torch/" in libraries or "/spacy/" in libraries for libraries in web)
