import subprocess
import sys

from django.core.management import call_command

from benchmarks.site import Visitor

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "/api/projects/{project}/queue/" in (tmp_path / "schema.yaml").read_text()


def test_schemathesis_finds_no_crash_and_no_reply_outside_the_schema(restored, toured, tmp_path):
    token = Visitor(restored.url).sign_in("admin").token()
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.project" = "{toured.project}"\n')
    options = f"--checks={CHECKS} --phases=examples,fuzzing --max-examples=10 --seed=1 --suppress-health-check=all"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{restored.url}/api/schema/", *options.split()]
    run = subprocess.run(
        [*command, f"--header=Authorization: Bearer {token}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert len(restored.rows("SELECT id FROM jobs_job WHERE state = 'queued'")) > 3  # it did get in
