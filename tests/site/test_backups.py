from zipfile import ZipFile

import orjson

from benchmarks import servers
from benchmarks.site import Site
from tests import services


def contents(backup):
    """Rows as values, since PostgreSQL orders the keys of JSON in its own way."""
    with ZipFile(backup) as archive:
        return {
            name: [*map(orjson.loads, archive.open(name))] if name.startswith("tables/") else archive.read(name)
            for name in archive.namelist()
        }


def test_a_running_site_moves_whole_to_sqlite_and_on_to_postgresql(toured, tmp_path):
    services.program("initdb")
    before, backup = contents(toured.backup), toured.backup
    assert before["tables/annotation.answer.jsonl"] and any(name.endswith(".safetensors") for name in before)
    with servers.postgresql() as (url, _):
        for name, environment in {"sqlite": {}, "postgresql": {"DATABASE_URL": url}}.items():
            other = Site(tmp_path / name, environment)
            other.command("restore", backup)
            other.command("backup", backup := tmp_path / f"{name}.zip")
            assert contents(backup) == before
        assert "Added 1 document" in other.command("import_documents", "New", _story(tmp_path)).stdout
        located = other.command("locate", toured.project, toured.inputs.posts).stdout
        assert len(located.splitlines()) == 120
        assert "already has users or projects" in other.command("restore", toured.backup, check=False).stderr
    assert toured.backup.stat().st_mode & 0o077 == 0


def test_a_damaged_backup_restores_nothing(toured, tmp_path):
    flipped = bytearray(toured.backup.read_bytes())
    with ZipFile(toured.backup) as archive:
        flipped[archive.getinfo("tables/annotation.sentence.jsonl").header_offset + 400] ^= 0xFF
    with services.like_this_run() as environment:
        site = Site(tmp_path / "home", environment)
        for data in (flipped, flipped[: len(flipped) // 2]):
            (tmp_path / "damaged.zip").write_bytes(data)
            assert "Nothing was restored" in site.command("restore", tmp_path / "damaged.zip", check=False).stderr
            assert not [path for path in (site.home / "files").rglob("*") if path.is_file()]
        site.command("restore", toured.backup)


def _story(folder):
    (folder / "story.txt").write_text("Rain fell in Oslo.")
    return folder / "story.txt"
