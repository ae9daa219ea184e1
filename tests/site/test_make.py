"""`make` finds the right Python whatever `python3` is, in a copy of its files that has nothing to install."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import services

CHECKOUT = Path(__file__).parents[2]
VERSION = (CHECKOUT / ".python-version").read_text().strip()


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", ".python-version"):
        shutil.copy(CHECKOUT / name, tmp_path)
    (tmp_path / "requirements.txt").touch()
    for folder in ("programs", ".venv/bin"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("cat", "test", "touch"):
        (tmp_path / "programs" / name).symlink_to(services.program(name))
    for another_python in ("programs/python3", ".venv/bin/python"):
        (tmp_path / another_python).symlink_to(services.program("false"))
    (tmp_path / ".venv/installed").touch()
    command, environment = [services.program("make"), ".venv/installed"], {"PATH": str(tmp_path / "programs")}
    return lambda: subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)


def test_without_that_python_it_says_how_to_get_it_and_removes_nothing(make, tmp_path):
    run = make()
    assert run.returncode and f"needs Python {VERSION}" in run.stderr and "uv python install" in run.stderr
    assert (tmp_path / ".venv/installed").exists()


def test_an_environment_of_another_python_is_made_anew_once(make, tmp_path):
    (tmp_path / f"programs/python{VERSION}").symlink_to(os.path.realpath(sys.executable))
    assert make().returncode == 0
    assert subprocess.check_output([tmp_path / ".venv/bin/python", "-V"], text=True).startswith(f"Python {VERSION}.")
    assert "up to date" in make().stdout
